"""Proving a campaign sound: the chain from the events alone, then every cache against them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from struct import iter_unpack
from typing import Any, Literal

from msgspec import Struct

from xpledger.domain.entry import Entry
from xpledger.domain.fold import by_number
from xpledger.domain.kinds import DECLARED
from xpledger.domain.seal import SEALS, Seal
from xpledger.errors import StoreError
from xpledger.store.chain import Link, Receipt, event_digest
from xpledger.store.mapper import decode, readable
from xpledger.store.parallel import Advance, Share
from xpledger.store.store import Store

_MOST_PROBLEMS = 20
#: Higher than any entry's number. Unlike a forged number, it always fits in 64 bits.
_PAST_ANY_ENTRY = 2**62

_topic_and_payload = itemgetter(1, 2)


class Problem(Struct, frozen=True):
    """`entry` is the first entry concerned, where one can be named."""

    part: Literal["chain", "receipt", "private-note", "cache"]
    entry: int | None
    message: str


class Inspection(Struct):
    """What one stream gave: its events' numbers, their digests end to end, and any problems."""

    numbers: Sequence[int] = ()
    digests: bytes = b""
    private: dict[str, int] = {}
    problems: list[Problem] = []


def inspect(
    share: Share, store: Store, advance: Advance, *, with_caches: bool = True
) -> Iterator[Inspection]:
    """Hash the streams of one share, and compare their caches with what their events give."""
    from xpledger.store.cache_check import CacheCheck

    last = min(last_sealed(store) or _PAST_ANY_ENTRY, _PAST_ANY_ENTRY)
    streams, caches = store.streams(), CacheCheck(store, share.holds)

    def inspected(stream: str) -> Inspection:
        problems: list[Problem] = []
        events, digests = _read(store, stream, last, problems)
        private = {event.private: event.number for event in events if event.private}
        if with_caches:
            caches.expect(stream, events)
        advance(len(events))
        numbers = array("q", map(by_number, events))
        return Inspection(numbers, b"".join(digests), private, worst_first(problems))

    yield from map(inspected, filter(share.holds, streams))
    if with_caches:
        caches.compare(streams, lambda stream: _read(store, stream, last, [])[0])
    stale = [Problem("cache", n, f"{it} does not agree with the events.") for n, it in caches.stale]
    yield Inspection(problems=worst_first(stale))


class Evidence:
    """The inspections of all the streams, which must come in the order of the streams."""

    def __init__(self, store: Store, inspections: Iterable[Inspection]) -> None:
        inspections = iter(inspections)
        first = next(inspections)  # That sets any helpers going, while the events are counted.
        self.events = store.count_events()
        #: Each entry's digests, by number. A higher number is ignored: some lower one is missing.
        self.digests = digests = [b""] * (size := self.events + 1000)
        self.private: dict[str, int] = {}
        self.problems: list[Problem] = []
        for each in chain([first], inspections):
            own = iter_unpack("32s", each.digests)
            for number, (digest,) in zip(each.numbers, own, strict=True):
                if number < size:
                    digests[number] += digest
            self.private |= each.private
            self.problems += each.problems


def check_chain(store: Store, evidence: Evidence, receipts: Sequence[Receipt]) -> list[Problem]:
    digests, events = evidence.digests, evidence.events
    wanted = {receipt.entry for receipt in receipts}
    given: set[Receipt] = set()
    problems: list[Problem] = []
    previous, last = store.campaign_id, 0
    for expected, (seal, (version, _, payload)) in enumerate(_seals(store), 1):
        if not (
            isinstance(seal, Seal)
            and seal.originator_version == version == expected
            and seal.first == last + 1 <= seal.last <= last + events
        ):
            message = f"The seal after entry {last} is missing or changed."
            problems.append(_broken(last + 1, message))
            break
        link = Link(previous)
        link.add(b"".join(digests[seal.first : seal.last + 1]))
        if link.close(payload) != seal.hash:
            problems.append(_mismatch(seal, digests))
            if len(problems) == _MOST_PROBLEMS:
                break
        elif seal.last in wanted and not problems:
            given.add(Receipt.of(store.campaign_id, seal))
        previous, last = seal.hash, seal.last
    if not (last or problems):
        problems.append(_broken(1, "Every seal is missing."))
    return problems + [_failed(each, store, last) for each in receipts if each not in given]


