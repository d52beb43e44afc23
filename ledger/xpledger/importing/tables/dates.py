"""Days of play. One file writes them all one way: day first, or month first."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

from xpledger.errors import InputError
from xpledger.importing.questions import Ambiguous, setting
from xpledger.importing.tables.cells import is_blank, shown

_TIME = re.compile(r"(?i)(?:[T,]|\s)\s*(?:at )?\d{1,2}:\d\d.*")
_NUMERIC = re.compile(r"(?<!\d)(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+\d{2,4}")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
# What a text leaves out, dateutil takes from a default. Two of them show that up.
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_LONGEST = 60
_ORDERS = (
    setting("If the day comes first", day_first=True),
    setting("If the month comes first", month_first=True),
)


class Dates:
    def __init__(self, day_first: bool | None) -> None:
        self._day_first = day_first
        self._why = f"the {'day' if day_first else 'month'} was said to come first"

    def learn(self, cells: Iterable[tuple[int, str]]) -> None:
        """Look ahead for a date, such as 13/02/2026, that can be read in only one way."""
        for row, text in cells if self._day_first is None else ():
            day_first, month_first = readings(text) if needs_order(text) else ("", "")
            if bool(day_first) != bool(month_first):
                self._day_first, self._why = bool(day_first), f"row {row} has {shown(text)}"
                return

    def read(self, text: str) -> str | None:
        """In ISO form."""
        if is_blank(text):
            return None
        day_first, month_first = readings(text)
        if not (day_first or month_first):
            message = f"{shown(text)} is not a date with a day, a month and a year."
            raise InputError("bad-date", message, "Write it like 2026-01-31.")
        if self._day_first is None:
            if day_first and month_first and day_first != month_first:
                message = f"{shown(text)} could be {day_first} or {month_first}."
                raise Ambiguous("ambiguous-date", message, *_ORDERS)
            return day_first or month_first
        if not (day := day_first if self._day_first else month_first):
            order = "month" if self._day_first else "day"
            raise InputError("bad-date", f"{shown(text)} has the {order} first, but {self._why}.")
        return day


def is_date(text: str) -> bool:
    return any(readings(text))


def needs_order(text: str) -> bool:
    return not _YEAR_FIRST.match(text) and bool(_NUMERIC.search(text))


def readings(text: str) -> tuple[str, str]:
    """With the day first, and with the month first. One that is impossible is empty."""
    text = _TIME.sub("", text.strip()[: _LONGEST + 1])
    if not (day := _parsed(text)):
        return "", ""
    if not (numeric := needs_order(text) and _NUMERIC.search(text)):
        return day.isoformat(), day.isoformat()
    # Asked for an order that is impossible, dateutil quietly takes another.
    first, second = int(numeric[1]), int(numeric[2])
    return _iso(day.year, second, first), _iso(day.year, first, second)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> date | None:
    """Rows that each have a time of their own still share their days."""
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text, default=day, ignoretz=True).date() for day in _DEFAULTS)
        # Nor may it take "32 Jan 26" for a day in 2032.
        is_misread = re.match(r"\d\d\D", text) and int(text[:2]) > 31
        if one == other and not is_misread and not (text.isdigit() and len(text) != 8):
            return one
    return None


def _iso(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""
