"""An entry as reports show it."""

from collections.abc import Callable
from datetime import datetime

from msgspec import UNSET, Struct, UnsetType

from xpledger.domain.events.base import Entry, Source, Timed
from xpledger.domain.events.corrections import BatchCorrection
from xpledger.domain.events.equipment import (
    EquipmentBrokeDown,
    EquipmentRepaired,
    PatchHeld,
    Roll,
)
from xpledger.history.trail import EntryStatus
from xpledger.history.view import View
from xpledger.projections.summaries import summary
from xpledger.rules.calendar import Calendar


class Clock(Struct, frozen=True, gc=False):
    minutes: int
    reading: str

    @classmethod
    def at(cls, minutes: int, calendar: Calendar) -> "Clock":
        return cls(minutes, calendar.reading(minutes))


class Row(Struct, frozen=True, gc=False):
    """Where in a spreadsheet an entry came from, and the day of play written there."""

    file: str
    row: int
    played: str | None

    @classmethod
    def of(cls, source: Source | None) -> "Row | None":
        return cls(source.file, source.row, source.played or None) if source else None


class EntryView(Struct, frozen=True, gc=False):
    """For an amendment, `note` is the reason and `amends` the original's number."""

    number: int
    kind: str
    character: str | None
    session: int
    by: str
    recorded_at: datetime
    note: str | None
    summary: str
    status: EntryStatus
    clock: Clock
    working: str | None
    rolls: tuple[Roll, ...]
    amends: int | None
    original_note: str | None
    source: Row | None
    #: Present only when private notes were asked for.
    private_note: str | UnsetType = UNSET


class Narrator:
    """Turns events into views, with the names and the calendar of one viewpoint."""

    def __init__(
        self,
        calendar: Calendar,
        name_of: Callable[[str], str | None],
        clock_of: Callable[[Entry], int],
        private_note: Callable[[str], str | None] | None = None,
    ) -> None:
        self._calendar, self._name_of, self._clock_of = calendar, name_of, clock_of
        self._private_note = private_note
        self._clock = Clock.at(0, calendar)

    @classmethod
    def of(cls, view: View, private: bool = False) -> "Narrator":
        def clock_of(entry: Entry) -> int:
            return entry.clock if isinstance(entry, Timed) else view.story.clock_at(entry.place)

        notes = view.records.private_note if private else None
        return cls(view.campaign.rules.calendar, view.name, clock_of, notes)

    def __call__(self, entry: Entry, status: EntryStatus = "standing") -> EntryView:
        if (minutes := self._clock_of(entry)) != self._clock.minutes:
            self._clock = Clock.at(minutes, self._calendar)
        private = entry.private and self._private_note and self._private_note(entry.private)
        return EntryView(
            entry.number,
            entry.kind,
            None if isinstance(entry, BatchCorrection) else self._name_of(entry.originator_id),
            entry.place[0],
            entry.by,
            entry.at,
            entry.note or None,
            summary(entry, self._calendar),
            status,
            self._clock,
            getattr(entry, "working", None) or None,
            _rolls(entry),
            entry.amends or None,
            entry.original_note or None,
            Row.of(entry.source),
            private or UNSET,
        )


def _rolls(entry: Entry) -> tuple[Roll, ...]:
    if isinstance(entry, EquipmentRepaired):
        return tuple(filter(None, (entry.roll, entry.time_roll)))
    if isinstance(entry, PatchHeld | EquipmentBrokeDown) and entry.check:
        return (entry.check.roll,)
    return ()
