"""Every entry in the order of recording, as the eventsourcing library's followers read it."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any
from uuid import UUID

from eventsourcing.persistence import (
    AggregateRecorder,
    ApplicationRecorder,
    Notification,
    StoredEvent,
    Subscription,
)

from xpledger.store.backends.base import Database
from xpledger.store.indexes import Indexes

#: A notification's id is its entry's number times this, plus its rank among that entry's events.
IDS_PER_ENTRY = 1_000_000
_LAST = 2**62
_POLL = 0.1


class CampaignRecorder(ApplicationRecorder):
    """Entries are numbered under the write lock, so they need no second sequence.

    The ids are thus the same in every copy of a campaign, and the events can be stored stream by
    stream, which is how they are mostly read. Seals are no entries, and are left out.
    """

    def __init__(self, db: Database, table: str) -> None:
        self._db, self._indexes = db, Indexes(db)
        self._streams: AggregateRecorder = db.recorder(table)

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        self._streams.insert_events(stored_events, **kwargs)

    def select_events(self, originator_id: UUID | str, **bounds: Any) -> Sequence[StoredEvent]:
        return self._streams.select_events(originator_id, **bounds)

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Sequence[Notification]:
        first = (start or 0) + (not inclusive_of_start)
        last = _LAST if stop is None else stop
        with self._db.atomic():
            wanted = (
                each
                for each in self._of_entries(first // IDS_PER_ENTRY, last // IDS_PER_ENTRY)
                if first <= each.id <= last and _is_among(each.topic, topics)
            )
            return list(islice(wanted, limit))

    def max_notification_id(self) -> int | None:
        with self._db.atomic():
            ((last,),) = self._db.rows("SELECT max(number) FROM entries")
            return max(each.id for each in self._of_entries(last, last)) if last else None

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> "Polling":
        return Polling(self, gt, topics)

    def _of_entries(self, first: int, last: int) -> Iterator[Notification]:
        pages = self._indexes.pages(("number", "stream", "version"), (first, last), {})
        for number, rows in groupby(chain.from_iterable(pages), itemgetter(2)):
            for rank, (topic, state, _, stream, version) in enumerate(rows):
                yield Notification(stream, version, topic, state, number * IDS_PER_ENTRY + rank)


def _is_among(topic: str, topics: Sequence[str]) -> bool:
    """The name of a kind stands for every version of its topic."""
    return not topics or topic in topics or topic.rpartition(".")[0] in topics


class Polling(Subscription[ApplicationRecorder]):
    """The writer may be another process, and SQLite has no way to call a reader."""

    def __init__(
        self, recorder: ApplicationRecorder, gt: int | None, topics: Sequence[str]
    ) -> None:
        super().__init__(recorder, gt, topics)
        self._fetched: deque[Notification] = deque()

    def __next__(self) -> Notification:
        while not self._has_been_stopped:
            if self._fetched:
                return self._fetched.popleft()
            newest = self._recorder.max_notification_id()
            self._fetched += self._recorder.select_notifications(
                self._last_notification_id, 500, newest, self._topics, inclusive_of_start=False
            )
            if self._fetched:
                self._last_notification_id = self._fetched[-1].id
            else:
                # Entries of other topics are passed over once, and not at every look.
                self._last_notification_id = max(newest or 0, self._last_notification_id or 0)
                time.sleep(_POLL)
        raise StopIteration
