"""The eventsourcing application: aggregates come from its repository and go through `save`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeVar

from eventsourcing.application import AggregateNotFoundError, Application
from eventsourcing.persistence import ApplicationRecorder, EventStore, Mapper, Recording
from eventsourcing.utils import Environment, EnvType

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import catch_up, refold
from xpledger.errors import StoreError
from xpledger.store.backends.base import Database
from xpledger.store.chain import Link, event_digest
from xpledger.store.indexes import Indexes, among
from xpledger.store.mapper import ClosedMapper, Snapshot, decode, rows_of, topics_of
from xpledger.store.notifications import CampaignRecorder

A = TypeVar("A", Character, Campaign)

EVENTS, SNAPSHOTS = "stored_events", "stored_snapshots"

_in_chain = attrgetter("number", "originator_id")


class ChainedEvents(EventStore[str]):
    """Entries that are saved with a `link` are hashed into it, as the very bytes stored."""

    def __init__(self, mapper: Mapper[str], recorder: ApplicationRecorder, db: Database) -> None:
        super().__init__(mapper, recorder)
        self._db = db

    def put(self, domain_events: Sequence[Any], **kwargs: Any) -> list[Recording[str]]:
        link: Link | None = kwargs.get("link")
        if not link:
            return super().put(domain_events)
        has_copies = len(domain_events) > domain_events[-1].number - domain_events[0].number + 1
        rows = rows_of(sorted(domain_events, key=_in_chain) if has_copies else domain_events)
        link.add(b"".join([event_digest(stream, topic, state) for stream, _, topic, state in rows]))
        self._db.append(rows)
        return []


class CampaignApplication(Application[str]):
    #: A snapshot is taken after this many events of a stream, and after any correction.
    snapshot_interval = 20
    log_section_size = 1000

    def __init__(self, db: Database) -> None:
        self.db = db
        self.indexes = Indexes(db)
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Never the process's environment, which could swap the database or the encoding."""
        return Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_mapper(self) -> ClosedMapper:
        return ClosedMapper()

    def construct_recorder(self) -> ApplicationRecorder:
        return CampaignRecorder(self.db, EVENTS)

    def construct_event_store(self) -> EventStore[str]:
        return ChainedEvents(self.mapper, self.recorder, self.db)

    def construct_snapshot_store(self) -> EventStore[str]:
        self._snapshots = EventStore(self.mapper, self.db.recorder(SNAPSHOTS))
        return self._snapshots

    def stream(self, stream: str, kinds: Sequence[str] = ()) -> list[Entry]:
        """One SELECT, and not `events.get`: that would make a StoredEvent of every row first."""
        topics = topics_of(kinds)
        sql = (
            f"SELECT topic, state FROM {EVENTS} WHERE originator_id = ? {among('topic', topics)} "
            "ORDER BY originator_version"
        )
        return decode(self.db.rows(sql, stream, *topics))

    def load(self, cls: type[A], stream: str) -> A:
        """A snapshot that is stale or unreadable makes this slow, and never wrong."""

        def project(_: A | None, stored: Iterable[Any]) -> A | None:
            events = list(stored)
            snapshot = events.pop(0) if events and isinstance(events[0], Snapshot) else None
            aggregate = snapshot.state if snapshot else cls(id=stream)
            return aggregate if isinstance(aggregate, cls) and catch_up(aggregate, events) else None

        with self.db.atomic():
            with suppress(AggregateNotFoundError, StoreError):
                return self.repository.get(stream, projector_func=project)
            return refold(cls(id=stream), self.stream(stream))

    def update_caches(self, before: Aggregate, after: Aggregate, *, refolded: bool) -> None:
        interval = self.snapshot_interval
        if refolded or before.version // interval != after.version // interval:
            assert isinstance(after, Character | Campaign)
            self.db.rows(f"DELETE FROM {SNAPSHOTS} WHERE originator_id = ?", after.id)
            self._snapshots.put([Snapshot(after.id, after.version, after)])
        if isinstance(before, Character) and isinstance(after, Character):
            self.indexes.update(before, after)

    def close(self) -> None:
        super().close()
        self.db.close()
