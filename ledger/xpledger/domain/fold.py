"""From one stream's events to its story, and from a story to an aggregate: the one fold."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.accounts import AccountOpened
from xpledger.domain.features.characters import CharacterCreated, CharacterRenamed
from xpledger.domain.features.corrections import (
    BatchCorrection,
    BatchUndone,
    EntryCorrection,
    EntryMoved,
    EntryVoided,
    Remark,
)
from xpledger.domain.place import END, Place
from xpledger.lazy import lazy

A = TypeVar("A", bound=Aggregate)

by_place = attrgetter("place")
by_number = attrgetter("number")
BEGINNINGS = (CharacterCreated, AccountOpened)
NAMINGS = (*BEGINNINGS, CharacterRenamed)


def is_correction(event: Entry) -> bool:
    return event.corrects or event.amends > 0


def subject_of(event: Entry) -> int:
    """The original entry that an event is a version of, or is about."""
    return event.target if isinstance(event, EntryCorrection | Remark) else event.origin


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

    def is_undone(self, event: Entry) -> bool:
        return event.batch in self.undone

    def about(self, subject: int | str) -> list[Entry]:
        """The corrections of one original entry, or of one batch."""
        return self._by_subject.get(subject, [])

    @lazy
    def _by_subject(self) -> dict[int | str, list[Entry]]:
        """Grouped once, because a report may ask about every entry."""
        grouped: dict[int | str, list[Entry]] = {}
        for event in self.events:
            key = event.target_batch if isinstance(event, BatchCorrection) else subject_of(event)
            # A remark's amendment is a version of the remark, not of the entry that it is about.
            grouped.setdefault(event.amends or key, []).append(event)
        return grouped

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


def recorded_by(events: list[Entry], recorded: int) -> list[Entry]:
    """The events of a stream that had been recorded once a certain entry was."""
    return events[: bisect_right(events, recorded, key=by_number)]


def fold(aggregate: A, story: Iterable[Entry], until: Place = END) -> A:
    for entry in story:
        if entry.place > until:
            break
        entry.apply(aggregate)
        aggregate.place = entry.place
    return aggregate


def measure(entry: Entry, character: Character) -> dict[str, Balance]:
    """Apply an entry to all but the balances, and give what it does to each that it touches."""
    totals, character.balances = character.balances, {}
    entry.apply(character)
    changes, character.balances = character.balances, totals
    return changes


def apply_and_measure(entry: Entry, character: Character) -> dict[str, Balance]:
    changes, totals = measure(entry, character), character.balances
    for currency, change in changes.items():
        (totals.get(currency) or character.account(currency)).add(change)
    return changes


def effects_of(entry: Entry) -> dict[str, Balance]:
    """What an entry that does not stand would do, to an empty sheet."""
    return measure(entry, Character(id=entry.originator_id))


def refold(aggregate: A, events: Sequence[Entry]) -> A:
    """Fill an empty aggregate from all the events of its stream."""
    fold(aggregate, story_of(events))
    aggregate.version = events[-1].originator_version if events else 0
    if isinstance(aggregate, Character):
        borne = set(names_borne(events))
        aggregate.void_names = tuple(sorted(borne - {aggregate.name, *aggregate.former_names}))
    return aggregate


def names_borne(events: Iterable[Entry]) -> list[str]:
    return [e.name for e in events if isinstance(e, NAMINGS)]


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
