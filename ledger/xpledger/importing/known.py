"""Knowing a row again. Each imported entry stores its row's key and value, and nothing else does.

A key is the game session (failing that, the date), the kind, and the row's rank among such rows
of its character: "3a2" is the second award of game session 3.
"""

from string import digits

from msgspec import Struct

from xpledger.domain.entry import Entry, Source
from xpledger.domain.fold import Corrections
from xpledger.errors import InputError
from xpledger.importing.spool import AWARD, PURCHASE
from xpledger.store.store import Store

#: The key of a character's row in a roster.
ROSTER = "c"
NEW = "If the file is right, `xpledger amend` the entry to match. If every row is new, give --new."
VOID = "If a row no longer holds its entry, `xpledger void` that. For a second log, give --new."


class Imported(Struct, gc=False):
    """An imported entry, and its latest version unless that is void or another character's."""

    entry: Entry
    source: Source
    latest: Entry | None

    def agrees_with(self, value: str) -> bool:
        """As it was imported or, since the referee may mend file and ledger alike, as amended."""
        if value == self.source.value:
            return True
        if not (self.latest and self.latest.amends):
            return False
        xp = getattr(self.latest, "xp", getattr(self.latest, "amount", 0))
        bought = getattr(self.latest, "skill", getattr(self.latest, "ability", ""))
        return value in (value_of(xp, bought, n) for n in (0, getattr(self.latest, "level", 0)))

    def __str__(self) -> str:
        return f"entry {self.entry.number}, from {self.source.file}, row {self.source.row}"


Known = dict[str, list[Imported]]


def known_rows(store: Store, stream: str) -> Known:
    """A character's imported entries by key: voided and amended ones too, but no undone ones."""
    events = store.stream(stream)
    corrections = Corrections(events)
    standing = {event.origin: event for event in events if corrections.stands(event)}
    known: Known = {}
    for event in events:
        if event.source and not event.amends and event.batch not in corrections.undone:
            imported = Imported(event, event.source, standing.get(event.number))
            known.setdefault(event.source.key, []).append(imported)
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


def parts(key: str) -> tuple[str, str, int]:
    """A key's game session or date, its kind and its rank."""
    such = key.rstrip(digits)
    return such[:-1], such[-1], int(key[len(such) :])


def value_of(xp: int, skill: str, level: int) -> str:
    return f"{xp} {skill} {level or ''}".strip() if skill else str(xp)


def told(kind: str, value: str) -> str:
    xp, _, bought = value.partition(" ")
    if kind == PURCHASE:
        return f"{bought} for {xp} XP"
    return f"{xp} XP {'awarded' if kind == AWARD else 'spent'}"


def changed(who: str, now: str, then: str, earlier: Imported) -> InputError:
    return InputError(
        "changed-row", f"{who} has {now} here, but this row was imported with {then} ({earlier})."
    )


def repeated(who: str, what: str, earlier: Imported) -> InputError:
    return InputError(
        "repeated-row",
        f"{who} has {what} here, as in an earlier import ({earlier}). "
        "With no game session or date, nothing says whether it is the same row.",
    )
