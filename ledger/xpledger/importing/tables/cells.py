"""Figures, game sessions and skills as people type them. Nothing is rounded."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from xpledger import limits
from xpledger.errors import InputError
from xpledger.importing.options import DecimalMark
from xpledger.importing.problems import Problems
from xpledger.importing.questions import Ambiguous, setting
from xpledger.rules.currencies import EXACT, Amount, Currency, tidy

_DASHES = str.maketrans("−–—‒‑－＋", "------+")
_LONGEST = 28
# A dash, a ruled line, or the fence that comes along when a table is copied from a chat.
_BLANK = re.compile(r"-*|={3,}|`{3,}")
_ABSENT = ("absent", "n/a", "n.a.")
CALLED_OFF = (
    *("cancelled", "canceled", "void", "voided", "deleted", "revoked", "rejected", "retracted"),
    *("denied", "declined", "pending", "duplicate"),
)
_YES = ("y", "yes", "true", "1", "x", "ok", "approved", "granted", "present", "here", "p", "done")
#: Whether each word or sign says yes.
_MARKS = dict.fromkeys((*_YES, *"✓✔☑✅√"), True) | dict.fromkeys(
    (*CALLED_OFF, "n", "no", "false", "0", "absent", "away", "☐"), False
)
_FIGURE = re.compile(
    r"(?i)([-+(]?)\s*[$€£¥]?\s*(\d[\d.,'’\s]*?)(e[-+]?\d{1,2})?\s*([-)]?)\s*([^\W\d_]+|[$€£¥])?"
)
_GROUPED = r"(\d+|(?!0)\d{1,3}(?:[%s'’\s]\d{3})+)(?:[%s](\d*))?"
_READINGS = {"point": re.compile(_GROUPED % (",", ".")), "comma": re.compile(_GROUPED % (".", ","))}
_DECIMAL_MARKS = (
    setting("If 1,250 is a thousand and more", decimal_mark="point"),
    setting("If 1.250 is a thousand and more", decimal_mark="comma"),
)
_SESSION = re.compile(
    r"(?is)(?P<word>(?:game session|session|sess|game|episode|ep|no|s)\.?\s*#?|#)?\s*\+?"
    r"(?P<number>\d{1,3},\d{3}(?!\d)|\d{1,9})(?:[.,]0+)?(?:e\+0+)?"
    r"(?:\s*(?:[-/&+,]|to|and)\s*(?P<last>\d{1,6})|(?P<part>[a-z]{1,2}|\.\d+))?"
    r"(?:(?:\s*[-:.)]|\s)\s*(?P<title>[^\d\s].*)?)?"
)
# Not within the brackets of an open trait, such as "Lore (Gods, Old)".
BETWEEN_SKILLS = re.compile(r"[,;|\r\n](?![^()]*\))")
_LEVELLED = re.compile(r"(?i)(.*?[^\s:=(-])[\s:=(-]+(?:level|lvl|lv|l)?\.?\s*(\d{1,9})\)?")


def is_blank(text: str) -> bool:
    return not text or bool(_BLANK.fullmatch(text.translate(_DASHES).strip()))


def is_mark(text: str) -> bool:
    return _bare(text) in _MARKS


def is_marked(text: str) -> bool:
    """Whether a cell says yes, as a tick does. An empty one says no."""
    if not (is_blank(text) or is_mark(text)):
        raise InputError("bad-row", f"{shown(text)} is neither a yes nor a no.")
    return _MARKS.get(_bare(text), False)


def is_excluded(text: str) -> bool:
    """In a column that marks the rows which do not count."""
    return is_marked(text) or _bare(text) in CALLED_OFF


def _bare(text: str) -> str:
    return text.strip().lower().removesuffix("\N{VARIATION SELECTOR-16}")


def shown(text: str) -> str:
    text = text.strip()
    return f'"{text[:_LONGEST]}..."' if len(text) > _LONGEST else f'"{text}"'


def is_figure(text: str) -> bool:
    """With any short unit, since "5 gp" in an unknown column must not pass for a remark."""
    parts = _parts(text)
    return bool(parts and len(parts[5] or "") <= 5 and _readings(parts[2]))


def _parts(text: str) -> re.Match[str] | None:
    text = text.translate(_DASHES).strip()
    return _FIGURE.fullmatch(text) if len(text) <= _LONGEST else None


def _readings(digits: str) -> dict[str, Decimal]:
    return {
        mark: Decimal("".join(filter(str.isdecimal, found[1])) + "." + (found[2] or "0"))
        for mark, pattern in _READINGS.items()
        if (found := pattern.fullmatch(digits))
    }


class Figures:
    """Only a text such as 1.250 depends on the decimal mark."""

    def __init__(self, separator: str, mark: DecimalMark | None, problems: Problems) -> None:
        # A workbook's numbers reach us with a point, whatever the spreadsheet showed.
        self._mark = mark if separator else "point"
        # Spreadsheets write semicolons where the comma is the decimal mark.
        self._is_continental = separator == ";"
        self._problems = problems

    def amount(self, text: str, currency: Currency, units: Iterable[str] = ()) -> Amount | None:
        """Signed. An "x" is refused, since it may mean either absent or present."""
        if text.removeprefix("-").isdecimal() and len(text) < 10:
            return int(text)
        if is_blank(text) or text.strip().lower() in _ABSENT:
            return None
        parts = _parts(text)
        is_signed_well = parts and parts[1] + parts[4] in ("", "+", "-", "()")
        readings = _readings(parts[2]) if parts and is_signed_well else {}
        if not (parts and readings) or (parts[5] or "$").lower() not in (*"$€£¥", *units):
            raise InputError("bad-amount", f"{shown(text)} is not a number.")
        if parts[3]:
            value = min(readings.values()).scaleb(int(parts[3][1:]), EXACT)
        else:
            value = self._value(readings, text, currency)
        if not currency.places and value != value.to_integral_value():
            raise InputError("bad-amount", f"{shown(text)} is not a whole number.")
        size = currency.amount(value, "A figure", least=0)
        return size if parts[1] + parts[4] in ("", "+") else -size

    def level(self, text: str) -> int | None:
        value = self.amount(text, Currency("", "", ""))
        return None if value is None else limits.whole(int(value), "A level", limits.LEVEL, 0)

    def scores(self, text: str) -> list[int | None]:
        """A pair of scores, such as 45/50."""
        if is_blank(text):
            return []
        if text.count("/") != 1:
            raise InputError("bad-amount", f"{shown(text)} is not two scores, such as 45/50.")
        return [self.level(part) for part in text.split("/")]

    def _value(self, readings: dict[str, Decimal], text: str, currency: Currency) -> Decimal:
        small, large = min(readings.values()), max(readings.values())
        if small == large or self._mark:
            return readings.get(self._mark or "", small)
        if not self._is_continental and readings["point"] == large:
            return large
        if self._is_continental and (readings["comma"] == large or not currency.fits(small)):
            notice = "Figures such as 1.250 or 1,250 were read as thousands, and not as decimals."
            self._problems.notify(notice)
            return large
        message = f"{shown(text)} could be {tidy(small)} or {tidy(large)}."
        raise Ambiguous("ambiguous-number", message, *_DECIMAL_MARKS)


class SessionLabel(NamedTuple):
    #: None for a label such as "Prologue", which goes with the game session above it.
    number: int | None
    title: str = ""
    #: The label itself, where it says more than the number and the title.
    remark: str = ""
    #: Whether it says "Session" or the like.
    is_explicit: bool = False


def session_label(text: str) -> SessionLabel | None:
    """Part "5a" is game session 5, and "2-3" is 3, by the end of which it was all earned."""
    if is_blank(text):
        return None
    text = " ".join(text.split())
    if not (found := _SESSION.fullmatch(text.translate(_DASHES))):
        # It begins as a number does, or as a spreadsheet's error such as #REF! does.
        if re.match(r"[-+]?\d|#[A-Z]", text.translate(_DASHES)):
            message = f"{shown(text)} is not a game session, such as 3 or Session 3."
            raise InputError("bad-session", message)
        return SessionLabel(None, remark=text)
    number = max(int(found["number"].replace(",", "")), int(found["last"] or 0))
    limits.whole(number, "A game session", limits.SESSION, least=0)
    title = text[found.start("title") :] if found["title"] else ""
    title = title[1:-1] if title[:1] + title[-1:] == "()" else title
    remark = text if found["last"] or found["part"] else ""
    return SessionLabel(number, title, remark, bool(found["word"]))


def session_or_none(text: str) -> SessionLabel | None:
    with suppress(InputError):
        return session_label(text)
    return None


def levelled(text: str) -> tuple[str, int | None]:
    """A skill and its level, from "Medical 2", "Medical: 2" or "Medical (level 2)"."""
    found = _LEVELLED.fullmatch(text.strip()) if len(text) <= 2 * limits.NAME_LENGTH else None
    return (found[1], int(found[2])) if found else (text, None)
