"""Whether the snapshots and indexes hold just what the events give."""

import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from xpledger.domain.character import Character
from xpledger.domain.character_names import names_of
from xpledger.domain.entry import Entry
from xpledger.domain.fold import catch_up, refold
from xpledger.store.application import SNAPSHOTS
from xpledger.store.indexes import entry_rows
from xpledger.store.mapper import OLD_SNAPSHOTS, Snapshot, readable
from xpledger.store.store import Store

_PAGE = 1024


class CacheCheck:
    """For one share of the streams: `expect` each of them, then `compare`."""

    def __init__(self, store: Store, mine: Callable[[str], bool]) -> None:
        #: What disagrees with the events, and the first entry concerned where there is one.
        self.stale: list[tuple[int | None, str]] = []
        self._store, self._mine = store, mine
        # The rows of the entries index are compared by the sum of their hashes, to save memory.
        self._entries = 0
        self._rows: dict[str, set[Any]] = {"names": set(), "facts": set()}
        self._snapshots: dict[str, list[Any]] = {}
        for stream, *row in self._table(
            SNAPSHOTS, "originator_id, originator_version, topic, state"
        ):
            # Those of an older version are passed over when a character is loaded too.
            if mine(str(stream)) and row[1] not in OLD_SNAPSHOTS:
                self._snapshots.setdefault(stream, []).append(row)

    def expect(self, stream: str, events: list[Entry]) -> None:
        with self._whatever_they_hold():
            self._entries += sum(map(hash, entry_rows(events)))
            state, folded = self._store.empty(stream), 0
            for version, topic, payload in self._snapshots.pop(stream, []):
                known = events[:version]
                state, folded = refold(self._store.empty(stream), known), len(known)
                if readable(topic, payload) != Snapshot(stream, version, state):
                    entry = known[-1].number if known else None
                    self.stale.append((entry, f"The snapshot of {state.name or stream}"))
            if not catch_up(state, events[folded:]):
                state = refold(self._store.empty(stream), events)
            if isinstance(state, Character):
                self._rows["names"].update(names_of(state))
                self._rows["facts"].update((*fact, stream) for fact in state.facts())

    def compare(self, streams: list[str], events_of: Callable[[str], list[Entry]]) -> None:
        """`streams` are those of every share."""
        for stream in self._snapshots:
            self.stale.append((None, f"The snapshot of the unknown stream {stream}"))
        with self._whatever_they_hold():
            # Format 1 has no index of facts.
            for table, column in (("names", 0), ("facts", 2))[: self._store.format]:
                stored = {row for row in self._table(table) if self._mine(str(row[column]))}
                if wrong := stored ^ self._rows[table]:
                    self.stale.append((None, f"The {table} index, at {wrong.pop()[1]},"))
            if self._has("entries"):
                self._compare_entries(streams, events_of)

    def _compare_entries(self, streams: list[str], events_of: Callable[[str], list[Entry]]) -> None:
        own = list(filter(self._mine, streams))
        others = [stream for stream in streams if not self._mine(stream)]
        below = [stream for stream in others if not own or stream < own[0]]
        theirs = [(run[0], run[-1]) for run in (below, others[len(below) :]) if run]
        if sum(sum(map(hash, rows)) for rows in self._indexed(theirs)) == self._entries:
            return
        wrong = {row for stream in own for row in entry_rows(events_of(stream))}
        for rows in self._indexed([]):
            wrong.symmetric_difference_update(row for row in rows if self._mine(str(row[1])))
        if wrong:
            first = min(row[0] for row in wrong)
            self.stale.append((first, f"The entries index, at entry {first},"))

    def _indexed(self, left_out: Iterable[tuple[str, str]]) -> Iterator[list[Any]]:
        """Pages of the entries index, without some runs of streams."""
        db, bounds = self._store.db, [end for run in left_out for end in run]
        sql = "SELECT * FROM entries WHERE number >= ? AND number < ?"
        sql += f" AND stream {db.byte_order} NOT BETWEEN ? AND ?" * (len(bounds) // 2)
        ((low,),) = db.rows("SELECT min(number) FROM entries")
        while low is not None:
            yield db.rows(sql, low, low + _PAGE, *bounds)
            ((low,),) = db.rows("SELECT min(number) FROM entries WHERE number >= ?", low + _PAGE)

    def _table(self, table: str, columns: str = "*") -> list[Any]:
        return self._store.db.rows(f"SELECT {columns} FROM {table}") if self._has(table) else []

    def _has(self, table: str) -> bool:
        if not (found := self._store.db.has_table(table)):
            self.stale.append((None, f"The table {table}, which is missing,"))
        return found

    @contextmanager
    def _whatever_they_hold(self) -> Iterator[None]:
        """A damaged cache may hold any value. That must be reported, and not raised."""
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, struct.error):
            self.stale.append((None, "A snapshot or index, which cannot be read,"))
