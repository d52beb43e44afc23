"""Events to bytes and back, by a closed table of topics. A file never names code to import.

A topic is a kind and a version. Stored bytes never change: an older version is upcast when read.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent

import xpledger.domain.features  # noqa: F401 (It declares the kinds.)
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import SNAPSHOT_VERSION, Character
from xpledger.domain.kinds import KINDS, Upcaster
from xpledger.domain.seal import Seal
from xpledger.errors import StoreError
from xpledger.store.backends.base import EventRow, damaged


class Snapshot(msgspec.Struct, frozen=True):
    originator_id: str
    originator_version: int
    state: Character | Campaign

    @classmethod
    def take(cls, aggregate: Any) -> "Snapshot":
        return cls(aggregate.id, aggregate.version, aggregate)


OLD_SNAPSHOTS = [f"snapshot.{version}" for version in range(1, SNAPSHOT_VERSION)]
_SEAL_UPCASTERS: list[Upcaster] = [lambda seal: seal | {"format_1": seal["last"]}]

encode = msgspec.json.Encoder().encode


def _versions() -> Iterator[tuple[str, type, Sequence[Upcaster]]]:
    """Each topic that can be read, with its class and the upcasters that lead to it."""
    kinds: list[tuple[str, type, Sequence[Upcaster]]]
    kinds = [(kind.name, kind.event, kind.upcasters) for kind in KINDS.values()]
    for name, cls, upcasters in [*kinds, ("batch-sealed", Seal, _SEAL_UPCASTERS)]:
        for done in range(len(upcasters) + 1):
            yield f"{name}.{done + 1}", cls, upcasters[done:]
    yield f"snapshot.{SNAPSHOT_VERSION}", Snapshot, ()


class _Topics(dict[type, str]):
    """What each class is written as: its newest version."""

    def __missing__(self, cls: type) -> str:
        for topic, known, upcasters in _versions():
            if known is cls and not upcasters:
                return self.setdefault(cls, topic)
        raise TypeError(f"{cls.__name__} is not a declared kind of entry, so it cannot be stored")


class _Decoders(dict[str, Callable[[bytes], Any]]):
    """Each is built when it is first needed, which keeps a short command short."""

    def __missing__(self, topic: str) -> Callable[[bytes], Any]:
        for known, cls, upcasters in _versions():
            if known == topic:
                current: Callable[[bytes], Any] = msgspec.json.Decoder(cls).decode
                return self.setdefault(
                    topic, partial(_upcast, cls, upcasters) if upcasters else current
                )
        raise damaged(f"it holds an event of the unknown topic {str(topic)[:80]!r}")


_TOPICS, _DECODERS = _Topics(), _Decoders()


def _upcast(cls: type, upcasters: Sequence[Upcaster], stored: bytes) -> Any:
    payload = msgspec.json.decode(stored)
    for upcast in upcasters:
        payload = upcast(payload)
    return msgspec.convert(payload, cls)


def topics_of(kinds: Iterable[str]) -> list[str]:
    """Every version of some kinds."""
    return [f"{name}.{n + 1}" for name in kinds for n in range(KINDS[name].version)]


def rows_of(events: Iterable[Any]) -> list[EventRow]:
    return [(e.originator_id, e.originator_version, _TOPICS[type(e)], encode(e)) for e in events]


def decode(rows: Iterable[Sequence[Any]]) -> list[Any]:
    """The events in some rows that begin with a topic and a payload."""
    try:
        return [_DECODERS[row[0]](row[1]) for row in rows]
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise damaged(f"a stored event cannot be read ({error})") from error


def readable(topic: str, payload: bytes) -> object:
    """The event in a row, or None if there is none."""
    try:
        return decode([(topic, payload)])[0]
    except StoreError:
        return None


class ClosedMapper(Mapper[str]):
    def __init__(self) -> None:
        """There is no transcoder, compressor or cipher to configure."""

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        return StoredEvent(*rows_of([domain_event])[0])

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[str]:
        event: DomainEventProtocol[str] = decode([(stored_event.topic, stored_event.state)])[0]
        return event
