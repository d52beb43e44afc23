"""How items break: by the referee's word, or by themselves when a patch fails its check."""

from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.dice import DerivationKey, Dice, Roll, given_roll
from xpledger.domain.entry import CourseOrItemId, Entry, Timed, with_content
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.features.items import about, amend_item, item_meant, owned
from xpledger.domain.item import Item
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation, World
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Severity


class ItemChanged(Timed, frozen=True, kw_only=True):
    item_id: str
    item_name: str

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.item_id

    def apply(self, aggregate: Character) -> None:
        if item := aggregate.items.get(self.item_id):
            aggregate.items[self.item_id] = self.changed(item)

    def changed(self, item: Item) -> Item:
        raise NotImplementedError


class PatchCheck(Struct, frozen=True, gc=False):
    """The `nth` check on the patch that entry `repair` made."""

    repair: int
    nth: int
    roll: Roll


class Checkable(ItemChanged, frozen=True, kw_only=True):
    """With a `check`, time brought it about."""

    check: PatchCheck | None = None

    @property
    def derivation_key(self) -> DerivationKey | None:
        return ("check", self.check.repair, self.check.nth) if self.check else None

    @property
    def rolls(self) -> dict[DerivationKey, Roll]:
        return {self.derivation_key: self.check.roll} if self.check and self.derivation_key else {}


class PatchHeld(Checkable, frozen=True, kw_only=True):
    check: PatchCheck

    def changed(self, item: Item) -> Item:
        return replace(item, patch=item.patch and replace(item.patch, checks=self.check.nth))


class EquipmentBrokeDown(Checkable, frozen=True, kw_only=True):
    severity: Severity | None = None

    def changed(self, item: Item) -> Item:
        return replace(item, broken=True, severity=self.severity, patch=None)


class SeverityRuled(ItemChanged, frozen=True, kw_only=True):
    severity: Severity

    def changed(self, item: Item) -> Item:
        return replace(item, severity=self.severity)


def break_down(item: Item, clock: int, severity: Severity) -> EquipmentBrokeDown | SeverityRuled:
    event = SeverityRuled if item.broken and item.severity is None else EquipmentBrokeDown
    return event(
        clock=clock, item_id=item.id, item_name=item.name, severity=severity_named(severity)
    )


def check_patch(item: Item, clock: int, dice: Dice) -> Checkable:
    patch = item.patch
    assert patch, "only patched items fall due"
    roll = dice.check(patch.derivation_key)
    check = PatchCheck(patch.repair, patch.checks + 1, replace(roll, chance=patch.chance))
    return _checked(item.id, item.name, clock, check)


def severity_named(typed: str) -> Severity:
    choices: list[tuple[str, Severity]] = [(each, each) for each in get_args(Severity)]
    return names.match(typed, "severity", choices)


def at_hand(entry: ItemChanged, character: Character, rules: Ruleset, world: World) -> Fault | None:
    item = character.items[entry.item_id]
    if entry.clock >= item.repair_ends:
        return None
    until = world.days_at(entry.place).reading(item.repair_ends)
    return orphaned(f"{item.name} is under repair until {until}.")


def roll_in_words(roll: Roll) -> str:
    against = "" if roll.chance is None else f" against {roll.chance}%"
    return f"{'given roll' if roll.given else 'rolled'} {roll.value}{against}"


def _checked(item_id: str, name: str, clock: int, check: PatchCheck) -> Checkable:
    event = EquipmentBrokeDown if check.roll.value <= (check.roll.chance or 0) else PatchHeld
    return event(clock=clock, item_id=item_id, item_name=name, check=check)


def _amend(entry: Checkable | SeverityRuled, changes: Changes, at: Situation) -> Entry:
    if isinstance(entry, Checkable) and (check := entry.check):
        roll = replace(given_roll(changes["roll"]), chance=check.roll.chance)
        return _checked(entry.item_id, entry.item_name, entry.clock, replace(check, roll=roll))
    entry = amend_item(entry, changes, at)
    return (
        replace(entry, severity=severity_named(changes["severity"]))
        if "severity" in changes
        else entry
    )


def _decide(entry: EquipmentBrokeDown | SeverityRuled, at: Situation) -> Entry:
    """One command breaks an item or rules on its breakdown, whichever its state calls for."""
    item = item_meant(entry.item_id, entry.item_name, at)
    if item and at.reprice and entry.severity:
        return with_content(entry, break_down(item, at.clock, entry.severity))
    return about(entry, item)


def _can_break(
    entry: Checkable, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    item, check = character.items[entry.item_id], entry.check
    if not check:
        return orphaned(f"{item.name} is already broken.") if item.broken else None
    patch = item.patch
    is_next = patch and (patch.repair, patch.checks + 1) == (check.repair, check.nth)
    if patch and is_next and entry.clock >= patch.due:
        return None
    return orphaned(f"Check {check.nth} on the patched {item.name} is not due.")


def _awaits_ruling(
    entry: SeverityRuled, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    item = character.items[entry.item_id]
    if item.broken and item.severity is None:
        return None
    return orphaned(f"{item.name} is not waiting for a ruling on its breakdown.")


def _check_in_words(check: PatchCheck) -> str:
    return f"(check {check.nth}): {roll_in_words(check.roll)}"


def _broke(entry: EquipmentBrokeDown, campaign: Campaign) -> str:
    how = _check_in_words(entry.check) if entry.check else f"({entry.severity})"
    return f"{entry.item_name} broke down {how}"


Kind(
    event=EquipmentBrokeDown,
    name="equipment-broke-down",
    operation="breakdown",
    upcasters=(),
    stream=Character,
    summary=_broke,
    checks=(owned, at_hand, _can_break),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=SeverityRuled,
    name="severity-ruled",
    operation="breakdown",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"The breakdown of {entry.item_name} was ruled {entry.severity}",
    checks=(owned, at_hand, _awaits_ruling),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=PatchHeld,
    name="patch-held",
    operation=None,
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Patch on {entry.item_name} held {_check_in_words(entry.check)}",
    checks=(owned, at_hand, _can_break),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=None,
)
