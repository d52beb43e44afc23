"""Game time: durations and clock readings in a campaign's calendar."""

import re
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
                "Write whole numbers with min, h, d, mo or y: 7min, 100h, 2d4h or 1mo.",
            )
        lengths = {
            "minute": 1,
            "hour": 60,
            "day": self.day,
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

    def duration(self, minutes: int) -> str:
        days, rest = divmod(minutes, self.day)
        parts = zip((days, *divmod(rest, 60)), ("day", "hour", "minute"), strict=True)
        return " ".join(counted(count, unit) for count, unit in parts if count) or "no time"

    def reading(self, clock: int) -> str:
        days, rest = divmod(clock, self.day)
        return f"day {days + 1}, {rest // 60:02}:{rest % 60:02}"
