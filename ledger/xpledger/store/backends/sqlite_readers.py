"""Keeping readers out of a writer's way.

A commit changes the file itself, so it has to wait until nobody is reading. A short read just
finishes. A long one moves to a temporary copy of its own moment, and carries on there.
"""

import os
import sqlite3
import time
from contextlib import suppress
from threading import RLock, Thread

from xpledger.store.backends.sqlite_connections import POLL

#: A read is long once it has been seen twice, this many seconds apart.
_TICK = 0.02
#: Every read of this process that holds a lock.
_READS: set["Reading"] = set()


class Reading:
    """Holds the connection of the transaction in hand, which may be swapped between statements.

    A thread does that, because a reader may be stuck, as when its output goes to a pager.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._watching = False
        #: Held for as long as a statement runs.
        self.lock = RLock()
        self.connection: sqlite3.Connection

    def give_way(self) -> None:
        """Readers in one process share one lock, and overlapping ones would never let it go."""
        for _ in range(10):
            if not (_READS and os.path.exists(f"{self._path}-journal")):
                return
            time.sleep(POLL)

    def begin(self, connection: sqlite3.Connection, *, write: bool) -> None:
        with self.lock:
            self.connection = connection
            if write:
                return
            _READS.add(self)
            if not self._watching:
                Thread(target=self._watch, daemon=True).start()
                self._watching = True

    def end(self) -> None:
        with self.lock:
            _READS.discard(self)
            _let_go(self.connection)

    def _watch(self) -> None:
        seen = self.connection
        while True:
            time.sleep(_TICK)
            with self.lock:
                if self not in _READS:
                    self._watching = False
                    return
                if self.connection is seen and self._is_wanted():
                    self._move()
                seen = self.connection

    def _is_wanted(self) -> bool:
        """A writer makes its journal at once. One who waits for a format 1 file gives no sign."""
        return any(os.path.exists(self._path + ending) for ending in ("-journal", "-wal"))

    def _move(self) -> None:
        """With no room for a copy, the reader stays, and the writer waits."""
        _READS.discard(self)
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        with suppress(sqlite3.Error):
            self.connection.backup(copy)
            self.connection, copy = copy, self.connection
        _let_go(copy)


def _let_go(connection: sqlite3.Connection) -> None:
    # Closing alone would keep the locks for as long as a traceback held one of its cursors.
    with suppress(sqlite3.Error):
        connection.rollback()
    connection.close()
