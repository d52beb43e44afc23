"""What a level would cost, how it could be learnt, and how likely a subskill is to succeed."""

from collections.abc import Callable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.checks import check, downtime
from xpledger.domain.decisions import learning
from xpledger.domain.events.base import Entry
from xpledger.domain.faults import Fault
from xpledger.errors import InputError, quoted
from xpledger.history.present import Present
from xpledger.history.view import View
from xpledger.rules import chances
from xpledger.rules.model import Method, Ruleset
from xpledger.rules.prices import course_price, points_price


class Way(Struct, frozen=True):
    """A way to learn. Where `takes` or `fee` is None, the referee names it."""

    method: str
    takes: str | None
    fee: int | None
    teacher_level: int | None
    teachers: list[str]
    usual_fee: str | None


class Quote(Struct, frozen=True):
    """`obstacles` are the rules that buying it now would break, other than a lack of XP."""

    character: str
    skill: str
    level: int
    xp: int
    working: str
    available: int
    obstacles: list[str]
    ways: list[Way]
    viewpoint: str


class AbilityOffer(Struct, frozen=True):
    ability: str
    score: int
    points: int
    working: str


class Offers(Struct, frozen=True):
    """All that a character can afford."""

    character: str
    available: int
    skills: list[Quote]
    abilities: list[AbilityOffer]
    viewpoint: str


class ChanceView(Struct, frozen=True):
    character: str
    skill: str
    subskill: str
    chance: int
    working: str
    viewpoint: str


def quote_of(view: View, character: Character, typed: str, to: int | None) -> Quote:
    rules = view.campaign.rules
    skill = rules.skill_named(typed)
    quote, faults = _priced(view, character, skill, learning.target_level(character, skill, to))
    if capped := next((fault for fault in faults if fault.code == "level-cap"), None):
        raise InputError(capped.code, capped.message)
    party = cache(lambda: list(view.characters(retired=False)))
    start = character.level(skill)
    if rules.levels.one_at_a_time and quote.level > start + 1:
        return quote  # No one course covers these levels.
    ways = [
        _way(rules, name, method, quote, start, party)
        for name, method in rules.training.methods.items()
        if not downtime.out_of_reach(rules, method, skill, start, quote.level)
    ]
    return replace(quote, ways=ways)


def offers_of(view: View, character: Character) -> Offers:
    rules, skills, abilities = view.campaign.rules, [], []
    for skill in rules.skills:
        if character.level(skill) == limits.LEVEL:
            continue
        quote, faults = _priced(view, character, skill, character.level(skill) + 1)
        if not any(fault.code in ("level-cap", "prerequisite", "overspent") for fault in faults):
            skills.append(quote)
    for ability, rule in rules.abilities.items():
        score = character.abilities.get(ability, 0)
        points = min(character.available // rule.price, (rule.top or limits.LEVEL) - score)
        if score and points > 0 and rule.suits(character.race):
            working = points_price(rules, ability, points).working
            abilities.append(AbilityOffer(ability, score, points, working))
    return Offers(character.name, character.available, skills, abilities, view.label)


def chance_of(view: View, character: Character, typed: str, against: int | None) -> ChanceView:
    rules = view.campaign.rules
    trade = chances.subskill_named(rules, typed)
    rule = rules.skills[trade.skill].subskills[trade.subskill]
    if against is not None:
        limits.whole(against, "The level it is against", limits.LEVEL, least=0)
    if not (level := character.level(trade.skill)):
        raise InputError("unskilled", f"{character.name} does not have {trade.skill}.")
    percent, working = chances.chance(rules, trade, level, character.abilities, against)
    if percent is None:
        raise InputError(
            "no-score",
            f"{trade.skill} {working}, and {character.name} has none.",
            f"Set it with: xpledger grant {quoted(character.name)} {quoted(rule.half_of[0])} "
            "--to SCORE",
        )
    if against is not None and not rule.against:
        working += " (no other level counts against it)"
    return ChanceView(character.name, trade.skill, trade.subskill, percent, working, view.label)


def _priced(view: View, character: Character, skill: str, level: int) -> tuple[Quote, list[Fault]]:
    """Tries the purchase on a copy, so that the obstacles are the check's own."""
    rules, world = view.campaign.rules, Present(view.campaign, view.character)
    trial = character.copy()
    faults: dict[tuple[str, object], Fault] = {}
    purchases: list[Entry] = [*learning.buy(character, rules, skill, level, None)]
    for purchase in purchases:
        faults.update({(f.code, f.figures[:1]): f for f in check(purchase, trial, world)})
        purchase.apply(trial)
    price = course_price(rules, skill, character.level(skill), level, character.psa)
    obstacles = [fault.message for fault in faults.values() if fault.code != "overspent"]
    quote = Quote(
        character.name, skill, level, *price, character.available, obstacles, [], view.label
    )
    return quote, list(faults.values())


def _way(
    rules: Ruleset,
    name: str,
    method: Method,
    quote: Quote,
    start: int,
    party: Callable[[], list[Character]],
) -> Way:
    needed = downtime.teacher_level(method.teacher, start, quote.level) if method.teacher else None
    able = [each.name for each in party() if each.level(quote.skill) >= needed] if needed else []
    return Way(
        name,
        method.takes and rules.calendar.duration(rules.calendar.minutes(method.takes)),
        None if method.fee is None and method.fee_required else method.fee or 0,
        needed,
        sorted((each for each in able if each != quote.character), key=names.key),
        method.usual_fee or None,
    )
