"""An item and its state of repair. Items are values, so a whole one can be handed over."""

from typing import Literal

from msgspec import Struct

from xpledger.domain.dice import DerivationKey
from xpledger.rules.parts import Severity

ItemState = Literal["working", "patched", "broken", "under-repair"]


class PatchTerms(Struct, frozen=True, gc=False):
    """How often a field repair is checked, and how its chance to fail rises."""

    period: int
    first: int
    step: int


class Patch(Struct, frozen=True, gc=False):
    repair: int
    terms: PatchTerms
    since: int
    checks: int = 0

    @property
    def derivation_key(self) -> DerivationKey:
        """That of its next check."""
        return ("check", self.repair, self.checks + 1)

    @property
    def due(self) -> int:
        return self.since + (self.checks + 1) * self.terms.period

    @property
    def chance(self) -> int:
        return min(self.terms.first + self.checks * self.terms.step, 100)


class Item(Struct, frozen=True, omit_defaults=True, gc=False):
    """While `repair_ends` lies ahead, the other fields already hold that repair's outcome."""

    id: str
    name: str
    kind: str
    level: int | None = None
    skill: str | None = None
    broken: bool = False
    severity: Severity | None = None
    patch: Patch | None = None
    repair_ends: int = 0

    @property
    def check_due(self) -> int | None:
        """Nothing is checked under repair, not even what a correction has left overdue."""
        return max(self.patch.due, self.repair_ends) if self.patch else None

    def state(self, clock: int) -> ItemState:
        if clock < self.repair_ends:
            return "under-repair"
        return "broken" if self.broken else "patched" if self.patch else "working"
