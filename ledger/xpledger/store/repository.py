"""Loading a character or the campaign from its snapshot and its events."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from eventsourcing.application import AggregateNotFoundError, Repository, project_aggregate
from eventsourcing.persistence import EventStore

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import catch_up, refold
from xpledger.domain.seal import SEALS
from xpledger.store.backends.base import Database
from xpledger.store.indexes import among
from xpledger.store.mapper import Snapshot, decode, readable, topics_of

A = TypeVar("A", Character, Campaign)


class Snapshots(EventStore[str]):
    """A snapshot is only a cache, so one that is damaged or of an older version is left out."""

    def get(self, originator_id: str, **bounds: Any) -> Iterator[Any]:
        stored = self.recorder.select_events(originator_id, **bounds)
        found = (readable(each.topic, each.state) for each in stored)
        return (each for each in found if isinstance(each, Snapshot))


class CampaignRepository(Repository[str]):
    """The library's default projector applies events in the order of recording.

    Ours takes its place, because a correction or a backdated entry changes what came before it.
    """

    def __init__(self, db: Database, events: EventStore[str], snapshots: Snapshots) -> None:
        super().__init__(events, snapshot_store=snapshots)
        self._db = db

    def get(
        self,
        aggregate_id: str,
        *,
        version: int | None = None,
        projector_func: Any = project_aggregate,
        **options: Any,
    ) -> Any:
        """The `Campaign` or a `Character`, as the first `version` events of its stream left it."""
        with self._db.atomic():
            if projector_func is not project_aggregate:
                return super().get(
                    aggregate_id, version=version, projector_func=projector_func, **options
                )
            cls: Any = Campaign if aggregate_id == self._db.campaign_id else Character
            aggregate = None if aggregate_id == SEALS else self.load(cls, aggregate_id, version)
        if not (aggregate and aggregate.version):
            raise AggregateNotFoundError(f"Aggregate {aggregate_id!r} was not found.")
        return aggregate

    def load(self, cls: type[A], stream: str, version: int | None = None) -> A:
        """As `get`, but a stream with no events gives an empty aggregate."""

        def carry_on(_: A | None, stored: Iterable[Any]) -> A | None:
            """Gives None if the events after the snapshot correct or backdate anything."""
            events = list(stored)
            snapshot = events.pop(0) if events and isinstance(events[0], Snapshot) else None
            aggregate = snapshot.state if snapshot else cls(id=stream)
            return aggregate if isinstance(aggregate, cls) and catch_up(aggregate, events) else None

        with self._db.atomic():
            with suppress(AggregateNotFoundError):
                return super().get(stream, version=version, projector_func=carry_on)
            return refold(cls(id=stream), self.stream(stream)[:version])

    def stream(self, stream: str, kinds: Sequence[str] = ()) -> list[Entry]:
        """A stream's events. This is quicker than `events.get`, which wraps every row first."""
        topics = topics_of(kinds)
        sql = (
            "SELECT topic, state FROM stored_events "
            f"WHERE originator_id = ? {among('topic', topics)} ORDER BY originator_version"
        )
        return decode(self._db.rows(sql, stream, *topics))
