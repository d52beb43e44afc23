"""Proving a campaign sound: the chain from the events alone, then every cache against them."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry
from xpledger.domain.roster import names_of
from xpledger.domain.seal import SEALS, Seal
from xpledger.domain.story import catch_up, refold
from xpledger.errors import StoreError
from xpledger.store.application import SNAPSHOTS
from xpledger.store.chain import Link, Receipt, event_digest
from xpledger.store.indexes import entry_rows
from xpledger.store.mapper import Snapshot, decode
from xpledger.store.store import Store

_MOST_PROBLEMS = 20
_DIGEST = 32


class Problem(Struct, frozen=True):
    """`entry` is the first entry concerned, where one can be named."""

    part: Literal["chain", "receipt", "private-note", "cache"]
    entry: int | None
    message: str


@dataclass
class Inspection:
    """What one share of the streams gave: each event's number and digest, and any problems."""

    numbers: "array[int]" = field(default_factory=lambda: array("q"))
    digests: bytearray = field(default_factory=bytearray)
    private: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def inspect(
    store: Store, mine: Callable[[str], bool], advance: Callable[[int], None]
) -> Inspection:
    """Hash the streams of one share, and compare their caches with what their events give."""
    found, last = Inspection(), last_sealed(store) or 2**62
    streams = list(filter(mine, store.streams()))
    caches = _Caches(store, mine, found.problems)
    for stream in streams:
        rows = [row for page in store.stored(stream) for row in page]
        events = _readable(stream, rows, found.problems)
        for event, (_, topic, payload) in events:
            if not 0 < event.number <= last:
                found.problems.append(_unsealed(event.number))
                continue
            found.numbers.append(event.number)
            found.digests += event_digest(stream, topic, payload)
            if event.private:
                found.private.setdefault(event.private, event.number)
        caches.expect(stream, [event for event, _ in events])
        advance(len(rows))
    caches.compare(streams)
    del found.problems[_MOST_PROBLEMS * 5 :]
    return found


def check_chain(
    store: Store, inspections: Sequence[Inspection], receipts: Sequence[Receipt]
) -> list[Problem]:
    """The shares must come in the order of their streams."""
    digests: dict[int, bytes] = {}
    for share in inspections:
        joined = bytes(share.digests)
        for index, number in enumerate(share.numbers):
            digest = joined[index * _DIGEST : (index + 1) * _DIGEST]
            digests[number] = digests[number] + digest if number in digests else digest
    wanted = {receipt.entry for receipt in receipts}
    given: set[Receipt] = set()
    problems: list[Problem] = []
    previous, last, expected = store.campaign_id, 0, 1
    for seal, version, payload in _seals(store):
        in_order = seal and (seal.originator_version, version) == (expected, expected)
        if not (seal and in_order and seal.first == last + 1 <= seal.last <= last + len(digests)):
            problems.append(
                _broken(last + 1, f"The seal after entry {last} is missing or changed.")
            )
            break
        link = Link(previous)
        link.add(b"".join([digests.get(n, b"") for n in range(seal.first, seal.last + 1)]))
        if link.close(payload) != seal.hash:
            problems.append(_mismatch(seal, digests))
        elif seal.last in wanted and not problems:
            given.add(Receipt.of(store.campaign_id, seal))
        previous, last, expected = seal.hash, seal.last, expected + 1
        if len(problems) >= _MOST_PROBLEMS:
            break
    if not (last or problems):
        problems.append(_broken(1, "Every seal is missing."))
    return problems + [_failed(each, store, last) for each in receipts if each not in given]


def check_private_notes(
    store: Store, inspections: Sequence[Inspection]
) -> tuple[list[Problem], int]:
    """Also counts those that are absent, as they are from a copy made for players."""
    entries = {digest: n for share in inspections for digest, n in share.private.items()}
    problems = []
    for note in store.private_notes():
        entry = entries.pop(note.digest, None)
        if not note.is_sound:
            which = f"The private note of entry {entry}" if entry else "A private note"
            problems.append(Problem("private-note", entry, f"{which} was changed."))
    return problems, len(entries)


def worst_first(problems: list[Problem]) -> list[Problem]:
    """Caches made from events that were since changed are no news, so they are left out."""
    if any(problem.part == "chain" for problem in problems):
        problems = [problem for problem in problems if problem.part != "cache"]
    order = ("chain", "receipt", "private-note", "cache")
    ranked = sorted(dict.fromkeys(problems), key=lambda p: (order.index(p.part), p.entry or 2**62))
    return ranked[:_MOST_PROBLEMS]


