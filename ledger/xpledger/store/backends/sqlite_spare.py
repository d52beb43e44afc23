"""A reader's connection, kept for the next read for as long as nothing touches the file.

Connecting, and preparing each statement again, is most of the cost of a short read.
"""

import os
import sqlite3
import time
from contextlib import suppress

from xpledger.store.backends.sqlite_connections import uses_log

#: Two changes this many nanoseconds apart have different times: on most disks, and on the coarsest.
_TICK, _COARSE_TICK = 20_000_000, 3_000_000_000

State = tuple[int, ...]


def settled_state(path: str) -> State | None:
    """A value that differs after any change to the file. None if it changed too recently.

    Windows can neither rename nor delete a file that is open, so nothing is kept there.
    """
    if os.name == "nt" or os.path.exists(f"{path}-journal") or os.path.exists(f"{path}-wal"):
        return None
    try:
        found = os.stat(path)
    except OSError:
        return None
    changed = found.st_ctime_ns
    if time.time_ns() - changed < (_TICK if changed % 10**9 else _COARSE_TICK):
        return None
    return os.getpid(), found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, changed


class Spare:
    """It holds no lock, and the file's pages only between two reads of one long scan."""

    def __init__(self) -> None:
        self._connection: sqlite3.Connection | None = None
        self._state: State | None = None
        #: Whether the read in hand is part of a long scan.
        self.is_scanning = False

    def keep(self, connection: sqlite3.Connection, state: State | None) -> bool:
        """Ends the read, if its connection is an ordinary one. `state` is from before it began."""
        with suppress(sqlite3.Error):
            if state and connection.in_transaction and not uses_log(connection):
                connection.rollback()
                if not self.is_scanning:
                    connection.execute("PRAGMA shrink_memory")
                self._connection, self._state = connection, state
        return self._connection is connection

    def begin(self, state: State | None) -> sqlite3.Connection | None:
        """A read on the connection that was kept, if the file is as it was."""
        if self._connection and state == self._state:
            with suppress(sqlite3.Error):
                self._connection.execute("BEGIN")
                self._connection.execute("PRAGMA application_id").fetchall()  # It takes the lock.
                connection, self._connection = self._connection, None
                return connection
        self.close()
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    __del__ = close