def check_private_notes(store: Store, evidence: Evidence) -> tuple[list[Problem], int]:
    """Also counts those that are absent, as they are from a copy made for players."""
    entries = dict(evidence.private)
    problems = []
    for note in store.private_notes():
        entry = entries.pop(note.digest, None)
        if not note.is_sound:
            which = f"The private note of entry {entry}" if entry else "A private note"
            problems.append(Problem("private-note", entry, f"{which} was changed."))
    return problems, len(entries)


def worst_first(problems: list[Problem]) -> list[Problem]:
    """If the chain is broken, stale caches are only a result of that, and are left out."""
    if any(problem.part == "chain" for problem in problems):
        problems = [problem for problem in problems if problem.part != "cache"]
    order = ("chain", "receipt", "private-note", "cache")
    ranked = sorted(
        dict.fromkeys(problems), key=lambda p: (order.index(p.part), p.entry or _PAST_ANY_ENTRY)
    )
    return ranked[:_MOST_PROBLEMS]


def _read(
    store: Store, stream: str, last: int, problems: list[Problem]
) -> tuple[list[Entry], list[bytes]]:
    """A stream's entries and their digests. An unsound row is left out, so its seal will fail."""
    rows = list(chain.from_iterable(store.stored(stream)))
    events, kept = [], []
    for event, (version, topic, payload) in zip(_decoded(rows), rows, strict=True):
        if type(event) not in DECLARED:
            problems.append(_broken(None, f"Event {version} of stream {stream} cannot be read."))
        elif not 0 < event.number <= last:
            problems.append(_unsealed(event.number))
        else:
            if event.originator_version != version or event.originator_id != stream:
                message = f"Entry {event.number} was moved or reordered."
                problems.append(_broken(event.number, message))
            events.append(event)
            kept.append(event_digest(stream, topic, payload))
    return events, kept


def _decoded(rows: list[tuple[int, str, bytes]]) -> list[Any]:
    try:
        return decode(map(_topic_and_payload, rows))
    except StoreError:
        return [readable(topic, payload) for _, topic, payload in rows]


def _seals(store: Store) -> Iterator[tuple[Any, tuple[int, str, bytes]]]:
    for rows in store.stored(SEALS):
        yield from zip(_decoded(rows), rows, strict=True)


def last_sealed(store: Store) -> int | None:
    try:
        return store.head().last
    except (StoreError, TypeError):  # The PostgreSQL recorder cannot take a NULL payload.
        return None


def _broken(entry: int | None, message: str) -> Problem:
    return Problem("chain", entry, message)


def _unsealed(number: int) -> Problem:
    return _broken(number, f"Entry {number} has no seal: it was inserted, or its seal removed.")


def _mismatch(seal: Seal, digests: list[bytes]) -> Problem:
    numbers = range(seal.first, seal.last + 1)
    if gone := next((n for n in numbers if n >= len(digests) or not digests[n]), None):
        return _broken(gone, f"Entry {gone} is missing, or cannot be read.")
    if seal.first == seal.last:
        return _broken(seal.first, f"Entry {seal.first} does not match its seal: it was changed.")
    batch = f"entries {seal.first} to {seal.last}"
    return _broken(seal.first, f"The batch of {batch} does not match its seal: it was changed.")


def _failed(receipt: Receipt, store: Store, last: int) -> Problem:
    if not store.campaign_id.startswith(receipt.campaign):
        reason = "it is from another campaign"
    elif receipt.entry > last:
        reason = f"it is for entry {receipt.entry}, and the chain ends at entry {last}"
    else:
        reason = f"something up to entry {receipt.entry} has changed since it was given"
    return Problem("receipt", receipt.entry, f"Receipt {receipt} fails: {reason}.")
