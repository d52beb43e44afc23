"""From one stream's events to its story, and from a story to an aggregate: the one fold."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry
from xpledger.domain.events.character import CharacterCreated, CharacterRenamed
from xpledger.domain.events.corrections import (
    BatchCorrection,
    BatchUndone,
    EntryCorrection,
    EntryMoved,
    EntryVoided,
)
from xpledger.domain.place import END, Place

A = TypeVar("A", bound=Aggregate)

by_place = attrgetter("place")
by_number = attrgetter("number")
NAMINGS = (CharacterCreated, CharacterRenamed)


def is_correction(event: Entry) -> bool:
    return event.corrects or event.amends > 0


class Corrections:
    """Which entries stand, as the corrections among some events, in recorded order, decide."""

    def __init__(self, events: Iterable[Entry]) -> None:
        self.events = [event for event in events if event.corrects or event.amends]
        self.undone: set[str] = set()
        #: For each original that a correction has reached, the number of its latest version.
        self.latest: dict[int, int] = {}
        self.void: set[int] = set()
        for event in self.events:
            if isinstance(event, BatchUndone):
                self.undone.add(event.target_batch)
            elif isinstance(event, BatchCorrection):
                self.undone.discard(event.target_batch)
        for event in self.events:
            if event.batch not in self.undone:
                self._take(event)

    def _take(self, event: Entry) -> None:
        if event.amends:
            self.latest[event.amends] = event.number
        elif isinstance(event, EntryCorrection):
            moved = isinstance(event, EntryMoved)
            self.latest[event.target] = event.number if moved else event.version
            if isinstance(event, EntryVoided):
                self.void.add(event.target)
            else:
                self.void.discard(event.target)

    def stands(self, event: Entry) -> bool:
        """Whether an event is part of the story. A correction never is."""
        origin = event.amends or event.number
        if origin in self.latest:
            return self.latest[origin] == event.number and origin not in self.void
        return not event.corrects and event.batch not in self.undone


def story_of(events: Sequence[Entry]) -> list[Entry]:
    corrections = Corrections(events)
    return sorted(
        filter(corrections.stands, events) if corrections.events else events, key=by_place
    )


def fold(aggregate: A, story: Iterable[Entry], until: Place = END) -> A:
    for entry in story:
        if entry.place > until:
            break
        entry.apply(aggregate)
        aggregate.place = entry.place
    return aggregate


def refold(aggregate: A, events: Sequence[Entry]) -> A:
    """Fill an empty aggregate from all the events of its stream."""
    fold(aggregate, story_of(events))
    aggregate.version = events[-1].originator_version if events else 0
    if isinstance(aggregate, Character):
        borne = {event.name for event in events if isinstance(event, NAMINGS)}
        aggregate.void_names = tuple(sorted(borne - {aggregate.name, *aggregate.former_names}))
    return aggregate


def catch_up(aggregate: Aggregate, events: Iterable[Entry]) -> bool:
    """Apply the events after a snapshot, if they only carry its story on.

    False means that one of them corrects or backdates, and that the stream must be refolded.
    """
    for event in events:
        if is_correction(event) or event.place < aggregate.place:
            return False
        extend(aggregate, event)
    return True


def extend(aggregate: Aggregate, event: Entry) -> None:
    """Apply an event that comes last in both its stream and its story."""
    event.apply(aggregate)
    aggregate.place, aggregate.version = event.place, event.originator_version
