"""All that is within a character's reach."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.features.skills import purchases
from xpledger.domain.outdated import ask_about_purchase, corrected
from xpledger.domain.ratings import NoPrice, doubt_about, level_of, top_of
from xpledger.history.view import View
from xpledger.projections.quote import Quote, tried
from xpledger.projections.sheet import Terms
from xpledger.rules.currencies import Amount, tidy
from xpledger.rules.model import Ruleset
from xpledger.rules.prices import points_price

_NO_PRICE_WORDS = {
    "no-rating": "until a rating is on record",
    "needs-level": "until you say which level or tier",
    "unsaved-area": "until it is on record what is favoured",
    "old-rules": "until the referee chooses between the old rules and the corrected ones",
}


class Unpriced(Struct, frozen=True):
    """A trait whose price depends on something that the ledger does not know."""

    skill: str
    #: That of the error which its quote gives.
    code: str
    reason: str


class AbilityOffer(Struct, frozen=True):
    ability: str
    score: int
    points: int
    working: str
    reckoning: str


class Offers(Struct, frozen=True):
    """All that a character can afford."""

    character: str
    available: Amount
    skills: list[Quote]
    abilities: list[AbilityOffer]
    viewpoint: str
    terms: Terms
    #: For each open kind, the first level of a new one, which still needs its words.
    new_ones: list[Quote]
    #: Whether the rules put a price on anything.
    priced: bool
    unpriced: list[Unpriced]

    def unpriced_by_reason(self) -> dict[str, list[str]]:
        """Their names, under the words that follow "No price"."""
        found: dict[str, list[str]] = {}
        for each in self.unpriced:
            found.setdefault(_NO_PRICE_WORDS[each.code], []).append(each.skill)
        return found


def offers_of(view: View, character: Character) -> Offers:
    rules, abilities, unpriced = view.campaign.rules, [], list[Unpriced]()
    single = {name: name for name, trait in rules.skills.items() if not trait.open}
    favoured = (*rules.favoured_by(character.psa), *character.favoured)
    held = set(map(names.key, character.skills))
    single |= {each: each for each in favoured if "(" in each and names.key(each) not in held}
    single |= {rules.lookup.whole(name) or name: name for name in character.skills}
    skills = _within_reach(view, character, single.values(), unpriced)
    for ability, rule in rules.abilities.items():
        score = character.abilities.get(ability, 0)
        points = min(
            int(character.balance().available // rule.price), (rule.top or limits.LEVEL) - score
        )
        if score and points > 0 and rule.suits(character.race):
            price = points_price(rules, ability, points)
            abilities.append(AbilityOffer(ability, score, points, price.working, price.reckoning))
    kinds = (f"{name} (...)" for name, trait in rules.skills.items() if trait.open)
    new_ones = _within_reach(view, character, kinds, unpriced)
    available, terms = tidy(character.balance().available), Terms.of(view.campaign, character)
    priced = bool(rules.abilities or rules.levels.price or any(map(rules.price_rule, rules.skills)))
    return Offers(
        character.name, available, skills, abilities, view.label, terms, new_ones, priced, unpriced
    )


def _within_reach(
    view: View, character: Character, skills: Iterable[str], unpriced: list[Unpriced]
) -> list[Quote]:
    """A game has hundreds of traits and few prices, so those that are alike are tried once."""
    rules, quotes = view.campaign.rules, []
    newer = corrected(rules, view.story) if view.is_present else None
    courses = (course.skill for course in character.courses.values())
    apart = {*map(names.key, (*character.favoured, *courses)), *character.discounts}
    known: dict[object, Quote | None] = {}
    for skill in skills:
        rule, trait = rules.trait(skill), rules.for_trait(skill)
        if not rule or rule.buy_off or rules.is_granted(rule):
            continue
        level = level_of(character, rules, skill)
        likeness = _likeness(character, rules, skill, level, apart)
        if newer:
            there = _likeness(character, newer, skill, level_of(character, newer, skill), apart)
            likeness = (likeness, there) if newer.trait(skill) else skill
        quote = known.get(likeness)
        try:
            if newer and likeness not in known:
                ask_about_purchase(character, rules, view.story, skill)
            if likeness not in known or (quote and quote.obstacles):
                quote = known[likeness] = _offer(view, character, skill, level)
            elif quote:
                subject = trait.level_name(quote.level)
                working = f"{subject}: {quote.reckoning}"
                quote = replace(quote, skill=trait.called, subject=subject, working=working)
        except NoPrice as error:
            unpriced.append(Unpriced(trait.called, error.code, error.message))
            continue
        if quote:
            quotes.append(quote)
    return quotes


def _likeness(
    character: Character, rules: Ruleset, skill: str, level: int, apart: set[str]
) -> object:
    """It is the same for traits that are treated alike. `apart` has the sorts that may not be."""
    trait = rules.for_trait(skill)
    if trait.equipment or trait.once or doubt_about(character, rules, skill):
        return skill
    return trait.likeness, level, trait.sorts & apart


def _offer(view: View, character: Character, skill: str, held: int) -> Quote | None:
    rules = view.campaign.rules
    trait = rules.for_trait(skill)
    is_at_top = held >= (top_of(character, rules, skill)[0] or limits.LEVEL)
    if not trait.ranked and (is_at_top or (held and trait.once)):
        return None
    try:
        (bought,) = purchases(character, rules, skill)
    except NoPrice as error:
        if error.code == "no-price":
            return None
        raise
    if bought.xp > max(character.balance(bought.currency).available, 0):
        return None
    quote, faults = tried(view, character, [bought])
    return None if any(fault.code == "prerequisite" for fault in faults) else quote
