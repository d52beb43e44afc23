"""Adding, breaking and repairing items."""

from typing import get_args

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.decisions.dice import Dice
from xpledger.domain.events.base import Person
from xpledger.domain.events.equipment import (
    EquipmentBrokeDown,
    EquipmentRepaired,
    ItemAdded,
    SeverityRuled,
)
from xpledger.domain.item import Item, PatchTerms
from xpledger.errors import InputError
from xpledger.rules.chances import Chance, chance, repair_succeeds
from xpledger.rules.model import Ruleset, Severity


def add_item(
    rules: Ruleset, item_id: str, name: str, kind: str, level: int | None, skill: str | None
) -> ItemAdded:
    kind = names.pick(kind, "kind of item", dict.fromkeys([*rules.item_kinds(), "gear"]))
    trade = rules.trade(kind)
    if level is not None:
        limits.whole(level, "An item's level", limits.LEVEL)
    elif trade and rules.skills[trade.skill].subskills[trade.subskill].against:
        raise InputError(
            "missing-terms", f"A {kind}'s level counts against repairs.", "Add --level N."
        )
    skill = rules.skill_named(skill) if skill else None
    return ItemAdded(item=Item(item_id, limits.name(name), kind, level, skill))


def break_down(item: Item, clock: int, severity: Severity) -> EquipmentBrokeDown | SeverityRuled:
    event = SeverityRuled if item.broken and item.severity is None else EquipmentBrokeDown
    return event(clock=clock, item_id=item.id, item_name=item.name, severity=_known(severity))


def repair(
    item: Item,
    rules: Ruleset,
    clock: int,
    *,
    field: bool,
    mechanic: Character | None,
    severity: Severity | None,
    takes: str | None,
    fee: int,
    d100: Dice,
    time_die: Dice,
) -> EquipmentRepaired:
    attempt = EquipmentRepaired(
        clock=clock,
        item_id=item.id,
        item_name=item.name,
        field=field,
        severity=_known(severity) if severity else item.severity,
        takes=0,
        succeeded=True,
        fee=limits.whole(fee, "A fee", least=0),
        mechanic=Person(mechanic.id, mechanic.name) if mechanic else None,
        patch=patch_terms(rules) if field else None,
    )
    trade = rules.trade(item.kind)
    if trade is None:
        if takes is None:
            raise InputError(
                "missing-terms", "These rules roll no repair time.", "Add --takes DURATION."
            )
        return replace(attempt, takes=rules.calendar.minutes(takes))
    if takes is not None:
        raise InputError(
            "usage", "These rules roll the repair time.", "Give --time-roll, not --takes."
        )
    if item.broken and attempt.severity is None:
        raise InputError(
            "missing-terms",
            f"{item.name} broke down by itself, and the referee has not ruled how badly.",
            "Add --severity minor, major or total.",
        )
    severity = attempt.severity or rules.repair.patched_severity
    odds = Chance(rules.repair.shop_chance, "")
    if mechanic:
        odds = chance(rules, trade, mechanic.level(trade.skill), {}, item.level or 0)
    if odds.percent is not None:
        roll = d100.roll(odds.percent)
        succeeded = repair_succeeds(rules, roll.value, odds.percent)
        attempt = replace(attempt, roll=roll, succeeded=succeeded, working=odds.working)
    time_roll = time_die.roll()
    minutes = time_roll.value * rules.calendar.minutes(rules.repair.times[severity])
    return replace(attempt, severity=severity, time_roll=time_roll, takes=minutes)


def patch_terms(rules: Ruleset) -> PatchTerms | None:
    """What follows a field repair. Under rules with no repair rolls, the repair holds."""
    risk = rules.breakdown
    if not (risk and rules.repair.rolls):
        return None
    return PatchTerms(rules.calendar.minutes(risk.period), risk.first, risk.step)


def _known(severity: Severity) -> Severity:
    choices: list[tuple[str, Severity]] = [(each, each) for each in get_args(Severity)]
    return names.match(severity, "severity", choices)
