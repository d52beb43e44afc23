"""The events of a batch while it is being made: numbered, placed and stamped."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from xpledger.domain.aggregate import new_id
from xpledger.domain.entry import E, Entry, with_content
from xpledger.domain.features.corrections import Correction, EntryMoved, EntryRestored, EntryVoided
from xpledger.domain.fold import by_number
from xpledger.domain.place import Place

_SHOWN_FIELDS = ("by", "at", "note", "original_note", "private")


class Draft:
    def __init__(
        self, last: int, session: int, by: str, at: datetime, version_of: Callable[[str], int]
    ) -> None:
        self.id = new_id()
        self.first, self.last = last + 1, last
        self.session, self.by, self.at = session, by, at
        #: By the clock of whoever records it.
        self.today = at.astimezone().date()
        self.pending: list[Entry] = []
        #: The version that each stream touched so far has reached.
        self.versions: dict[str, int] = {}
        self._version_of = version_of

    @property
    def next(self) -> int:
        return self.last + 1

    @property
    def version(self) -> int:
        """`Application.save` takes anything with `id`, `version` and `collect_events`."""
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
            self.pending.append(replace(self.stamp(event, stream, place), **fields))

    def void(self, entry: Entry, **fields: Any) -> None:
        self.add(EntryVoided(**_target_fields(entry)), entry.streams, **fields)

    def restore(self, entry: Entry, **fields: Any) -> None:
        self.add(EntryRestored(**_target_fields(entry)), entry.streams, **fields)

    def amend(self, old: Entry, new: Entry, **fields: Any) -> None:
        """Record `new`, with its own streams and place, as the next version of `old`."""
        blank = {"note": "", "private": "", "follows": 0, "stands_for": 0}
        fields = {**blank, "original_note": old.own_note, **fields}
        self.add(new, new.streams, new.place, amends=old.origin, **fields)
        for stream in old.streams:
            if stream not in new.streams:
                to = next((s for s in new.streams if s not in old.streams), new.originator_id)
                moved = EntryMoved(**_target_fields(old), to=to, copy=True)
                self.pending.append(self.stamp(moved, stream, new.place))

    def amend_automatically(self, old: Entry, new: Entry) -> None:
        """Change only an entry's place or time. It keeps its number, author and notes."""
        look = {field: getattr(old, field) for field in _SHOWN_FIELDS}
        self.amend(old, new, **look, stands_for=old.shown_number, follows=self.first)

    def revise(self, entry: Entry) -> None:
        """Change what a pending entry says."""
        for index in range(
            bisect_left(self.pending, entry.number, key=by_number), len(self.pending)
        ):
            if (event := self.pending[index]).number > entry.number:
                break
            if not event.corrects:
                self.pending[index] = replace(
                    with_content(event, entry), place=entry.place, broke=entry.broke
                )

    def stamp(self, event: E, stream: str, place: Place | None) -> E:
        """The event as the next one of its stream, and as part of entry number `last`."""
        version = (self.versions.get(stream) or self._version_of(stream)) + 1
        self.versions[stream] = version
        return replace(
            event,
            originator_id=stream,
            originator_version=version,
            number=self.last,
            place=place or (self.session, self.last),
            batch=self.id,
            by=self.by,
            at=self.at,
        )


def _target_fields(entry: Entry) -> dict[str, Any]:
    return {"target": entry.origin, "version": entry.number, "known_as": entry.stands_for}
