"""The eventsourcing application: making and opening a campaign, and keeping up its caches."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, Self

from eventsourcing.application import Application, project_aggregate
from eventsourcing.persistence import ApplicationRecorder, EventStore, Mapper, Recording
from eventsourcing.utils import Environment, EnvType

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import refold
from xpledger.domain.seal import SEALS, Seal
from xpledger.errors import StoreError
from xpledger.store.backends.base import FORMAT, Database, Location, damaged, no_campaign
from xpledger.store.backends.choice import database_class
from xpledger.store.indexes import Indexes
from xpledger.store.mapper import ClosedMapper, Snapshot, rows_of
from xpledger.store.notifications import CampaignRecorder
from xpledger.store.repository import CampaignRepository, Snapshots
from xpledger.suggestions import suggest

EVENTS, SNAPSHOTS = "stored_events", "stored_snapshots"
_STREAMS = f"""
    WITH RECURSIVE streams(id) AS (
        SELECT min(originator_id) FROM {EVENTS}
        UNION ALL
        SELECT (SELECT min(originator_id) FROM {EVENTS} WHERE originator_id > id)
        FROM streams WHERE id IS NOT NULL
    )
    SELECT id FROM streams WHERE id IS NOT NULL
"""
_REPLIES = """
    CREATE TABLE replies (author text NOT NULL, write_key text NOT NULL, request text NOT NULL,
        outcome {blob} NOT NULL, PRIMARY KEY (author, write_key))
