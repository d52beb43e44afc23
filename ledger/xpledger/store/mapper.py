"""Events to bytes and back, by a closed table of topics. A file never names code to import."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import msgspec
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.events import KINDS
from xpledger.domain.seal import Seal
from xpledger.errors import StoreError
from xpledger.store.backends.base import damaged


class Snapshot(msgspec.Struct, frozen=True):
    """When an aggregate's fields change, give this topic a new version: old ones are ignored."""

    kind: ClassVar[str] = "snapshot"

    originator_id: str
    originator_version: int
    state: Character | Campaign


def topic_of(kind: str) -> str:
    return f"{kind}.1"


def topics_of(kinds: Iterable[str]) -> list[str]:
    return list(map(topic_of, kinds))


OLD_SNAPSHOTS = ("snapshot.0",)
_CLASSES: tuple[Any, ...] = (*KINDS.values(), Seal, Snapshot)
TOPICS: dict[type, str] = {cls: topic_of(cls.kind) for cls in _CLASSES}

encode = msgspec.json.Encoder().encode


class _Decoders(dict[str, Callable[[bytes], Any]]):
    """Each is built when it is first needed, which keeps a short command short."""

    def __missing__(self, topic: str) -> Callable[[bytes], Any]:
        for cls, known in TOPICS.items():
            if topic == known:
                return self.setdefault(topic, msgspec.json.Decoder(cls).decode)
        raise damaged(f"it holds an event of the unknown topic {str(topic)[:80]!r}")


_DECODERS = _Decoders()


def decode(rows: Iterable[tuple[str, bytes]]) -> list[Any]:
    """The events in some (topic, payload) rows."""
    try:
        return [_DECODERS[topic](payload) for topic, payload in rows]
    except (ValueError, TypeError, RecursionError) as error:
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
        return StoredEvent(
            domain_event.originator_id,
            domain_event.originator_version,
            TOPICS[type(domain_event)],
            encode(domain_event),
        )

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[str]:
        event: DomainEventProtocol[str] = decode([(stored_event.topic, stored_event.state)])[0]
        return event
