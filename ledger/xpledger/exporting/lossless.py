"""Every event and seal, byte for byte, in recorded order. The chain is checked on the way out."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from msgspec import Raw

from xpledger.domain.seal import SEALS, Seal
from xpledger.exporting.lines import EventLine, Heading, NoteLine, check_of
from xpledger.exporting.run import ExportRun
from xpledger.store.backends.base import damaged
from xpledger.store.chain import Link, event_digest
from xpledger.store.mapper import decode, encode
from xpledger.text import span


def lossless(run: ExportRun) -> Iterator[bytes]:
    notes = run.notes
    yield encode(Heading(run.store.format, run.store.campaign_id, run.receipt, len(notes))) + b"\n"
    lines = _batches(run)
    while page := b"".join(islice(lines, 500)):
        yield page
    for note in filter(None, map(run.private_note, notes)):
        yield encode(NoteLine(*note)) + b"\n"


def _batches(run: ExportRun) -> Iterator[bytes]:
    events = _events(run)
    row, previous, count = next(events, None), run.store.campaign_id, 0
    for _, topic, payload in chain.from_iterable(run.store.stored(SEALS)):
        (seal,) = decode([(topic, payload)])
        if not isinstance(seal, Seal) or seal.first != run.written.entries + 1:
            raise damaged(f"the seal after entry {run.written.entries} is missing or changed")
        link = Link(previous)
        while row and row[2] <= seal.last and isinstance(row[1], bytes):
            digest = event_digest(row[3], row[0], row[1])
            link.add(digest)
            yield _line(row[3], row[0], digest, row[1])
            row, count = next(events, None), count + 1
        if link.close(payload) != seal.hash:
            raise damaged(f"the seal of {span(seal.first, seal.last)} does not match what is there")
        yield _line(SEALS, topic, event_digest(SEALS, topic, payload), payload)
        previous, run.written.entries, count = seal.hash, seal.last, count + 1
    run.expect_events(count)


def _events(run: ExportRun) -> Iterator[Any]:
    """Rows of topic, payload, entry number and stream."""
    for rows in run.store.indexes.pages(("number", "stream"), (1, run.head.last), {}):
        yield from rows
        run.advance(len(rows))


def _line(stream: str, topic: str, digest: bytes, payload: bytes) -> bytes:
    return encode(EventLine(stream, topic, check_of(digest), Raw(payload))) + b"\n"
