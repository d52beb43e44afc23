"""What a level would cost, how it could be learnt, and how likely a subskill is to succeed."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character, level_in
from xpledger.domain.check import check
from xpledger.domain.faults import Fault
from xpledger.domain.features.abilities import setting_of
from xpledger.domain.features.lowering import lowering
from xpledger.domain.features.skills import SkillPurchased, purchases
from xpledger.domain.features.training import out_of_reach, teacher_level
from xpledger.domain.kinds import Reach, reaching
from xpledger.domain.learning import no_price, other_prices_for, rule_for
from xpledger.domain.outdated import ask_about_purchase, corrected
from xpledger.domain.pricing import price_of_levels
from xpledger.domain.ratings import NoPrice, doubt_about, level_of, top_of
from xpledger.errors import InputError
from xpledger.history.present_world import PresentWorld
from xpledger.history.view import View
from xpledger.projections.sheet import Terms
from xpledger.rules import chances
from xpledger.rules.currencies import CREDITS, Amount, Currency, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import Method
from xpledger.rules.prices import points_price

_NO_PRICE_WORDS = {
    "no-rating": "until a rating is on record",
    "needs-level": "until you say which level or tier",
    "unsaved-area": "until it is on record what is favoured",
    "old-rules": "until the referee chooses between the old rules and the corrected ones",
}


class Way(Struct, frozen=True):
    """A way to learn. Where `takes` or `fee` is None, the referee names it."""

    method: str
    takes: str | None
    fee: Amount | None
    teacher_level: int | None
    teachers: list[str]
    usual_fee: str | None
    #: What else there is to know, in sentences.
    remarks: list[str]
    fee_unit: str


class Quote(Struct, frozen=True):
    """`obstacles` are the rules that buying it now would break, other than a lack of XP."""

    character: str
    skill: str
    level: int
    xp: Amount
    working: str
    #: The working without the skill and the level that head it.
    reckoning: str
    available: Amount
    obstacles: list[str]
    ways: list[Way]
    viewpoint: str
    currency: Currency
    #: What is bought, in the game's words.
    subject: str
    #: For a trait that is bought once, which rank of it this is.
    rank: int
    #: What it costs in other cases that the rules allow, by the words for each.
    other_prices: dict[str, Amount]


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


class ChanceView(Struct, frozen=True):
    character: str
    skill: str
    subskill: str
    chance: int
    working: str
    viewpoint: str


def quote_of(view: View, character: Character, typed: str, to: int | None) -> Quote:
    rules = view.campaign.rules
    if view.is_present:
        ask_about_purchase(character, rules, view.story, typed, to)
    skill = rules.skill_named(typed, character.known_traits)
    if rule_for(rules, skill).buy_off and character.level(skill):
        return _buying_off(view, character, skill, to or 0)
    bought = purchases(character, rules, skill, to)
    quote, faults = _tried(view, character, bought)
    if capped := next((fault for fault in faults if fault.code == "level-cap"), None):
        raise InputError(capped.code, capped.message)
    if rules.levels.one_at_a_time and bought[1:]:
        return quote  # No one course covers these levels.
    start = bought[0].start
    ways = [
        _way(rules, name, method, quote, skill, start, view)
        for name, method in rules.training.methods.items()
        if not out_of_reach(rules, method, skill, start, quote.level)
    ]
    return replace(quote, ways=ways)


def offers_of(view: View, character: Character) -> Offers:
    rules, abilities, unpriced = view.campaign.rules, [], list[Unpriced]()
    single = {name: name for name, trait in rules.skills.items() if not trait.open}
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
    is_outdated = view.is_present and corrected(rules, view.story)
    courses = (course.skill for course in character.courses.values())
    apart = {*map(names.key, (*character.favoured, *courses)), *character.discounts}
    tried: dict[object, Quote | None] = {}
    for skill in skills:
        rule, trait = rules.trait(skill), rules.for_trait(skill)
        if not rule or rule.buy_off or rules.is_granted(rule):
            continue
        level = level_of(character, rules, skill)
        is_own = is_outdated or trait.equipment or trait.once
        if (trait.everyone or trait.start_top) and doubt_about(character, rules, skill):
            is_own = True
        likeness = skill if is_own else (trait.likeness, level, trait.sorts & apart)
        quote = tried.get(likeness)
        try:
            if is_outdated:
                ask_about_purchase(character, rules, view.story, skill)
            if likeness not in tried or (quote and quote.obstacles):
                quote = tried[likeness] = _offer(view, character, skill, level)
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


def _offer(view: View, character: Character, skill: str, held: int) -> Quote | None:
    rules = view.campaign.rules
    trait = rules.for_trait(skill)
    is_at_top = held >= (trait.top or limits.LEVEL) and held >= (
        top_of(character, rules, skill)[0] or 0
    )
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
    quote, faults = _tried(view, character, [bought])
    return None if any(fault.code == "prerequisite" for fault in faults) else quote


def chance_of(view: View, character: Character, typed: str, against: int | None) -> ChanceView:
    rules = view.campaign.rules
    trade = chances.subskill_named(rules, typed)
    rule = rules.skills[trade.skill].subskills[trade.subskill]
    if against is not None:
        limits.whole(against, "The level it is against", limits.LEVEL, least=0)
    skill = rules.called(trade.skill)
    if not (level := character.level(trade.skill)):
        raise InputError("unskilled", f"{character.name} does not have {skill}.")
    percent, working = chances.chance(rules, trade, level, character.abilities, against)
    if percent is None:
        raise InputError(
            "no-score",
            f"{skill} {working}, and {character.name} has none.",
            setting_of(character, rule.half_of[0]),
        )
    if against is not None and not rule.against:
        working += " (no other level counts against it)"
    return ChanceView(character.name, skill, trade.subskill, percent, working, view.label)


def _tried(
    view: View, character: Character, bought: list[SkillPurchased]
) -> tuple[Quote, list[Fault]]:
    """Tries the purchase on a copy, so that the obstacles are the check's own."""
    rules, world = view.campaign.rules, PresentWorld(view.campaign, view.character)
    trial, last = character.copy() if bought[1:] else character, bought[-1]
    faults: dict[tuple[str, object], Fault] = {}
    for entry in bought:
        faults.update({(f.code, f.figures[:1]): f for f in check(entry, trial, world)})
        if entry is not last:
            entry.apply(trial)
    if bought[1:]:
        price, others = price_of_levels(character, rules, last.skill, last.start, last.level), {}
    else:
        price, others = last.price(character, rules), other_prices_for(last, character, rules)
    assert price, "a purchase has been priced"
    quote = replace(
        _quote(view, character, last.skill, last.level, price),
        obstacles=[fault.message for fault in faults.values() if fault.code != "overspent"],
        rank=last.rank,
        other_prices={case: each.xp for case, each in others.items()},
    )
    return quote, list(faults.values())


