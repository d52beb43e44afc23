"""Repairs: a patch in the field, which may fail again, or a lasting one in a shop."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.dice import DerivationKey, Roll, given_roll
from xpledger.domain.entry import Person
from xpledger.domain.faults import Fault, fault, orphaned
from xpledger.domain.features.breakdowns import ItemChanged, at_hand, roll_in_words, severity_named
from xpledger.domain.features.items import about, amend_item, item_meant, owned
from xpledger.domain.item import Item, Patch, PatchTerms
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation, World, is_format_1, know_how_of, retired_helper
from xpledger.errors import InputError
from xpledger.rules.chances import Chance, chance, repair_succeeds
from xpledger.rules.currencies import CREDITS, Amount
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Severity
from xpledger.suggestions import Blank, retry, suggest


class EquipmentRepaired(ItemChanged, frozen=True, kw_only=True):
    """An attempt at a repair, recorded at its start with its outcome."""

    nameable = ("severity", "mechanic")

    field: bool
    severity: Severity | None
    takes: int
    succeeded: bool
    fee: Amount = 0
    mechanic: Person | None = None
    roll: Roll | None = None
    working: str = ""
    time_roll: Roll | None = None
    patch: PatchTerms | None = None

    @property
    def helper(self) -> str | None:
        mechanic = self.mechanic
        return mechanic.id if mechanic and mechanic.id != self.originator_id else None

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((CREDITS, self.fee),)

    @property
    def rolls(self) -> dict[DerivationKey, Roll]:
        asked = {"success": self.roll, "time": self.time_roll}
        return {(what, self.origin, 0): roll for what, roll in asked.items() if roll}

    def apply(self, aggregate: Character) -> None:
        if self.fee:
            aggregate.account(CREDITS).spent += self.fee
        ItemChanged.apply(self, aggregate)

    def changed(self, item: Item) -> Item:
        ends = self.clock + self.takes
        if self.succeeded:
            patch = self.patch and Patch(self.origin, self.patch, ends)
            return replace(item, broken=False, severity=None, patch=patch, repair_ends=ends)
        # Nothing is checked under repair, so an old patch's count waits for as long.
        patch = item.patch and replace(item.patch, since=item.patch.since + self.takes)
        severity = self.severity if item.broken else None
        return replace(item, severity=severity, patch=patch, repair_ends=ends)


def repair(at: Situation, terms: Changes) -> EquipmentRepaired:
    """`terms` has the item and where it is repaired, and whatever else the referee named."""
    asked = EquipmentRepaired(
        clock=at.clock,
        item_id="",
        item_name="",
        field=False,
        severity=None,
        takes=0,
        succeeded=True,
    )
    return _amend(asked, terms, at)


def _amend(entry: EquipmentRepaired, changes: Changes, at: Situation) -> EquipmentRepaired:
    rules = at.rules
    entry = replace(amend_item(entry, changes, at), field=changes.get("field", entry.field))
    if "mechanic" in changes:
        entry = entry.with_figure("mechanic", changes["mechanic"] or None, unless=None)
    if "severity" in changes:
        severity = severity_named(changes["severity"]) if changes["severity"] else None
        entry = entry.with_figure("severity", severity, unless=None)
    if (fee := changes.get("fee")) is not None:
        entry = replace(entry, fee=rules.currency(CREDITS).amount(fee, "A fee", least=0))
    if "roll" in changes:
        entry = replace(entry, roll=given_roll(changes["roll"]))
    if "time_roll" in changes:
        entry = replace(entry, time_roll=given_roll(changes["time_roll"], rules.repair.time_die))
    if "takes" in changes:
        if rules.repair.rolls:
            own = retry("To give the roll instead", takes=None, time_roll=Blank.NUMBER)
            raise InputError("usage", "These rules roll the repair time.", own)
        entry = replace(entry, takes=rules.calendar.minutes(changes["takes"]))
    return _decide(entry, replace(at, reprice=True))


def _decide(entry: EquipmentRepaired, at: Situation) -> EquipmentRepaired:
    """Its time always follows the breakdown. Its chance stays as it was played, unless repriced."""
    item = item_meant(entry.item_id, entry.item_name, at)
    if item is None:
        return entry
    entry = _timed(about(entry, item), item, at)
    return _attempted(entry, item, at) if at.reprice else entry


def _timed(entry: EquipmentRepaired, item: Item, at: Situation) -> EquipmentRepaired:
    rules, severity = at.rules, entry.severity if "severity" in entry.named else item.severity
    if not rules.repair.rolls:
        if not entry.takes:
            name_it = retry("To name it", takes=Blank.DURATION)
            raise InputError("missing-terms", "These rules roll no repair time.", name_it)
        return replace(entry, severity=severity, time_roll=None)
    if item.broken and severity is None:
        raise InputError(
            "missing-terms",
            f"{item.name} broke down by itself, and the referee has not ruled how badly.",
            *(retry(f"If it is {each}", severity=each) for each in get_args(Severity)),
        )
    severity, sides = severity or rules.repair.patched_severity, rules.repair.time_die
    roll = entry.time_roll
    if not roll or roll.value > sides:
        roll = at.dice.roll(("time", entry.origin, 0), sides)
    minutes = roll.value * rules.calendar.minutes(rules.repair.times[severity])
    return replace(entry, severity=severity, time_roll=roll, takes=minutes)


def _attempted(entry: EquipmentRepaired, item: Item, at: Situation) -> EquipmentRepaired:
    rules, owner, trade = at.rules, at.character, at.rules.trade(item.kind)
    usual = None
    if entry.field:  # Under the name that the entry has, since a new name changes no repair.
        usual = (
            entry.mechanic if entry.mechanic and entry.mechanic.id == owner.id else Person.of(owner)
        )
    mechanic = entry.mechanic if "mechanic" in entry.named else usual
    odds = Chance(rules.repair.shop_chance if trade else None, "")
    if trade and mechanic:
        level = know_how_of(mechanic, trade.skill, at.place, owner, at.world).level
        odds = chance(rules, trade, level, {}, item.level or 0)
    entry = replace(entry, mechanic=mechanic, patch=_patch_terms(rules) if entry.field else None)
    if odds.percent is None:
        return replace(entry, roll=None, succeeded=True, working="")
    roll = entry.roll or at.dice.roll(("success", entry.origin, 0), 100)
    succeeded = repair_succeeds(rules, roll.value, odds.percent)
    return replace(
        entry, roll=replace(roll, chance=odds.percent), succeeded=succeeded, working=odds.working
    )


def _patch_terms(rules: Ruleset) -> PatchTerms | None:
    """What follows a field repair. Under rules with no repair rolls, the repair holds."""
    risk = rules.breakdown
    if not (risk and rules.repair.rolls):
        return None
    return PatchTerms(rules.calendar.minutes(risk.period), risk.first, risk.step)


def _needed(
    entry: EquipmentRepaired, owner: Character, rules: Ruleset, world: World
) -> Fault | None:
    item = owner.items[entry.item_id]
    if item.broken or (item.patch and (rules.repair.patch_again or not entry.field)):
        return retired_helper(entry.mechanic, "", entry, owner, world)
    if item.patch:
        return orphaned(f"{item.name} is patched, not broken: only a shop can do more for it.")
    return orphaned(f"{item.name} is working, and needs no repair.")


def _toolkit(
    entry: EquipmentRepaired, owner: Character, rules: Ruleset, world: World
) -> Fault | None:
    trade, mechanic = rules.trade(owner.items[entry.item_id].kind), entry.mechanic
    if not (rules.repair.needs_toolkit and trade and entry.field and mechanic):
        return None
    if know_how_of(mechanic, trade.skill, entry.place, owner, world).equipped:
        return None
    kit = suggest(
        "To give them one", "item_add", owner=mechanic.name, item="Toolkit", for_=trade.skill
    )
    skill = rules.called(trade.skill)
    problem = f"A field repair needs a toolkit, and {mechanic.name} has no item for {skill}."
    return fault("equipment", problem, trade.skill, suggest=[kit])


def _mechanic_has_joined(
    entry: EquipmentRepaired, owner: Character, rules: Ruleset, world: World
) -> Fault | None:
    """Where repairs take a skill, one who is not there is found to lack it instead."""
    who, trade = entry.mechanic, rules.trade(owner.items[entry.item_id].kind)
    if not who or trade or is_format_1(entry, world):
        return None
    if know_how_of(who, "", entry.place, owner, world).exists:
        return None
    return orphaned(f"{who.name} has not joined at this point of the story.")


def _skilled(
    entry: EquipmentRepaired, owner: Character, rules: Ruleset, world: World
) -> Fault | None:
    item = owner.items[entry.item_id]
    trade = rules.trade(item.kind)
    if not (trade and entry.mechanic):
        return None
    who, skill = entry.mechanic.name, rules.called(trade.skill)
    level = know_how_of(entry.mechanic, trade.skill, entry.place, owner, world).level
    if level < 1:
        problem = f"Repairing {item.name} needs {skill}, which {who} does not have."
        return fault("unskilled", problem, level)
    if entry.succeeded and entry.roll:
        percent = chance(rules, trade, level, {}, item.level or 0).percent or 0
        if not repair_succeeds(rules, entry.roll.value, percent):
            problem = f"With {skill} {level}, {who} has a {percent}% chance"
            return fault("unskilled", f"{problem}: the roll of {entry.roll.value} fails.", level)
    return None


def _repaired(entry: EquipmentRepaired, campaign: Campaign) -> str:
    what = f"{'Field' if entry.field else 'Shop'} repair of {entry.item_name}"
    what += f" ({entry.severity})" if entry.severity else ""
    what += f" by {entry.mechanic.name}" if entry.mechanic else ""
    facts = [
        *([roll_in_words(entry.roll)] if entry.roll else []),
        f"takes {campaign.rules.calendar.duration(entry.takes)}"
        + (f" ({roll_in_words(entry.time_roll)})" if entry.time_roll else ""),
        *([campaign.rules.currency(CREDITS).written(entry.fee)] if entry.fee else []),
    ]
    return f"{what} {'succeeds' if entry.succeeded else 'fails'}: {'; '.join(facts)}"


Kind(
    event=EquipmentRepaired,
    name="equipment-repaired",
    operation="repair",
    upcasters=(),
    stream=Character,
    summary=_repaired,
    checks=(owned, at_hand, _needed, _mechanic_has_joined, _toolkit, _skilled),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)
