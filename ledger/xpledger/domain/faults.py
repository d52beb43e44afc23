"""A fault is one broken rule. A finding is a fault at an entry."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from xpledger.rules.currencies import Amount
from xpledger.suggestions import Suggestion, suggest

Code = Literal[
    "orphaned",
    "retired",
    "creation",
    "level-cap",
    "level-skipped",
    "prerequisite",
    "equipment",
    "training",
    "teacher",
    "unskilled",
    "mispriced",
    "award-cap",
    "over-refund",
    "never-spent",
    "overspent",
    "credits",
]
#: Numbers, names from the rules, and fixed tags. Never a sentence, which may be reworded.
Figures = tuple[int | str | None, ...]


class FaultId(Struct, frozen=True, gc=False):
    """What a ruling stores: the rule, and the figures that tell one failure of it from another."""

    code: Code
    figures: Figures = ()

    def covers(self, other: "FaultId") -> bool:
        """Whether `other` is this fault still: the same figures, or a shortfall no larger."""
        if self.code != other.code:
            return False
        if (
            self.code in ("overspent", "credits", "over-refund", "award-cap")
            and self.figures[1:] == other.figures[1:]
        ):
            return Decimal(other.figures[0] or 0) <= Decimal(self.figures[0] or 0)
        return other.figures == self.figures


class Fault(FaultId, frozen=True):
    message: str = ""
    #: What the referee could do instead, when the fault is a new entry's.
    suggestions: tuple[Suggestion, ...] = ()

    @property
    def id(self) -> FaultId:
        return FaultId(self.code, self.figures)


def fault(
    code: Code, message: str, *figures: Amount | str | None, suggest: Iterable[Suggestion] = ()
) -> Fault:
    stored = tuple(figure(each) if isinstance(each, Decimal) else each for each in figures)
    return Fault(code, stored, message, tuple(suggest))


def orphaned(reason: str, *suggestions: Suggestion) -> Fault:
    """The entry makes no sense where it stands, and no ruling can let it."""
    return Fault("orphaned", (), reason, suggestions)


def only_an_account(name: str) -> Fault:
    problem = f"{name} is an account, which holds only currencies."
    return orphaned(problem, suggest("To see the characters", "character_list"))


def not_in_rules(what: str, name: str) -> Fault:
    return orphaned(f"The rules in force have no {what} called {name}.")


def has_retired(name: str, stream: str) -> Fault:
    return fault("retired", f"{name} has retired.", stream)


def uncovered(faults: Iterable[Fault], known: Collection[FaultId]) -> tuple[Fault, ...]:
    return tuple(each for each in faults if not any(old.covers(each) for old in known))


def figure(amount: Amount) -> int | str:
    """An amount as a fault stores it, so that equal amounts are stored alike."""
    return int(amount) if amount == int(amount) else f"{amount:f}".rstrip("0")
