"""A campaign in one SQLite file."""

import errno
import os
import sqlite3
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from xpledger.errors import StoreError
from xpledger.store.backends import base
from xpledger.store.backends.base import Database, Location
from xpledger.store.backends.sqlite_connections import (
    POLL,
    as_it_is,
    begin_reading,
    begin_writing,
    is_writable,
    uses_log,
)
from xpledger.store.backends.sqlite_errors import (
    cannot_open,
    explanation,
    not_a_campaign,
    read_only,
)
from xpledger.store.backends.sqlite_inserts import Inserts
from xpledger.store.backends.sqlite_leftovers import clear_strays, stamp
from xpledger.store.backends.sqlite_readers import Reading
from xpledger.store.backends.sqlite_spare import Spare, State, settled_state
from xpledger.store.files import SIDE_FILES, put_new, whole_file

APPLICATION_ID = int.from_bytes(b"XPLG")
#: The largest cache: 64 MB.
_MOST_PAGES = 4096
# SQLite obeys the SQL of each row here, whatever its `type` claims.
_EXTRAS = """
    SELECT type || ' ' || name FROM sqlite_master
    WHERE substr(CAST(sql AS text), 1, 13) NOT IN ('CREATE TABLE ', 'CREATE INDEX ')
    UNION ALL
    SELECT 'an ON CONFLICT rule in ' || name FROM sqlite_master
    WHERE CAST(sql AS text) LIKE '%CONFLICT%'
"""


class SQLiteDatabase(Database, SQLiteDatastore):
    """The file is locked only during a transaction, and once it changes all is read afresh.

    So between commands it can be copied, replaced, or made writable again.
    """

    blob = "BLOB"
    clustered = "WITHOUT ROWID"
    byte_order = ""
    originator_id_type = "text"

    def __init__(self, path: str, label: str, *, new: bool = False) -> None:
        Database.__init__(self, path, label, new=new)
        #: Further pragmas for each write.
        self.settings = ["page_size=16384"] if new else []
        self._held, self._spare = Reading(self.location), Spare()
        #: The file as this transaction found it, and as the latest one that identified it did.
        self._state: State | None = None
        self._identified: State | None = None
        self._crowded_until = 0.0
        self._inserts: Inserts | None = None

    @classmethod
    def open(cls, location: Location) -> "SQLiteDatabase":
        path = os.fspath(location)
        _check_is_file(path, path)
        self = cls(_real(path), path)
        with self.atomic():
            return self

    @classmethod
    @contextmanager
    def create(
        cls, location: Location, *, private: bool, replacing: bool
    ) -> Iterator["SQLiteDatabase"]:
        def put_instead(unfinished: str, path: str) -> None:
            from xpledger.store.backends.sqlite_recovery import displace

            if kept := displace(unfinished, path, label):
                self.displaced = kept if os.path.isabs(label) else _from_here(kept)

        label = os.fspath(location)
        with _new_file(label, private, put_instead if replacing else None) as unfinished:
            self = cls(_real(unfinished), label, new=True)
            with self.atomic(write=True):
                self.rows(f"PRAGMA application_id={APPLICATION_ID}")
                self.rows(f"PRAGMA user_version={base.FORMAT}")
                yield self

    @contextmanager
    def copied(self, location: Location) -> Iterator["SQLiteDatabase"]:
        """The same pages in a new, private file, which is kept only if the block succeeds."""
        from xpledger.store.backends.sqlite_copies import copy_pages

        label = os.fspath(location)
        with _new_file(label, private=True) as unfinished:
            try:
                copy_pages(self.location, unfinished)
            except sqlite3.Error as error:
                raise explanation(error, label) from error
            with closing(SQLiteDatabase(_real(unfinished), label)) as copy:
                copy.only_id = self.only_id
                yield copy

    def recorder(self, table: str) -> SQLiteAggregateRecorder:
        return SQLiteAggregateRecorder(self, table)

    def create_event_tables(self, *tables: str) -> None:
        for table in tables:
            self.recorder(table).create_table()

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        """What the library's recorder calls."""
        with self.atomic(write=commit), self._statement():
            cursor = self._held.connection.cursor()
            cursor.row_factory = sqlite3.Row
            yield SQLiteCursor(cursor)

    def insert(self, table: str, width: int, rows: Iterable[Sequence[object]]) -> None:
        assert self._inserts, "Rows are inserted in a write transaction."
        self._inserts.add(table, width, rows)

    def has_table(self, table: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def mark_format(self) -> None:
        super().mark_format()
        self.rows(f"PRAGMA user_version={base.FORMAT}")

    def keep_at_hand(self, streams: int) -> None:
        """One cached page for each stream, or every event would cost a read from the file."""
        if not self._writing:
            self._spare.is_scanning = True
            self.rows(f"PRAGMA cache_size={min(128 + streams * 5 // 4, _MOST_PAGES)}")

    def hold_readers(self) -> None:
        """Not needed: an SQLite reader keeps seeing the tables as they were when it began."""

    def keeping_rights(self, not_owner: StoreError) -> AbstractContextManager[None]:
        """The rights are the file's."""
        return nullcontext()

    def is_intact(self) -> bool:
        with closing(SQLiteDatabase(self.location, self.label)) as other:
            return other.rows("PRAGMA integrity_check(1)") == [("ok",)]

    def close(self) -> None:
        super().close()
        self._spare.close()

    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]:
        with self._statement():
            return self._held.connection.execute(sql, values).fetchall()

    def _statement(self) -> AbstractContextManager[object]:
        """Holds the connection, once every row that was to be inserted is in."""
        if self._inserts:
            self._inserts.finish()
        return self._held.lock

    def _identify(self) -> None:
        state = self._state and settled_state(self.location)  # Again, now that it is locked.
        if state and state == self._state == self._identified:
            return
        self._identified = None
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise not_a_campaign(self.label)
        self.check_format(self.rows("PRAGMA user_version")[0][0])
        self._check_tables(_EXTRAS)
        super()._identify()
        self._identified = state

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        _check_is_file(self.location, self.label)
        self._state, self._spare.is_scanning = None, False
        try:
            try:
                if write:
                    self._held.begin_writing(self._take_turn)
                else:
                    self._held.begin_reading(self._begin_reading)
                with self._committing(self._held.connection) if write else nullcontext():
                    yield
                self._held.end(lambda connection: self._spare.keep(connection, self._state))
            finally:
                self._held.end()
        except sqlite3.Error as error:
            raise explanation(error, self.label) from error

    def _begin_reading(self) -> sqlite3.Connection:
        path = self.location
        self._state = settled_state(path)
        if connection := self._spare.begin(self._state):
            return connection
        return (begin_reading if clear_strays(path) else as_it_is)(path)

    def _take_turn(self) -> sqlite3.Connection:
        """SQLite's write lock works on every system and leaves no lock file behind.

        A writer who has lately had to wait pauses first, or it would never let the others in.
        """
        path = self.location
        self._spare.close()
        if not (is_writable(path) and clear_strays(path)):
            raise read_only(self.label)
        if time.monotonic() < self._crowded_until:
            time.sleep(POLL)
        try:
            return begin_writing(path, *self.settings)
        except sqlite3.OperationalError:
            self._crowded_until = time.monotonic() + 100 * POLL
            raise

    @contextmanager
    def _committing(self, connection: sqlite3.Connection) -> Iterator[None]:
        stamp(connection, self.location)
        stamped = connection.total_changes
        self._inserts = Inserts(connection, self._held.lock)
        try:
            yield
            self._inserts.finish()
        finally:
            self._inserts = None
        if connection.total_changes == stamped:
            return
        self._held.readers.commit(connection)
        try:
            if uses_log(connection):
                connection.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.Error as error:
            message = f"{self.label} could not take in its -wal file ({error}). Keep them together."
            raise base.unconfirmed(message) from error


