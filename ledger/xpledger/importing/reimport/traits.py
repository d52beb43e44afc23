"""What a changed row is decided from: who a character was, in the midst of their corrections."""

from collections import defaultdict

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Movement
from xpledger.domain.fold import fold, story_of
from xpledger.domain.place import Place
from xpledger.writing.batch import Batch


class Traits:
    """Plain amounts are most of a history and bear on no price, so they are left out of it."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._stored: dict[str, list[Entry]] = {}
        self._pending: dict[str, list[Entry]] = defaultdict(list)
        self._pending_seen = 0
        #: The entries that are not a plain amount, or once were not.
        self._origins: set[int] = set()

    def without(self, entries: list[Entry], stream: str, place: Place) -> Character:
        """As they would stand at a place but for some entries, apart from their balances."""
        if stream not in self._stored:
            self._stored[stream] = self._bearing(self._batch.story.events(stream))
        pending, left_out = self._batch.draft.pending, {entry.origin for entry in entries}
        for event in pending[self._pending_seen :]:
            self._pending[event.originator_id].append(event)
        self._pending_seen = len(pending)
        self._pending[stream] = self._bearing(self._pending[stream])
        story = story_of(self._stored[stream] + self._pending[stream])
        before = (each for each in story if each.origin not in left_out and each.place < place)
        return fold(Character(id=stream), before)

    def _bearing(self, events: list[Entry]) -> list[Entry]:
        self._origins.update(each.origin for each in events if not isinstance(each, Movement))
        return [each for each in events if each.origin in self._origins]
