"""Every event and seal, byte for byte, in recorded order. The chain is checked on the way out."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from msgspec import Raw

from xpledger.domain.seal import SEALS, Seal
from xpledger.exchange.exports.job import Job
from xpledger.exchange.exports.lines import EventLine, Heading, NoteLine, check_of
from xpledger.projections.summaries import span
from xpledger.store.chain import Link, event_digest
from xpledger.store.database import FORMAT, damaged
from xpledger.store.mapper import decode, encode


def lossless(job: Job) -> Iterator[bytes]:
    notes = job.notes
    yield encode(Heading(FORMAT, job.store.campaign_id, job.receipt, len(notes))) + b"\n"
    yield from _batches(job)
    for note in filter(None, map(job.private_note, notes)):
        yield encode(NoteLine(*note)) + b"\n"


def _batches(job: Job) -> Iterator[bytes]:
    events = _events(job)
    row, previous, count = next(events, None), job.store.campaign_id, 0
    for _, topic, payload in chain.from_iterable(job.store.stored(SEALS)):
        (seal,) = decode([(topic, payload)])
        if not isinstance(seal, Seal) or seal.first != job.entries + 1:
            raise damaged(f"the seal after entry {job.entries} is missing or changed")
        link = Link(previous)
        while row and row[2] <= seal.last and isinstance(row[1], bytes):
            digest = event_digest(row[3], row[0], row[1])
            link.add(digest)
            yield _line(row[3], row[0], digest, row[1])
            row, count = next(events, None), count + 1
        if link.close(payload) != seal.hash:
            raise damaged(f"the seal of {span(seal.first, seal.last)} does not match what is there")
        yield _line(SEALS, topic, event_digest(SEALS, topic, payload), payload)
        previous, job.entries, count = seal.hash, seal.last, count + 1
    job.expect_events(count)


def _events(job: Job) -> Iterator[Any]:
    """Rows of topic, payload, entry number and stream."""
    for rows in job.store.indexes.pages(("number", "stream"), (1, job.head.last), {}):
        yield from rows
        job.advance(len(rows))


def _line(stream: str, topic: str, digest: bytes, payload: bytes) -> bytes:
    return encode(EventLine(stream, topic, check_of(digest), Raw(payload))) + b"\n"
