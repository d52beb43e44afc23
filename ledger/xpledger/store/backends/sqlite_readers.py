"""Keeping readers and writers out of each other's way.

A commit changes the file itself, so it has to wait until nobody is reading. A short read just
finishes. A long one moves to a temporary copy of its own moment, and carries on there.

SQLite lets no read begin while a commit waits, and a copy takes a while. But the file cannot
change in that time, so the writer's own process goes on reading it, under the writer's lock.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Lock, RLock, Thread
from weakref import WeakValueDictionary

from xpledger.store.backends.sqlite_connections import POLL, as_it_is, patiently
from xpledger.store.backends.sqlite_errors import in_use, is_busy

#: How often a read is looked at, in seconds.
_TICK = 0.02
#: A read is long once it has taken as long as a copy would, at this many bytes a second.
_COPYING = 5e8


class Readers:
    """The reads that this process is making of one file."""

    _of: WeakValueDictionary[tuple[int, str], "Readers"] = WeakValueDictionary()
    _finding = Lock()

    def __init__(self, path: str) -> None:
        self.path = path
        self._changed = Condition()
        #: Holders have a lock of their own. Guests read under this process's write lock.
        self._holders, self._guests = set["Reading"](), set["Reading"]()
        self._committing = self._admitting = False

    @classmethod
    def of(cls, path: str) -> "Readers":
        with cls._finding:
            return cls._of.setdefault((os.getpid(), path), cls(path))

    def enter(
        self, reading: "Reading", begin: Callable[[], sqlite3.Connection]
    ) -> sqlite3.Connection:
        with self._changed:
            if not self._changed.wait_for(lambda: self._admitting or not self._committing, _TICK):
                raise in_use()
            if self._admitting:
                connection = as_it_is(self.path)
                self._guests.add(reading)
                return connection
        connection = begin()
        self._holders.add(reading)
        return connection

    def leave(self, reading: "Reading") -> None:
        with self._changed:
            self._holders.discard(reading)
            self._guests.discard(reading)
            self._changed.notify_all()

    def give_way(self) -> None:
        """Readers in one process share one lock, and overlapping ones would never let it go."""
        for _ in range(10):
            if self._committing or not (self._holders and os.path.exists(f"{self.path}-journal")):
                return
            time.sleep(POLL)

    def commit(self, connection: sqlite3.Connection) -> None:
        try:
            patiently(lambda: self._try_commit(connection))
        finally:
            self._announce(committing=False)
            # Any are left only if the writer gave up, and its lock is about to go.
            for guest in list(self._guests):
                guest.move(or_end=True)

    def _try_commit(self, connection: sqlite3.Connection) -> None:
        self._announce(committing=True)
        with self._changed:
            if not self._changed.wait_for(lambda: not self._guests, _TICK):
                raise in_use()
        try:
            connection.commit()
        except sqlite3.OperationalError as error:
            # A commit that is told to wait has not yet written to the file.
            self._announce(committing=True, admitting=is_busy(error))
            raise

    def _announce(self, *, committing: bool, admitting: bool = False) -> None:
        with self._changed:
            self._committing, self._admitting = committing, admitting
            self._changed.notify_all()


class Reading:
    """Holds the connection of the transaction in hand, which may be swapped between statements.

    A thread does that, because a reader may be stuck, as when its output goes to a pager.
    """

    def __init__(self, path: str) -> None:
        self.readers = Readers.of(path)
        #: Held for as long as a statement runs.
        self.lock = RLock()
        self._connection: sqlite3.Connection | None = None
        #: When the read began, for as long as it is on the file itself.
        self._since: float | None = None
        self._watching = self._has_just_read = False

    @property
    def connection(self) -> sqlite3.Connection:
        if not self._connection:
            raise in_use()
        return self._connection

    def begin_writing(self, begin: Callable[[], sqlite3.Connection]) -> None:
        self._connection = patiently(begin)

    def begin_reading(self, begin: Callable[[], sqlite3.Connection]) -> None:
        self.readers.give_way()
        with self.lock:
            self._connection = patiently(lambda: self.readers.enter(self, begin))
            self._since, self._has_just_read = time.monotonic(), True
            if not self._watching:
                Thread(target=self._watch, daemon=True).start()
                self._watching = True

    def end(self, keep: Callable[[sqlite3.Connection], bool] = lambda _: False) -> None:
        """`keep` may take over the connection of a read that is still on the file."""
        with self.lock:
            if self._connection and not (self._since and keep(self._connection)):
                _let_go(self._connection)
            self._connection = self._since = None
            self.readers.leave(self)

    def move(self, *, or_end: bool = False) -> None:
        """With no room for a copy, the reader stays, and the writer waits."""
        with self.lock:
            if not self._since:
                return
            copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            try:
                self.connection.backup(copy)
            except sqlite3.Error:
                copy.close()
                self._since = float("inf")
                if or_end:
                    self.end()
            else:
                self.end()
                self._connection = copy

    def _watch(self) -> None:
        """It stays through a run of short reads, since a thread is slow to start."""
        while True:
            time.sleep(_TICK)
            with self.lock:
                if not (self._since or self._has_just_read):
                    self._watching = False
                    return
                self._has_just_read = False
                if self._since and self._is_in_the_way(time.monotonic() - self._since):
                    self.move()

    def _is_in_the_way(self, age: float) -> bool:
        """Whether a long read may be holding up a writer.

        A journal shows that one is waiting. With format 1's log there is no sign, so we assume it.
        """
        path = self.readers.path
        if age < _TICK or not any(os.path.exists(path + end) for end in ("-journal", "-wal")):
            return False
        with suppress(OSError):
            return age > os.path.getsize(path) / _COPYING
        return True


def _let_go(connection: sqlite3.Connection) -> None:
    # Closing alone would keep the locks for as long as a traceback held one of its cursors.
    with suppress(sqlite3.Error):
        connection.rollback()
    connection.close()
