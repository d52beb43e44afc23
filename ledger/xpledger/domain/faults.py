"""A finding is one broken rule at one entry."""

from typing import Literal

from msgspec import Struct

Code = Literal[
    "orphaned",
    "creation",
    "level-cap",
    "level-skipped",
    "prerequisite",
    "equipment",
    "training",
    "teacher",
    "unskilled",
    "mispriced",
    "overspent",
    "credits",
]


class Fault(Struct, frozen=True, gc=False):
    """What is wrong, apart from where. `figures` tell one failure of a rule from another."""

    code: Code
    message: str
    figures: tuple[int | str, ...] = ()

    def covers(self, other: "Fault") -> bool:
        """Whether `other` is this fault still: the same figures, or a shortfall no larger."""
        if self.code != other.code:
            return False
        if self.code in ("overspent", "credits"):
            return other.figures <= self.figures
        return other.figures == self.figures
