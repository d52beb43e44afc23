"""Success rates of subskills, always with the working."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from xpledger import names
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Subskill, Trade
from xpledger.text import listed


class Chance(NamedTuple):
    """`percent` is None where it rests on an ability score that the character lacks."""

    percent: int | None
    working: str


def subskill_names(rules: Ruleset) -> list[tuple[str, Trade]]:
    """A skill with one subskill answers to its own name. A name in two skills needs the skill's."""
    own = [
        (
            rules.called(skill) if len(rule.subskills) == 1 else subskill,
            Trade(skill=skill, subskill=subskill),
        )
        for skill, rule in rules.skills.items()
        for subskill in rule.subskills
    ]
    uses = Counter(names.key(name) for name, _ in own)
    return [
        (_in_full(rules, trade) if uses[names.key(name)] > 1 else name, trade)
        for name, trade in own
    ]


def subskill_named(rules: Ruleset, typed: str) -> Trade:
    own = subskill_names(rules)
    plurals = [(f"{name}s", trade) for name, trade in own]
    return names.match(
        typed, "subskill", own, [(_in_full(rules, trade), trade) for _, trade in own], plurals
    )


def _in_full(rules: Ruleset, trade: Trade) -> str:
    return f"{rules.called(trade.skill)}: {trade.subskill}"


def percent_of(rules: Ruleset, rule: Subskill, level: int, scores: Mapping[str, int]) -> int | None:
    """Before any level that it is against. A sheet has dozens of these, and no use for workings."""
    if rule.flat:
        return rule.base
    percent = rule.base + rules.chances.per_level * level
    if not rule.half_of:
        return percent
    best = _best(rule, scores)
    return None if best is None else percent + _half(scores[best])


def _best(rule: Subskill, scores: Mapping[str, int]) -> str | None:
    known = (ability for ability in rule.half_of if ability in scores)
    return max(known, key=scores.__getitem__, default=None)


def _half(score: int) -> int:
    return (score + 1) // 2


def lack_of(rule: Subskill) -> str:
    return f"needs a {listed(rule.half_of, 'or')} score"


def chance(
    rules: Ruleset, trade: Trade, level: int, scores: Mapping[str, int], against: int | None = None
) -> Chance:
    rule = rules.skills[trade.skill].subskills[trade.subskill]
    if (percent := percent_of(rules, rule, level, scores)) is None:
        return Chance(None, lack_of(rule))
    if rule.flat:
        return Chance(percent, f"{percent} at any level")
    terms = [str(rule.base)] if rule.base or not rule.half_of else []
    if best := _best(rule, scores):
        terms.append(f"{_half(scores[best])} (half of {best} {scores[best]})")
    working = (
        f"{' + '.join(terms)} + {rules.chances.per_level} x {level} ({rules.called(trade.skill)})"
    )
    penalty = rules.chances.per_level_against
    if rule.against and against is not None:
        percent -= penalty * against
        return Chance(percent, f"{working} - {penalty} x {against} ({rule.against}) = {percent}")
    rest = f", less {penalty} for each {rule.against} level" if rule.against else ""
    return Chance(percent, f"{working} = {percent}{rest}")


def repair_succeeds(rules: Ruleset, roll: int, percent: int) -> bool:
    return roll <= percent and roll < rules.repair.always_fails_from
