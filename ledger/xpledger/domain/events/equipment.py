"""The events of a character's items: owning, breaking and repairing them."""

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry, Person, Timed
from xpledger.domain.item import Item, Patch, PatchTerms
from xpledger.rules.model import Severity


class Roll(Struct, frozen=True, gc=False):
    """One die. `given` is whether the referee gave it, and `chance` what it had to be under."""

    value: int
    given: bool
    chance: int | None = None


class ItemAdded(Entry, frozen=True, kw_only=True):
    kind = "item-added"

    item: Item

    def apply(self, aggregate: Character) -> None:
        aggregate.items[self.item.id] = self.item


class ItemGiven(Entry, frozen=True, kw_only=True):
    """On both characters' streams, with the item as it was, so each folds without the other."""

    kind = "item-given"

    item: Item
    giver: Person
    receiver: Person

    @property
    def streams(self) -> tuple[str, ...]:
        return (self.giver.id, self.receiver.id)

    @property
    def is_copy(self) -> bool:
        return self.originator_id == self.receiver.id

    def apply(self, aggregate: Character) -> None:
        if self.is_copy:
            aggregate.items[self.item.id] = self.item
        else:
            aggregate.items.pop(self.item.id, None)


class ItemRemoved(Entry, frozen=True, kw_only=True):
    kind = "item-removed"

    item_id: str
    item_name: str

    def apply(self, aggregate: Character) -> None:
        aggregate.items.pop(self.item_id, None)


class ItemChanged(Timed, frozen=True, kw_only=True):
    item_id: str
    item_name: str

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


class PatchHeld(ItemChanged, frozen=True, kw_only=True):
    kind = "patch-held"

    check: PatchCheck

    def changed(self, item: Item) -> Item:
        return replace(item, patch=item.patch and replace(item.patch, checks=self.check.nth))


class EquipmentBrokeDown(ItemChanged, frozen=True, kw_only=True):
    """By the referee's word, with a severity, or by itself, at a check that it failed."""

    kind = "equipment-broke-down"

    severity: Severity | None = None
    check: PatchCheck | None = None

    def changed(self, item: Item) -> Item:
        return replace(item, broken=True, severity=self.severity, patch=None)


class SeverityRuled(ItemChanged, frozen=True, kw_only=True):
    kind = "severity-ruled"

    severity: Severity

    def changed(self, item: Item) -> Item:
        return replace(item, severity=self.severity)


class EquipmentRepaired(ItemChanged, frozen=True, kw_only=True):
    """An attempt at a repair, recorded at its start with its outcome."""

    kind = "equipment-repaired"

    field: bool
    severity: Severity | None
    takes: int
    succeeded: bool
    fee: int = 0
    mechanic: Person | None = None
    roll: Roll | None = None
    working: str = ""
    time_roll: Roll | None = None
    patch: PatchTerms | None = None

    @property
    def helper(self) -> str | None:
        mechanic = self.mechanic
        return mechanic.id if mechanic and mechanic.id != self.originator_id else None

    def apply(self, aggregate: Character) -> None:
        aggregate.credits -= self.fee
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
