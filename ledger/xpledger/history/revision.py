"""The story before a correction and after it, and what a walk between the two has found."""

from collections.abc import Collection
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import DUE
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry, with_content
from xpledger.domain.features.balances import Spending
from xpledger.domain.fold import story_of
from xpledger.domain.kinds import KINDS
from xpledger.domain.place import Place
from xpledger.history.intent import derivation_key_of, rulings_in
from xpledger.history.remedies import Failing, Remedies
from xpledger.history.story import Story
from xpledger.history.story_cursor import StoryCursor


class Consequences(Struct):
    dice: Dice
    #: Each entry that must change, with what it becomes.
    amendments: list[tuple[Entry, Entry]] = []
    #: The derived entries that appear, with their streams and places, and those that go.
    derived_added: list[Entry] = []
    derived_removed: list[Entry] = []
    #: The typed entries that a cascade voids, with the faults for which it does.
    cascaded: list[Failing] = []
    #: Each entry that stays, with the faults that it did not have before.
    failing: list[Failing] = []

    def can_be_recorded(self, remedies: Remedies) -> bool:
        return all(remedies.ruling and faults[0].code != "orphaned" for _, faults in self.failing)


class StreamChange:
    """One stream on both sides of a correction."""

    def __init__(self, before: Story, stream: str, pending: list[Entry]) -> None:
        events = before.events(stream)
        old = story_of(events)
        self.story = story_of(events + pending) if pending else old
        self.old = {entry.origin: entry for entry in old}
        self.was = StoryCursor(partial(before.records.empty, stream), old)
        self.ruled = rulings_in(self.story)
        #: The entries that leave the story or enter it. A new note or number makes no difference.
        self.difference: list[Entry] = []
        new = {entry.origin: entry for entry in self.story} if pending else self.old
        for origin in self.old.keys() | new.keys() if pending else ():
            versions = (self.old.get(origin), new.get(origin))
            if not _is_unchanged(*versions, before.recorded):
                self.difference += filter(None, versions)
        # A derived entry that loses its ruling no longer counts as typed, so it is derived again.
        unruled = (new.get(origin) for origin in rulings_in(old).keys() - self.ruled.keys())
        self.difference += (
            entry for entry in unruled if entry and derivation_key_of(before, entry)
        )
        self.changed = {entry.origin for entry in self.difference}
        #: The purchases that plain spending is being turned into.
        self.converted: set[int] = set()
        if any(isinstance(self.old.get(entry.amends), Spending) for entry in pending):
            self.converted = {entry.origin for entry in pending if not entry.stands_for}


class Revision:
    """The story before and after a correction.

    `subjects` are the entries that the referee is correcting, which a cascade never voids. Those
    of them that are `amended` are always priced again.
    """

    def __init__(
        self, before: Story, after: Story, subjects: Collection[int], amended: Collection[int]
    ) -> None:
        self.before, self.after, self.subjects, self.amended = before, after, subjects, amended
        self._streams: dict[str, StreamChange] = {}
        self.difference = [e for stream in after.pending for e in self.stream(stream).difference]
        #: The characters' entries that only move to a game session of another number.
        self.renumbered = [
            event
            for stream, events in after.pending.items()
            for event in events
            if event.amends and event.stands_for and stream != before.records.campaign_id
        ]

    def stream(self, stream: str) -> StreamChange:
        if stream not in self._streams:
            pending = self.after.pending.get(stream, [])
            self._streams[stream] = StreamChange(self.before, stream, pending)
        return self._streams[stream]


def says_the_same(one: Entry, other: Entry) -> bool:
    """Apart from who recorded them, when, where and with what notes."""
    return replace(with_content(other, one), named=other.named) == other


def _is_unchanged(old: Entry | None, new: Entry | None, recorded: int) -> bool:
    if old is new or not (old and new):
        return old is new
    renumbered = new.stands_for and new.number > recorded
    return (
        bool(old.place == new.place or renumbered)
        and says_the_same(old, new)
        and old.named == new.named
    )


def waiting_since(story: Story, place: Place) -> set[str]:
    """The characters with a course or an item that time may act on after a place."""
    kinds = [
        name
        for name, kind in KINDS.items()
        if kind.event.course_or_item_id is not Entry.course_or_item_id
    ]
    later = story.records.streams_since(place, kinds)
    return {*later, *story.records.with_fact(DUE, story.timeline.clock + 1)}
