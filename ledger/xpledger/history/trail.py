"""An entry and its amendments are one thing. Its trail is all that was recorded about it."""

from typing import Literal

from xpledger import limits
from xpledger.domain.events.base import Entry
from xpledger.domain.events.corrections import BatchCorrection, EntryCorrection, EntryMoved, Remark
from xpledger.domain.story import Corrections, by_number
from xpledger.errors import InputError
from xpledger.history.story import Story

Status = Literal["standing", "void", "amended"]


def entry_numbered(story: Story, number: int) -> Entry:
    if not (type(number) is int and 1 <= number <= story.recorded):
        limits.whole(number, "An entry's number", limits.ENTRY)
        raise InputError(
            "unknown-entry",
            f"There is no entry {number}: the last is {story.recorded}.",
            "See the numbers with: xpledger log --all",
        )
    return next(event for event in story.records.recorded(number, number) if not event.is_copy)


class Trail:
    def __init__(self, story: Story, entry: Entry) -> None:
        self._story = story
        original = entry_numbered(story, entry.amends) if entry.amends else entry
        self.origin = original.number
        self.streams = [original.originator_id]
        events: dict[int, Entry] = {}
        # The list grows as the loop finds that the entry was moved to another character.
        for stream in self.streams:
            for event in story.corrections(stream).events:
                if isinstance(event, EntryMoved):
                    if event.target == self.origin and event.to not in self.streams:
                        self.streams.append(event.to)
                elif isinstance(event, BatchCorrection) or subject_of(event) == self.origin:
                    events[event.number] = event
        self._events = sorted(events.values(), key=by_number)
        self._corrections = Corrections(self._events)
        self.versions = [original, *(event for event in self._events if event.amends)]

    @property
    def latest(self) -> Entry:
        number = self._corrections.latest.get(self.origin, self.origin)
        return next(version for version in self.versions if version.number == number)

    @property
    def stands(self) -> bool:
        return self._corrections.stands(self.latest)

    def status(self, event: Entry) -> Status:
        if event.corrects:
            return "void" if event.batch in self._corrections.undone else "standing"
        if not self.stands:
            return "void"
        if event.number == self.latest.number:
            return "standing"
        return "void" if event.amends and event.batch in self._corrections.undone else "amended"

    def events(self, remarks: list[Entry] | None = None) -> list[Entry]:
        """Its versions, voids, restores, rulings and disputes, with each undo or redo of those."""
        if remarks is None:
            remarks = [e for stream in self.streams for e in self._story.events(stream, Remark)]
        own = [
            self.versions[0],
            *(event for event in self._events if not isinstance(event, BatchCorrection)),
            *(e for e in remarks if isinstance(e, Remark) and e.target == self.origin),
        ]
        batches = {event.batch for event in own}
        undos = (
            e for e in self._events if isinstance(e, BatchCorrection) and e.target_batch in batches
        )
        return sorted([*own, *undos], key=by_number)


def subject_of(event: Entry) -> int:
    """The original entry that an event is a version of, or is about."""
    return event.target if isinstance(event, EntryCorrection | Remark) else event.origin


def status_of(story: Story, event: Entry) -> Status:
    corrections = story.corrections(event.originator_id)
    if event.amends or event.number in corrections.latest:
        return Trail(story, event).status(event)
    return "void" if event.batch in corrections.undone else "standing"
