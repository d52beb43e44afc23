"""An entry's trail: its original, its amendments, and all that was recorded about them."""

from typing import Literal

from xpledger import limits
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import EntryMoved
from xpledger.domain.fold import Corrections, by_number, recorded_by
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.lazy import lazy
from xpledger.suggestions import suggest

EntryStatus = Literal["standing", "void", "amended"]


def entry_numbered(story: Story, number: int) -> Entry:
    if not (type(number) is int and 1 <= number <= story.recorded):
        limits.whole(number, "An entry's number", limits.ENTRY)
        raise InputError(
            "unknown-entry",
            f"There is no entry {number}: the last is {story.recorded}.",
            suggest("To see the numbers", "log", all=True),
        )
    return next(event for event in story.records.recorded(number, number) if not event.is_copy)


class Trail:
    def __init__(self, story: Story, entry: Entry) -> None:
        self._story = story
        is_original = not (entry.amends or (entry.is_copy and not entry.corrects))
        original = entry if is_original else entry_numbered(story, entry.origin)
        self.origin = original.number
        self.streams = [original.originator_id]
        self._own = [original]
        # The list grows as the loop finds that the entry was moved to another character.
        for stream in self.streams:
            for event in story.corrections(stream).about(self.origin):
                if not isinstance(event, EntryMoved):
                    self._own.append(event)
                elif event.to not in self.streams:
                    self.streams.append(event.to)
        events = self._with_undos(self._own)
        self._corrections = Corrections(events)
        self.versions = [original, *(event for event in events if event.amends)]

    @lazy
    def latest(self) -> Entry:
        return self._latest_by(self._corrections)

    def latest_before(self, number: int) -> Entry:
        """The version that was the latest just before entry `number` was recorded."""
        return self._latest_by(Corrections(recorded_by(self._corrections.events, number - 1)))

    def _latest_by(self, corrections: Corrections) -> Entry:
        number = corrections.latest.get(self.origin, self.origin)
        return next(version for version in self.versions if version.number == number)

    @lazy
    def versions_with_private_notes(self) -> list[Entry]:
        """For each private note, the first version that has it and was not undone."""
        versions = (e for e in self.versions if e.private and not (e.amends and self.is_undone(e)))
        first: dict[str, Entry] = {}
        for version in versions:
            first.setdefault(version.private, version)
        return list(first.values())

    @property
    def stands(self) -> bool:
        return self._corrections.stands(self.latest)

    def is_undone(self, event: Entry) -> bool:
        return event.batch in self._corrections.undone

    def status(self, event: Entry) -> EntryStatus:
        if event.corrects:
            return "void" if self.is_undone(event) else "standing"
        if not self.stands:
            return "void"
        if event.number == self.latest.number:
            return "standing"
        return "void" if event.amends and self.is_undone(event) else "amended"

    def events(self) -> list[Entry]:
        """Its versions, voids, restores, rulings and disputes, with each undo or redo of those."""
        remarks = (e for s in self.streams for e in self._story.remarks(s).get(self.origin, ()))
        return self._with_undos([*self._own, *filter(self._is_latest, remarks)])

    def _is_latest(self, remark: Entry) -> bool:
        """Moving a remark to another game session makes a version of it. Only the last counts."""
        latest = self._story.corrections(remark.originator_id).latest
        return latest.get(remark.origin, remark.origin) == remark.number

    def _with_undos(self, events: list[Entry]) -> list[Entry]:
        found = {event.number: event for event in sorted(events, key=_copies_first)}
        for batch, stream in {event.batch: event.originator_id for event in events}.items():
            for undo in self._story.corrections(stream).about(batch):
                found[undo.number] = undo
        return sorted(found.values(), key=by_number)


def trail_of(story: Story, entry: Entry) -> Trail:
    """Kept with the story, because a report may ask about each of a thousand versions."""
    if entry.origin not in story.trails:
        story.trails[entry.origin] = Trail(story, entry)
    trail: Trail = story.trails[entry.origin]
    return trail


def status_of(story: Story, event: Entry) -> EntryStatus:
    if story.is_recent_and_uncorrected(event):
        return "standing"
    corrections = story.corrections(event.originator_id)
    if event.amends or event.number in corrections.latest:
        return trail_of(story, event).status(event)
    return "void" if event.batch in corrections.undone else "standing"


def _copies_first(event: Entry) -> bool:
    return not event.is_copy
