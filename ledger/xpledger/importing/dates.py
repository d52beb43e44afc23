"""Days of play. One file writes them all one way: day first, or month first."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from dateutil import parser

from xpledger.errors import InputError
from xpledger.importing.cells import is_blank, shown
from xpledger.importing.problems import Problems

_TIME = re.compile(r"(?i)(?:[T,]|\s)\s*(?:at )?\d{1,2}:\d\d.*")
_NUMERIC = re.compile(r"(?<!\d)(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+\d{2,4}")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
# What a text leaves out, dateutil takes from a default. Two of them show that up.
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_LONGEST = 60


class _Day(NamedTuple):
    """A date in ISO form by each reading, or empty where that reading is impossible."""

    day_first: str
    month_first: str
    text: str
    row: int


class Dates:
    """Gives each date a number as it is read, since a later row may settle what it means."""

    def __init__(self, day_first: bool | None) -> None:
        self._day_first = day_first
        self._days = [_Day("", "", "", 0)]
        self._numbers: dict[str, int] = {}

    def number(self, text: str, row: int) -> int:
        """0 stands for no date."""
        if is_blank(text):
            return 0
        text = _TIME.sub("", text.strip()[: _LONGEST + 1])
        if text not in self._numbers:
            self._days.append(_Day(*_readings(text), text, row))
            self._numbers[text] = len(self._days) - 1
        return self._numbers[text]

    def settle(self, problems: Problems, column: str) -> list[str]:
        """The ISO date for each number."""
        days, day_first = self._days[1:], self._day_first
        telling = next((day for day in days if not (day.day_first and day.month_first)), None)
        why = "--day-first was given" if day_first else "--month-first was given"
        if day_first is None and telling:
            day_first = bool(telling.day_first)
            why = f"row {telling.row} has {shown(telling.text)}"
        for day in days:
            if day_first is None and day.day_first != day.month_first:
                message = f"{shown(day.text)} could be {day.day_first} or {day.month_first}."
                hint = "Say which with --day-first or --month-first."
                problems.add(day.row, column, InputError("ambiguous-date", message, hint))
                break
            if not (day.day_first if day_first else day.month_first):
                order = "month" if day_first else "day"
                message = f"{shown(day.text)} has the {order} first, but {why}."
                problems.add(day.row, column, InputError("bad-date", message))
        return [day.day_first if day_first else day.month_first for day in self._days]


def _readings(text: str) -> tuple[str, str]:
    numeric = None if _YEAR_FIRST.match(text) else _NUMERIC.search(text)
    if not (day := _parsed(text)):
        message = f"{shown(text)} is not a date with a day, a month and a year."
        raise InputError("bad-date", message, "Write it like 2026-01-31.")
    if not numeric:
        return day.isoformat(), day.isoformat()
    # Asked for an order that is impossible, dateutil quietly takes the other.
    first, second = int(numeric[1]), int(numeric[2])
    readings = _iso(day.year, second, first), _iso(day.year, first, second)
    return readings if any(readings) else (day.isoformat(), day.isoformat())


def _parsed(text: str) -> date | None:
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text, default=day, ignoretz=True).date() for day in _DEFAULTS)
        return one if one == other and not (text.isdigit() and len(text) != 8) else None
    return None


def _iso(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""