class _Caches:
    """What the snapshots and indexes of one share should hold."""

    def __init__(self, store: Store, mine: Callable[[str], bool], problems: list[Problem]) -> None:
        self._store, self._mine, self._problems = store, mine, problems
        self._entries = 0
        self._rows: dict[str, set[Any]] = {"names": set(), "due": set()}
        self._snapshots: dict[str, list[Any]] = {}
        for stream, *row in self._table(SNAPSHOTS, "*"):
            if mine(str(stream)):
                self._snapshots.setdefault(stream, []).append(row)

    def expect(self, stream: str, events: list[Entry]) -> None:
        # A sum of hashes stands in for a million rows. Only a difference makes us look closer.
        self._entries += sum(map(hash, entry_rows(events)))
        state, version = self._store.empty(stream), 0
        for version, topic, payload in self._snapshots.pop(stream, []):
            known = events[:version] if isinstance(version, int) else []
            state = refold(self._store.empty(stream), known)
            if _decoded(topic, payload) != Snapshot(stream, version, state):
                owner = getattr(state, "name", "") or stream
                self._stale(known[-1].number if known else None, f"The snapshot of {owner}")
            version = len(known)
        if not catch_up(state, events[version:]):
            state = refold(self._store.empty(stream), events)
        if isinstance(state, Character):
            self._rows["names"].update(names_of(state))
            self._rows["due"].update((minute, stream) for minute in state.due_times())

    def compare(self, streams: list[str]) -> None:
        for stream in self._snapshots:
            self._stale(None, f"The snapshot of the unknown stream {stream}")
        for table, column in (("names", 0), ("due", 1)):
            stored = {row for row in self._table(table, "*") if self._mine(str(row[column]))}
            for row in islice(stored ^ self._rows[table], 1):
                self._stale(None, f"The {table} index, at {row[1 - column]},")
        if sum(map(hash, self._indexed())) != self._entries:
            expected = {row for each in streams for row in self._expected_rows(each)}
            wrong = [row[0] for row in expected ^ set(self._indexed()) if isinstance(row[0], int)]
            first = min(wrong, default=None)
            self._stale(first, f"The entries index, at entry {first},")

    def _expected_rows(self, stream: str) -> list[Any]:
        rows = [row for page in self._store.stored(stream) for row in page]
        return entry_rows(event for event, _ in _readable(stream, rows, []))

    def _indexed(self) -> Iterator[Any]:
        for low, high in self._table("entries", "min(number), max(number)"):
            while low is not None and low <= high:
                sql = "SELECT * FROM entries WHERE number >= ? AND number < ?"
                rows = self._store.db.rows(sql, low, low + 8192)
                yield from (row for row in rows if self._mine(row[1]))
                sql = "SELECT min(number) FROM entries WHERE number >= ?"
                ((low,),) = self._store.db.rows(sql, low + 8192)

    def _table(self, table: str, columns: str) -> list[Any]:
        if not self._store.db.has_table(table):
            self._stale(None, f"The table {table}, which is missing,")
            return []
        return self._store.db.rows(f"SELECT {columns} FROM {table}")

    def _stale(self, entry: int | None, what: str) -> None:
        self._problems.append(Problem("cache", entry, f"{what} does not agree with the events."))


def _decoded(topic: str, payload: bytes) -> object:
    try:
        return decode([(topic, payload)])[0]
    except StoreError:
        return None


def _readable(
    stream: str, rows: list[tuple[int, str, bytes]], problems: list[Problem]
) -> list[tuple[Entry, tuple[int, str, bytes]]]:
    """The rows that are entries. One that is not leaves a hole, which its seal then shows."""
    try:
        events = decode([row[1:] for row in rows])
    except StoreError:
        events = [_decoded(*row[1:]) for row in rows]
    pairs = []
    for event, row in zip(events, rows, strict=True):
        if not isinstance(event, Entry):
            problems.append(_broken(None, f"Event {row[0]} of stream {stream} cannot be read."))
            continue
        if event.originator_version != row[0] or event.originator_id != stream:
            problems.append(_broken(event.number, f"Entry {event.number} was moved or reordered."))
        pairs.append((event, row))
    return pairs


def _seals(store: Store) -> Iterator[tuple[Seal | None, int, bytes]]:
    for rows in store.stored(SEALS):
        for version, topic, payload in rows:
            seal = _decoded(topic, payload)
            yield seal if isinstance(seal, Seal) else None, version, payload


def last_sealed(store: Store) -> int | None:
    try:
        return store.head().last
    except StoreError:
        return None


def _broken(entry: int | None, message: str) -> Problem:
    return Problem("chain", entry, message)


def _unsealed(number: int) -> Problem:
    return _broken(number, f"Entry {number} has no seal: it was inserted, or its seal removed.")


def _mismatch(seal: Seal, digests: dict[int, bytes]) -> Problem:
    if gone := next((n for n in range(seal.first, seal.last + 1) if n not in digests), None):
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