@contextmanager
def _new_file(
    label: str, private: bool, put_instead: Callable[[str, str], None] | None = None
) -> Iterator[str]:
    """An empty file to fill. Only with `put_instead` can it take the place of another."""
    _check_name(label)
    path = _real(label) if put_instead else label
    try:
        # Side files with no campaign may be all that is left of one.
        for taken in filter(os.path.lexists, (path, f"{path}-wal", f"{path}-journal")):
            if not (put_instead and os.path.isfile(taken)):
                raise FileExistsError(None, None, taken)
        with whole_file(path, private=private, put=put_instead or put_new) as unfinished:
            yield unfinished
    except FileExistsError as error:
        raise StoreError(
            "exists",
            f"{error.filename} already exists, and a campaign is never written over a file.",
            "Choose another file name.",
        ) from None
    except OSError as error:
        why = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
        raise StoreError("cannot-write", f"Cannot create {label}: {why}.") from error


def _check_is_file(path: str, label: str) -> None:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise not_a_campaign(label)
    except PermissionError:
        raise cannot_open(label) from None
    except (OSError, ValueError):
        raise base.no_campaign(f"There is no campaign at {label}.") from None


def _check_name(path: str) -> None:
    if path.endswith(SIDE_FILES) or "\0" in path or not os.path.basename(path):
        raise StoreError(
            "cannot-write",
            f'"{path}" cannot be the name of a campaign file.',
            "Choose a name such as campaign.xpl.",
        )


def _real(path: str) -> str:
    """A link and its target must share one journal. Windows cannot resolve a very long path."""
    try:
        return os.path.realpath(path)
    except OSError:
        return os.path.abspath(path)


def _from_here(path: str) -> str:
    return path.removeprefix(os.path.join(os.path.realpath(os.curdir), ""))
