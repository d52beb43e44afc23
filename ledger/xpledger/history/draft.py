"""The events of a batch while it is being made: numbered, placed and stamped."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from msgspec.structs import replace

from xpledger.domain.aggregate import new_id
from xpledger.domain.events.base import Entry
from xpledger.domain.events.corrections import Correction, EntryMoved, EntryRestored, EntryVoided
from xpledger.domain.place import Place

E = TypeVar("E", bound=Entry)


def own_note(entry: Entry) -> str:
    """What an entry says of itself. An amendment's `note` is only the reason for amending."""
    return entry.original_note if entry.amends else entry.note


class Draft:
    def __init__(
        self, last: int, session: int, by: str, at: datetime, version_of: Callable[[str], int]
    ) -> None:
        self.id = new_id()
        self.first, self.last = last + 1, last
        self.session, self.by, self.at = session, by, at
        self.pending: list[Entry] = []
        #: The version that each stream touched so far has reached.
        self.versions: dict[str, int] = {}
        self._version_of = version_of

    @property
    def next(self) -> int:
        return self.last + 1

    @property
    def version(self) -> int:
        """With `id` and `collect_events`, this is what lets the application save a draft."""
        return self.last

    def collect_events(self) -> list[Entry]:
        events, self.pending = self.pending, []
        return events

    def add(
        self, event: Entry, streams: Sequence[str], place: Place | None = None, **fields: Any
    ) -> None:
        """One entry, as an event on each stream. With no place, it goes at the end of the story."""
        self.last += 1
        for index, stream in enumerate(streams):
            if index and isinstance(event, Correction):
                event = replace(event, copy=True)
            self.stamp(event, stream, place, fields)

    def void(self, entry: Entry, **fields: Any) -> None:
        self.add(EntryVoided(target=entry.origin, version=entry.number), entry.streams, **fields)

    def restore(self, entry: Entry, **fields: Any) -> None:
        self.add(EntryRestored(target=entry.origin, version=entry.number), entry.streams, **fields)

    def amend(self, old: Entry, new: Entry, **fields: Any) -> None:
        """Record `new`, with its own stream and place, as the next version of `old`."""
        fields = {"note": "", "private": "", "original_note": own_note(old), **fields}
        self.add(new, new.streams, new.place, amends=old.origin, **fields)
        if old.originator_id not in new.streams:
            to = new.originator_id
            moved = EntryMoved(target=old.origin, version=old.number, to=to, copy=True)
            self.stamp(moved, old.originator_id, new.place, {})

    def stamp(self, event: E, stream: str, place: Place | None, fields: dict[str, Any]) -> E:
        """Add an event to the entry numbered `last`."""
        version = (self.versions.get(stream) or self._version_of(stream)) + 1
        self.versions[stream] = version
        event = replace(
            event,
            originator_id=stream,
            originator_version=version,
            number=self.last,
            place=place or (self.session, self.last),
            batch=self.id,
            by=self.by,
            at=self.at,
        )
        if fields:
            event = replace(event, **fields)
        self.pending.append(event)
        return event
