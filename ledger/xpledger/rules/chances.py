"""Success rates of subskills, always with the working."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from xpledger import names
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Trade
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


def chance(
    rules: Ruleset, trade: Trade, level: int, scores: Mapping[str, int], against: int | None = None
) -> Chance:
    rule = rules.skills[trade.skill].subskills[trade.subskill]
    if rule.flat:
        return Chance(rule.base, f"{rule.base} at any level")
    percent, terms = rule.base, [str(rule.base)] if rule.base or not rule.half_of else []
    if rule.half_of:
        known = [ability for ability in rule.half_of if ability in scores]
        if not known:
            return Chance(None, f"needs a {listed(rule.half_of, 'or')} score")
        best = max(known, key=scores.__getitem__)
        half = (scores[best] + 1) // 2
        percent += half
        terms.append(f"{half} (half of {best} {scores[best]})")
    percent += rules.chances.per_level * level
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