def _buying_off(view: View, character: Character, skill: str, level: int) -> Quote:
    rules = view.campaign.rules
    price = lowering(character, rules, skill, level).price(character, rules)
    if not price:
        raise no_price(rules, skill, character.name)
    return _quote(view, character, skill, level, price)


def _quote(view: View, character: Character, skill: str, level: int, price: Price) -> Quote:
    rules = view.campaign.rules
    return Quote(
        character=character.name,
        skill=rules.called(skill),
        level=level,
        xp=price.xp,
        working=price.working,
        reckoning=price.reckoning,
        available=tidy(character.balance(price.currency).available),
        obstacles=[],
        ways=[],
        viewpoint=view.label,
        currency=rules.currency(price.currency),
        subject=price.subject,
        rank=0,
        other_prices={},
    )


def _way(
    rules: Ruleset,
    name: str,
    method: Method,
    quote: Quote,
    skill: str,
    start: int,
    view: View,
) -> Way:
    needed = teacher_level(method.teacher, start, quote.level) if method.teacher else None
    skilled = view.with_fact(level_in(skill), needed, *reaching(Reach.HELPED)) if needed else []
    able = (each.name for each in skilled if not each.retired)
    return Way(
        name,
        method.takes and rules.calendar.duration(rules.calendar.minutes(method.takes)),
        None if method.fee is None and method.fee_required else tidy(method.fee or 0),
        needed,
        sorted((each for each in able if each != quote.character), key=names.key),
        method.usual_fee or None,
        list(_remarks(name, method, rule_for(rules, skill).equipment)),
        rules.currency(CREDITS).unit,
    )


def _remarks(name: str, method: Method, equipment: str) -> Iterator[str]:
    if method.usual_fee:
        yield f"Fee for {name}: {method.usual_fee}"
    elif method.teacher and method.fee is None:
        yield f"A fee for {name} is the referee's to name."
    if method.needs_equipment:
        yield (
            f"{name.capitalize()} needs {equipment}."
            if equipment
            else f"{name.capitalize()} may need the skill's equipment."
        )
