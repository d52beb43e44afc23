"""Figures, game sessions and skills as people type them. Nothing is rounded."""

import re
from decimal import Decimal
from typing import Literal

from xpledger import limits
from xpledger.errors import InputError

DecimalMark = Literal["point", "comma"]

_DASHES = str.maketrans("−–—‒‑－＋", "------+")
# Within the 28 digits to which Decimal is exact.
_LONGEST = 28
# A dash, a ruled line, or the fence that comes along when a table is copied from a chat.
_BLANK = re.compile(r"-*|={3,}|`{3,}")
_ABSENT = ("absent", "n/a", "n.a.")
_FIGURE = re.compile(r"(?i)([-+(]?)\s*(\d[\d.,'’\s]*?)(e[-+]?\d{1,2})?\s*([-)]?)\s*(?:xp|cr)?")
_GROUPED = r"(\d+|(?!0)\d{1,3}(?:[%s'’\s]\d{3})+)(?:[%s](\d*))?"
_READINGS = {"point": re.compile(_GROUPED % (",", ".")), "comma": re.compile(_GROUPED % (".", ","))}
_SESSION = re.compile(r"(?i)(?:game session|session|sess\.?|game|episode|no\.?|s)?\s*#?\s*(\d.*)")
_LEVELLED = re.compile(r"(?i)(.*?[^\s:=(-])[\s:=(-]+(?:level|lvl|lv|l)?\.?\s*(\d{1,9})\)?")


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text.translate(_DASHES).strip()))


def shown(text: str) -> str:
    text = text.strip()
    return f'"{text[:_LONGEST]}..."' if len(text) > _LONGEST else f'"{text}"'


def looks_like_a_figure(text: str) -> bool:
    return _parts(text) is not None


def _parts(text: str) -> re.Match[str] | None:
    text = text.translate(_DASHES).strip()
    return _FIGURE.fullmatch(text) if len(text) <= _LONGEST else None


class Figures:
    """Reads whole numbers. Only a text such as 1.250 depends on the decimal mark."""

    def __init__(self, separator: str, mark: DecimalMark | None, notices: list[str]) -> None:
        # A workbook's numbers reach us with a point, whatever the spreadsheet showed.
        self._mark = mark if separator else "point"
        # Spreadsheets write semicolons where the comma is the decimal mark.
        self._is_continental = separator == ";"
        self._notices = notices

    def whole(self, text: str) -> int | None:
        if is_blank(text):
            return None
        parts = _parts(text)
        if not parts or parts[1] + parts[4] not in ("", "+", "-", "()"):
            raise InputError("bad-amount", f"{shown(text)} is not a number.")
        value = self._value(parts[2], text).scaleb(int(parts[3][1:]) if parts[3] else 0)
        if value != value.to_integral_value():
            raise InputError("bad-amount", f"{shown(text)} is not a whole number.")
        size = limits.whole(int(value), "A figure", least=0)
        return size if parts[1] + parts[4] in ("", "+") else -size

    def count(self, text: str, what: str, most: int = limits.AMOUNT) -> int | None:
        value = self.whole(text)
        return None if value is None else limits.whole(value, what, most, least=0)

    def award(self, text: str) -> int | None:
        """A cell of a grid. An "x" is refused, since it may as well mean "was there"."""
        return None if text.strip().lower() in _ABSENT else self.whole(text)

    def score(self, text: str) -> int | None:
        return self.count(text, "A score", limits.LEVEL)

    def scores(self, text: str) -> list[int | None]:
        """A pair of scores, such as 45/50."""
        if is_blank(text):
            return []
        if text.count("/") != 1:
            raise InputError("bad-amount", f"{shown(text)} is not two scores, such as 45/50.")
        return [self.score(part) for part in text.split("/")]

    def level(self, text: str) -> int | None:
        return self.count(text, "A level", limits.LEVEL)

    def session(self, text: str) -> int:
        if is_blank(text):
            raise InputError("bad-session", "The game session is missing.")
        found = _SESSION.fullmatch(text.strip()[: _LONGEST + 1])
        if not (found and looks_like_a_figure(found[1])):
            raise InputError(
                "bad-session", f"{shown(text)} is not a game session, such as 3 or Session 3."
            )
        return self.count(found[1], "A game session", limits.SESSION) or 0

    def _value(self, digits: str, text: str) -> Decimal:
        readings = {
            mark: Decimal(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0"))
            for mark, pattern in _READINGS.items()
            if (found := pattern.fullmatch(digits))
        }
        if not readings:
            raise InputError("bad-amount", f"{shown(text)} is not a number.")
        small, large = min(readings.values()), max(readings.values())
        if small == large or self._mark:
            return readings.get(self._mark or "", small)
        if not self._is_continental and readings["point"] == large:
            return large
        if self._is_continental and (readings["comma"] == large or small % 1):
            notice = (
                "Figures such as 1.250 or 1,250 were read as thousands. If they are decimals, "
                "undo, and give --decimal-mark point or --decimal-mark comma."
            )
            self._notices += [notice] * (notice not in self._notices)
            return large
        raise InputError(
            "ambiguous-number",
            f"{shown(text)} could be {small.normalize():f} or {large:.0f}.",
            "Say which with --decimal-mark point or --decimal-mark comma.",
        )


def levelled(text: str) -> tuple[str, int | None]:
    """A skill and its level, from "Medical 2", "Medical: 2" or "Medical (level 2)"."""
    found = _LEVELLED.fullmatch(text.strip()) if len(text) <= 2 * limits.NAME_LENGTH else None
    return (found[1], int(found[2])) if found else (text, None)
