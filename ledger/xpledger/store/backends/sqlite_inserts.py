"""Inserting rows, many to a statement.

SQLite needs no Python while it runs a statement. So a long insert goes on in another thread, on
another core, while the command makes its next page of entries.
"""

import sqlite3
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from operator import iadd
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Future

#: Rows in a statement. The other thread waits for its turn at Python before each, so it needs many.
_FEW, _MANY = 100, 4_000
#: A page's events and its index.
_MOST_UNFINISHED = 2


class Inserts:
    """Those of one transaction. `lock` is held for each statement, and to close the connection."""

    def __init__(
        self, connection: sqlite3.Connection, lock: AbstractContextManager[object]
    ) -> None:
        self._connection, self._lock = connection, lock
        self._most_values = connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        self._unfinished: deque[Future[None]] = deque()

    def add(self, table: str, width: int, rows: Iterable[Sequence[object]]) -> None:
        values: list[object] = reduce(iadd, rows, [])
        if len(values) < _MANY * width:
            self.finish()
            self._run(table, width, values)
            return
        from concurrent.futures import ThreadPoolExecutor

        # Python seeks an adapter for each `bytes`, which is slow, and none for a `bytearray`.
        for column in (n for n in range(width) if type(values[n]) is bytes):
            blobs = values[column::width]
            values[column::width] = [bytearray(v) if type(v) is bytes else v for v in blobs]
        self.finish(leaving=_MOST_UNFINISHED - 1)
        thread = ThreadPoolExecutor(1)
        self._unfinished.append(thread.submit(self._run, table, width, values, *self._unfinished))
        thread.shutdown(wait=False)

    def finish(self, leaving: int = 0) -> None:
        """Any other statement must wait for this. An insert that has failed fails every call."""
        while len(self._unfinished) > leaving:
            self._unfinished[0].result()
            self._unfinished.popleft()

    def _run(self, table: str, width: int, values: list[object], *earlier: "Future[None]") -> None:
        for insert in earlier:
            insert.result()  # A failure may have ended the transaction, so nothing may follow it.
        most = self._most_values // width
        marks, done = f"({','.join('?' * width)})", 0
        while left := (len(values) - done) // width:
            count = _MANY if min(left, most) >= _MANY else min(left, _FEW)
            # Any failure takes back the transaction, so OR FAIL spares each statement a journal.
            sql = f"INSERT OR FAIL INTO {table} VALUES {','.join([marks] * count)}"
            with self._lock:
                self._connection.execute(sql, values[done : done + count * width])
            done += count * width
