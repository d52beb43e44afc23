"""The aggregates that one command has loaded: as it found them, and as they are now."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.store.store import Store


class Aggregates:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.campaign_before = store.campaign()
        self.campaign = replace(self.campaign_before)
        self.before: dict[str, Aggregate] = {self.campaign.id: self.campaign_before}
        #: The streams that were changed out of order, and so folded again from their start.
        self.refolded: set[str] = set()
        self._characters: dict[str, Character] = {}

    def character(self, stream: str) -> Character:
        if stream not in self._characters:
            self._characters[stream] = character = self._store.character(stream)
            self.before.setdefault(stream, character.copy())
        return self._characters[stream]

    def aggregate(self, stream: str) -> Aggregate:
        return self.campaign if stream == self.campaign.id else self.character(stream)

    def version_before(self, stream: str) -> int:
        return (self.before.get(stream) or self.character(stream)).version

    def forget(self, streams: set[str]) -> None:
        """Their saved events have changed them out of order, so they must be loaded again."""
        self.refolded |= streams
        for stream in streams:
            self._characters.pop(stream, None)
        if self.campaign.id in streams:
            self.campaign = self._store.campaign()

    def update_caches(self, streams: Iterable[str]) -> None:
        for stream in streams:
            before, after = self.before[stream], self.aggregate(stream)
            self._store.update_caches(before, after, refolded=stream in self.refolded)
