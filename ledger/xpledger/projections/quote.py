"""What a level would cost, how it could be learnt, and how likely a subskill is to succeed."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character, level_in
from xpledger.domain.check import check
from xpledger.domain.faults import Fault
from xpledger.domain.features.abilities import setting_of
from xpledger.domain.features.lowering import lowering
from xpledger.domain.features.skills import purchase
from xpledger.domain.features.training import out_of_reach, teacher_level
from xpledger.domain.kinds import Reach, reaching
from xpledger.domain.learning import rule_for, target_level
from xpledger.errors import InputError
from xpledger.history.present_world import PresentWorld
from xpledger.history.view import View
from xpledger.projections.sheet import Terms
from xpledger.rules import chances
from xpledger.rules.currencies import CREDITS, Amount, Currency, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import Method
from xpledger.rules.prices import course_price, level_price, points_price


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


class ChanceView(Struct, frozen=True):
    character: str
    skill: str
    subskill: str
    chance: int
    working: str
    viewpoint: str


def quote_of(view: View, character: Character, typed: str, to: int | None) -> Quote:
    rules = view.campaign.rules
    skill = rules.skill_named(typed, character.known_traits)
    if rule_for(rules, skill).buy_off and character.level(skill):
        return _buying_off(view, character, skill, to or 0)
    quote, faults = _priced(view, character, skill, target_level(character, skill, to, rules))
    if capped := next((fault for fault in faults if fault.code == "level-cap"), None):
        raise InputError(capped.code, capped.message)
    start = character.level(skill)
    if rules.levels.one_at_a_time and quote.level > start + 1:
        return quote  # No one course covers these levels.
    ways = [
        _way(rules, name, method, quote, skill, start, view)
        for name, method in rules.training.methods.items()
        if not out_of_reach(rules, method, skill, start, quote.level)
    ]
    return replace(quote, ways=ways)


def offers_of(view: View, character: Character) -> Offers:
    rules, abilities = view.campaign.rules, []
    single = {names.key(name): name for name, trait in rules.skills.items() if not trait.open}
    single |= {names.key(name): name for name in character.skills}
    skills = _within_reach(view, character, single.values())
    for ability, rule in rules.abilities.items():
        score = character.abilities.get(ability, 0)
        points = min(
            int(character.balance().available // rule.price), (rule.top or limits.LEVEL) - score
        )
        if score and points > 0 and rule.suits(character.race):
            price = points_price(rules, ability, points)
            abilities.append(AbilityOffer(ability, score, points, price.working, price.reckoning))
    kinds = (f"{name} (...)" for name, trait in rules.skills.items() if trait.open)
    new_ones = _within_reach(view, character, kinds)
    available, terms = tidy(character.balance().available), Terms.of(view.campaign, character)
    priced = bool(rules.abilities or rules.levels.price or any(map(rules.price_rule, rules.skills)))
    return Offers(character.name, available, skills, abilities, view.label, terms, new_ones, priced)


def _within_reach(view: View, character: Character, skills: Iterable[str]) -> list[Quote]:
    """A game has hundreds of traits and few prices, so those that are alike are tried once."""
    rules, quotes = view.campaign.rules, []
    courses = (course.skill for course in character.courses.values())
    apart = set(map(names.key, (*character.favoured, *courses)))
    tried: dict[tuple[object, ...], Quote | None] = {}
    for skill in skills:
        if not (trait := rules.trait(skill)):
            continue
        level, kind = character.level(skill) + 1, skill.partition(" (")[0]
        own = trait.equipment or names.key(skill) in apart
        group_key = (skill if own else encode(trait), level, names.key(kind) in apart and kind)
        quote = tried.get(group_key)
        if group_key not in tried or (quote and quote.obstacles):
            quote = tried[group_key] = _offer(view, character, skill, level)
        elif quote:
            called = rules.called(skill)
            quote = replace(quote, skill=called, working=f"{called} {level}: {quote.reckoning}")
        if quote:
            quotes.append(quote)
    return quotes


def _offer(view: View, character: Character, skill: str, level: int) -> Quote | None:
    rules = view.campaign.rules
    if rule_for(rules, skill).buy_off or level > (rules.top_level(skill) or limits.LEVEL):
        return None
    price = level_price(rules, skill, level, character.psa, character.favoured)
    if not price or price.xp > max(character.balance(price.currency).available, 0):
        return None
    quote, faults = _priced(view, character, skill, level)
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


def _priced(view: View, character: Character, skill: str, level: int) -> tuple[Quote, list[Fault]]:
    """Tries the purchase on a copy, so that the obstacles are the check's own."""
    rules, world = view.campaign.rules, PresentWorld(view.campaign, view.character)
    trial = character.copy() if level > character.level(skill) + 1 else character
    faults: dict[tuple[str, object], Fault] = {}
    for step in range(character.level(skill) + 1, level + 1):
        bought = purchase(character, rules, skill, step)
        faults.update({(f.code, f.figures[:1]): f for f in check(bought, trial, world)})
        if step < level:
            bought.apply(trial)
    price = course_price(
        rules, skill, character.level(skill), level, character.psa, character.favoured
    )
    assert price, "a purchase has been priced"
    obstacles = [fault.message for fault in faults.values() if fault.code != "overspent"]
    return _quote(view, character, skill, level, price, obstacles), list(faults.values())


def _buying_off(view: View, character: Character, skill: str, level: int) -> Quote:
    rules = view.campaign.rules
    price = lowering(character, rules, skill, level).price_due(character, rules)
    assert price, "what is bought off has a price"
    return _quote(view, character, skill, level, price, [])


def _quote(
    view: View, character: Character, skill: str, level: int, price: Price, obstacles: list[str]
) -> Quote:
    rules = view.campaign.rules
    return Quote(
        character.name,
        rules.called(skill),
        level,
        price.xp,
        price.working,
        price.reckoning,
        tidy(character.balance(price.currency).available),
        obstacles,
        [],
        view.label,
        rules.currency(price.currency),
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
