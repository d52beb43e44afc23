"""The rolls on record for a repair and its patch. A void keeps them, and an undo forgets them."""

from collections.abc import Iterator, Mapping

from xpledger.domain.dice import DerivationKey, Roll
from xpledger.domain.entry import CourseOrItemId, Entry
from xpledger.domain.features.breakdowns import ItemChanged
from xpledger.domain.features.corrections import EntryVoided
from xpledger.domain.features.items import ItemGiven
from xpledger.domain.fold import Corrections, by_number
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, trail_of


class KeptRolls:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._by_repair: dict[int, dict[DerivationKey, Roll]] = {}
        self._by_item: dict[tuple[str, CourseOrItemId | None], dict[int, list[Entry]]] = {}
        self._streams: dict[str, _ItemHistory] = {}

    def __call__(self, repair: int) -> Mapping[DerivationKey, Roll]:
        """An amendment may have changed the item or its owner, so every version is followed."""
        story = self._story
        if repair not in self._by_repair and 0 < repair <= story.recorded:
            versions = trail_of(story, entry_numbered(story, repair)).versions
            homes = {(version.originator_id, version.course_or_item_id) for version in versions}
            events = (e for home in homes for e in self._rolled_for(*home).get(repair, ()))
            self._by_repair[repair] = {
                key: roll
                for event in sorted(events, key=by_number)
                for key, roll in event.rolls.items()
            }
        return self._by_repair.get(repair, {})

    def _rolled_for(self, stream: str, item: CourseOrItemId | None) -> dict[int, list[Entry]]:
        """The events with rolls for an item, by repair, on the streams of all its owners."""
        if (stream, item) not in self._by_item:
            found: dict[int, list[Entry]] = {}
            self._by_item[stream, item], waiting = found, [stream]
            while waiting:
                belongings = self._item_history(waiting.pop())
                for event in belongings.remembered(item):
                    found.setdefault(next(iter(event.rolls))[1], []).append(event)
                for other in belongings.partners(item):
                    if (other, item) not in self._by_item:
                        self._by_item[other, item] = found
                        waiting.append(other)
        return self._by_item[stream, item]

    def _item_history(self, stream: str) -> "_ItemHistory":
        if stream not in self._streams:
            self._streams[stream] = _ItemHistory(self._story.events(stream, ItemChanged, ItemGiven))
        return self._streams[stream]


class _ItemHistory:
    """All that was ever recorded about one character's items."""

    def __init__(self, events: list[Entry]) -> None:
        self._corrections = Corrections(events)
        self._undone = self._corrections.undone
        voids = (e for e in events if isinstance(e, EntryVoided) and e.batch not in self._undone)
        self._forgotten = {void.target for void in voids if void.forgets}
        self._by_item: dict[CourseOrItemId | None, list[Entry]] = {}
        for event in events:
            self._by_item.setdefault(event.course_or_item_id, []).append(event)

    def remembered(self, item: CourseOrItemId | None) -> Iterator[Entry]:
        """The events whose rolls are kept. Renumbering a void entry does not revive its rolls."""
        for event in self._by_item.get(item, ()):
            undone = event.batch in self._undone or event.origin in self._forgotten
            if event.rolls and (
                self._corrections.stands(event) or not (undone or event.stands_for)
            ):
                yield event

    def partners(self, item: CourseOrItemId | None) -> set[str]:
        """Everyone who has owned the item. Undone hand-overs count, as they can be restored."""
        return {stream for event in self._by_item.get(item, ()) for stream in event.streams}
