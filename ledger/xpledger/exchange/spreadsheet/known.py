"""Knowing a row again. Each imported entry stores its row's key and value, and nothing else does.

A key is the game session (failing that, the date), the kind, and the row's rank among such rows
of its character: "3a2" is the second award of game session 3.
"""

from xpledger.domain.events.base import Entry, Source
from xpledger.domain.story import Corrections
from xpledger.errors import InputError
from xpledger.exchange.spreadsheet.spool import AWARD, PURCHASE
from xpledger.store.store import Store

#: The key of a character's row in a roster.
ROSTER = "c"
NEW = "Put an entry right with `xpledger amend`, or give --new if every row is new."

Known = dict[str, list[tuple[Entry, Source]]]


def known_rows(store: Store, stream: str) -> Known:
    """A character's imported entries by key: voided and amended ones too, but no undone ones."""
    events = store.stream(stream)
    undone = Corrections(events).undone
    known: Known = {}
    for event in events:
        if event.source and not event.amends and event.batch not in undone:
            known.setdefault(event.source.key, []).append((event, event.source))
    return known


class Keys:
    """Gives the key of each movement, provided that they come in order."""

    def __init__(self, by_session: bool) -> None:
        self._by_session = by_session
        self._when = ""
        self._ranks: dict[str, int] = {}
        self._undated: dict[str, int] = {}

    def next(self, who: str, session: int, day: str, kind: str) -> str:
        when = str(session) if self._by_session else day
        if when and when != self._when:
            self._when, self._ranks = when, {}
        ranks, such = self._ranks if when else self._undated, kind + who
        rank = ranks[such] = ranks.get(such, 0) + 1
        return f"{when}{kind}{rank}"


def value_of(xp: int, skill: str, level: int) -> str:
    return f"{xp} {skill} {level or ''}".strip() if skill else str(xp)


def told(kind: str, value: str) -> str:
    xp, _, bought = value.partition(" ")
    if kind == PURCHASE:
        return f"{bought} for {xp} XP"
    return f"{xp} XP {'awarded' if kind == AWARD else 'spent'}"


def changed(who: str, now: str, then: str, entry: Entry, source: Source) -> InputError:
    return InputError(
        "changed-row",
        f"{who} has {now} here, but this row was imported with {then} ({_origin(entry, source)}).",
    )


def repeated(who: str, what: str, entry: Entry, source: Source) -> InputError:
    return InputError(
        "repeated-row",
        f"{who} has {what} here, as in an earlier import ({_origin(entry, source)}). "
        "With no game session or date, nothing says whether it is the same row.",
    )


def _origin(entry: Entry, source: Source) -> str:
    return f"entry {entry.number}, from {source.file}, row {source.row}"