"""

_in_chain = attrgetter("number", "originator_id")


class ChainedEvents(EventStore[str]):
    """Entries that are saved with a `link` are hashed into it, as the very bytes stored."""

    def __init__(self, mapper: Mapper[str], recorder: ApplicationRecorder, db: Database) -> None:
        super().__init__(mapper, recorder)
        self._db = db

    def put(self, domain_events: Sequence[Any], **kwargs: Any) -> list[Recording[str]]:
        from xpledger.store.chain import Link, event_digest

        link: Link | None = kwargs.get("link")
        if not link:
            if not all(isinstance(event, Seal) for event in domain_events):
                raise StoreError("unsealed", "Only a command of `Ledger` can record an entry.")
            return super().put(domain_events)
        has_copies = len(domain_events) > domain_events[-1].number - domain_events[0].number + 1
        rows = rows_of(sorted(domain_events, key=_in_chain) if has_copies else domain_events)
        link.add(b"".join([event_digest(stream, topic, state) for stream, _, topic, state in rows]))
        self._db.append(rows)
        return []


class CampaignApplication(Application[str]):
    """One campaign. `XPLEDGER_CAMPAIGN` says where it is, in `env` or else in the environment."""

    name = "xpledger"
    #: A snapshot is taken after this many events of a stream, and after any correction.
    snapshot_interval = 20
    snapshot_class = Snapshot
    log_section_size = 1000
    repository: CampaignRepository
    snapshots: Snapshots

    def __init__(self, env: EnvType | None = None, *, db: Database | None = None) -> None:
        if db is None:
            location = {**os.environ, **(env or {})}.get("XPLEDGER_CAMPAIGN")
            if not location:
                raise no_campaign("XPLEDGER_CAMPAIGN names no campaign.")
            db = database_class(location).open(location)
        self.db, self.indexes = db, Indexes(db)
        super().__init__()

    @classmethod
    def open(cls, location: Location) -> Self:
        return cls(db=database_class(location).open(location))

    @classmethod
    @contextmanager
    def create(
        cls, location: Location, campaign_id: str, *, private: bool = False, replacing: bool = False
    ) -> Iterator[Self]:
        """A store with no entries, in a write transaction. It is kept if the block succeeds."""
        with database_class(location).create(location, private=private, replacing=replacing) as db:
            db.campaign_id = campaign_id
            db.create_event_tables(EVENTS, SNAPSHOTS)
            db.rows("CREATE TABLE campaign (format integer NOT NULL, id text NOT NULL)")
            db.rows("INSERT INTO campaign VALUES (?, ?)", FORMAT, campaign_id)
            db.rows(
                "CREATE TABLE private_notes "
                "(digest text PRIMARY KEY, salt text NOT NULL, note text NOT NULL)"
            )
            store = cls(db=db)
            db.rows(_REPLIES.format(blob=db.blob))
            store.indexes.create()
            yield store

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """None of the library's own variables is read: one could swap the encoding."""
        return Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_mapper(self) -> ClosedMapper:
        return ClosedMapper()

    def construct_recorder(self) -> ApplicationRecorder:
        return CampaignRecorder(self.db, EVENTS)

    def construct_event_store(self) -> EventStore[str]:
        return ChainedEvents(self.mapper, self.recorder, self.db)

    def construct_snapshot_store(self) -> Snapshots:
        return Snapshots(self.mapper, self.db.recorder(SNAPSHOTS))

    def construct_repository(self) -> CampaignRepository:
        return CampaignRepository(self.db, self.events, self.snapshots)

    def close(self) -> None:
        super().close()
        self.db.close()

    @property
    def campaign_id(self) -> str:
        with self.db.atomic():
            return self.db.campaign_id

    @property
    def format(self) -> int:
        """Asked afresh each time, because another program may upgrade an open campaign."""
        with self.db.atomic():
            return self.db.format

    def stream(self, stream: str, kinds: Sequence[str] = ()) -> list[Entry]:
        return self.repository.stream(stream, kinds)

    def empty(self, stream: str) -> Campaign | Character:
        return Campaign(id=stream) if stream == self.campaign_id else Character(id=stream)

    def streams(self) -> list[str]:
        """Every stream of entries, found in the events themselves."""
        streams = [row[0] for row in self.db.rows(_STREAMS) if row[0] != SEALS]
        if not all(isinstance(stream, str) for stream in streams):
            raise damaged("an event was inserted whose stream has no proper id")
        return sorted(streams)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction. A campaign of an older format is upgraded within it."""
        with self.db.atomic(write=True):
            if self.format < FORMAT:
                self._upgrade()
            yield

    def take_snapshot(
        self, aggregate_id: str, version: int | None = None, projector_func: Any = project_aggregate
    ) -> None:
        """It replaces the stream's last snapshot, and is a write like any other."""
        with self.writing():
            self._drop_snapshot(aggregate_id)
            super().take_snapshot(aggregate_id, version, projector_func)

    def update_caches(self, before: Aggregate, after: Aggregate, *, refolded: bool) -> None:
        interval = self.snapshot_interval
        if refolded or before.version // interval != after.version // interval:
            self._drop_snapshot(after.id)
            self.snapshots.put([Snapshot.take(after)])
        if isinstance(before, Character) and isinstance(after, Character):
            self.indexes.update(before, after)

    def rebuild(self, advance: Callable[[int], None]) -> None:
        """Make every cache again, from the events alone. That upgrades an older format too."""
        with self.db.keeping_rights(
            StoreError("refused", "Only its owner can rebuild a campaign.")
        ):
            self.db.hold_readers()
            if self.format < FORMAT:
                self._raise_format()
            self.db.rows(f"DROP TABLE IF EXISTS {SNAPSHOTS}")
            self.db.create_event_tables(SNAPSHOTS)
            with self.indexes.anew() as index:
                for stream in self.streams():
                    index(events := self.stream(stream))
                    self._cache_anew(stream, events)
                    advance(len(events))

    def _upgrade(self) -> None:
        """Only the caches change. Stored events keep their bytes, and are upcast when read."""
        refusal = StoreError(
            "needs-upgrade",
            "The campaign is from an older xpledger, and its owner must be the first to write.",
            suggest("For the owner to upgrade it, with no new entry", "rebuild"),
        )
        with self.db.keeping_rights(refusal):
            self.indexes.upgrade()
            self._raise_format()
        for stream in self.streams():
            self._cache_anew(stream, self.stream(stream))

    def _raise_format(self) -> None:
        if self.format == 1:
            self.db.rows("DROP TABLE IF EXISTS due")  # `facts` took its place.
            self.db.rows(_REPLIES.format(blob=self.db.blob))
        self.db.mark_format()

    def _cache_anew(self, stream: str, events: list[Entry]) -> None:
        self.update_caches(self.empty(stream), refold(self.empty(stream), events), refolded=True)

    def _drop_snapshot(self, stream: str) -> None:
        self.db.rows(f"DELETE FROM {SNAPSHOTS} WHERE originator_id = ?", stream)
