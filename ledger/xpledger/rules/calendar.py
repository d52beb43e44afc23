"""Game time: durations and clock readings in a campaign's calendar."""

import re
from bisect import bisect_right
from operator import attrgetter
from typing import Annotated

from msgspec import Meta, Struct

from xpledger import limits
from xpledger.errors import InputError
from xpledger.text import counted

_Length = Annotated[int, Meta(ge=1, le=10_000)]
_PART = r"([0-9]+)\s*([a-z]+)[\s,]*"
_UNITS = {
    spelling: unit
    for unit, short in {
        "minute": "min mins",
        "hour": "h hr hrs",
        "day": "d",
        "week": "w wk wks",
        "month": "mo",
        "year": "y yr yrs",
    }.items()
    for spelling in (unit, f"{unit}s", *short.split())
}


class Calendar(Struct, frozen=True, forbid_unknown_fields=True):
    hours_per_day: _Length = 24
    days_per_month: _Length = 30
    days_per_year: _Length = 360

    @property
    def day(self) -> int:
        """The minutes in a day."""
        return self.hours_per_day * 60

    def minutes(self, duration: str) -> int:
        """The length of a duration such as `2d4h` or `5 days`."""
        text = duration.strip().lower()
        fits = len(text) <= limits.NAME_LENGTH and re.fullmatch(f"(?:{_PART})+", text)
        parts = re.findall(_PART, text) if fits else []
        if not parts or any(unit not in _UNITS for _, unit in parts):
            raise InputError(
                "bad-duration",
                f'"{duration[: limits.NAME_LENGTH]}" is not a duration.',
                "Write whole numbers with min, h, d, w, mo or y: 7min, 100h, 2d4h or 1mo.",
            )
        lengths = {
            "minute": 1,
            "hour": 60,
            "day": self.day,
            "week": self.day * 7,
            "month": self.day * self.days_per_month,
            "year": self.day * self.days_per_year,
        }
        total = sum(int(count) * lengths[_UNITS[unit]] for count, unit in parts)
        if not 1 <= total <= limits.MINUTES:
            raise InputError(
                "bad-duration",
                f'A duration must be from 1 to {limits.MINUTES:,} minutes, not "{duration}".',
            )
        return total

    def parts(self, minutes: int) -> tuple[int, int, int]:
        """Days, hours and minutes."""
        days, rest = divmod(minutes, self.day)
        return (days, *divmod(rest, 60))

    def duration(self, minutes: int) -> str:
        parts = zip(self.parts(minutes), ("day", "hour", "minute"), strict=True)
        return " ".join(counted(count, unit) for count, unit in parts if count) or "no time"


class Era(Struct, frozen=True, array_like=True):
    """From the clock reading `start`, at which `day` begins, each day has `length` minutes."""

    start: int
    day: int
    length: int


class Days(Struct, frozen=True):
    """The bounds of every game day. A day that has begun keeps them, whatever is adopted later."""

    eras: tuple[Era, ...]

    @classmethod
    def each_of(cls, length: int) -> "Days":
        return cls((Era(0, 1, length),))

    def changed(self, length: int, clock: int) -> "Days":
        """The first day that has not begun by `clock` takes the new length, and all after it."""
        day, minutes = self.split(clock)
        first = day + (minutes > 0)
        kept = tuple(era for era in self.eras if era.day < first)
        if kept and kept[-1].length == length:
            return Days(kept)
        return Days((*kept, Era(self.start_of(first), first, length)))

    def split(self, clock: int) -> tuple[int, int]:
        """The day of a clock reading, and how many minutes into it that is."""
        era = self.eras[bisect_right(self.eras, clock, 1, key=attrgetter("start")) - 1]
        days, minutes = divmod(clock - era.start, era.length)
        return era.day + days, minutes

    def start_of(self, day: int) -> int:
        era = self.eras[bisect_right(self.eras, day, 1, key=attrgetter("day")) - 1]
        return era.start + (day - era.day) * era.length

    def reading(self, clock: int) -> str:
        day, minutes = self.split(clock)
        return f"day {day}, {minutes // 60:02}:{minutes % 60:02}"
