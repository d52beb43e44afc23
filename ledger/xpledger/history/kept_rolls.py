"""The rolls on record for an item, standing or not. Only an undo forgets them."""

from collections.abc import Mapping

from xpledger.domain.dice import Question, Roll
from xpledger.domain.entry import Entry, Matter
from xpledger.domain.features.breakdowns import ItemChanged
from xpledger.domain.features.corrections import EntryVoided
from xpledger.domain.features.items import ItemGiven
from xpledger.domain.fold import Corrections, by_number
from xpledger.history.story import Story


class KeptRolls:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._streams: dict[str, dict[Matter | None, list[Entry]]] = {}
        self._found: dict[tuple[str, str], dict[Question, Roll]] = {}

    def __call__(self, stream: str, item: str) -> Mapping[Question, Roll]:
        """A question may have been asked while the item was in other hands, so follow it there."""
        if (stream, item) not in self._found:
            owners, waiting, events = {stream}, [stream], list[Entry]()
            while waiting:
                own = self._about_items(waiting.pop()).get(item, [])
                others = {other for event in own for other in event.streams} - owners
                owners |= others
                events += own
                waiting += others
            rolls = {q: r for e in sorted(events, key=by_number) for q, r in e.rolls.items()}
            self._found.update({(owner, item): rolls for owner in owners})
        return self._found[stream, item]

    def _about_items(self, stream: str) -> dict[Matter | None, list[Entry]]:
        if stream not in self._streams:
            events = self._story.events(stream, ItemChanged, ItemGiven)
            undone = Corrections(events).undone
            events = [event for event in events if event.batch not in undone]
            forgotten = {e.target for e in events if isinstance(e, EntryVoided) and e.forgets}
            by_item = self._streams[stream] = {}
            for event in events:
                if not (event.question and event.origin in forgotten):
                    by_item.setdefault(event.matter, []).append(event)
        return self._streams[stream]
