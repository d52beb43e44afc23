"""A campaign in one SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from xpledger.errors import StoreError
from xpledger.store.backends import base
from xpledger.store.backends.base import Database, Location
from xpledger.store.backends.sqlite_errors import (
    cannot_open,
    explanation,
    is_busy,
    not_a_campaign,
    read_only,
)
from xpledger.store.files import SIDE_FILES, has_log, new_file

APPLICATION_ID = int.from_bytes(b"XPLG")
_POLL = 0.001
_SAFETY = ("synchronous=FULL", "fullfsync=ON", "trusted_schema=OFF")
_ESCAPES = str.maketrans({special: f"%{ord(special):02X}" for special in "%?#"})
# SQLite obeys the SQL of each row here, whatever its `type` claims.
_EXTRAS = """
    SELECT type || ' ' || name FROM sqlite_master
    WHERE substr(CAST(sql AS text), 1, 13) NOT IN ('CREATE TABLE ', 'CREATE INDEX ')
    UNION ALL
    SELECT 'an ON CONFLICT rule in ' || name FROM sqlite_master
    WHERE CAST(sql AS text) LIKE '%CONFLICT%'
"""


class SQLiteDatabase(Database, SQLiteDatastore):
    blob = "BLOB"
    clustered = "WITHOUT ROWID"
    byte_order = ""
    originator_id_type = "text"

    def __init__(self, path: str, label: str, unwritable: StoreError | None = None) -> None:
        """`unwritable` is why nothing can be written here, if that is already known."""
        Database.__init__(self, os.path.realpath(path), label)
        path = self.location
        if not all(os.access(each, os.W_OK) for each in (path, os.path.dirname(path))):
            unwritable = read_only(label)
        self._unwritable = unwritable
        self._crowded_until = 0.0
        # Even a reader makes a -wal file, unless it is told that nothing can change.
        frozen = unwritable and not has_log(path)
        escaped = path.removeprefix("/").replace(os.sep, "/").translate(_ESCAPES)
        self._uri = f"file:///{escaped}?{'mode=ro&immutable=1' if frozen else 'mode=rw'}"
        with self._explained():
            self._connection = sqlite3.connect(
                self._uri,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
                timeout=base.PATIENCE,
            )

    @classmethod
    def open(cls, location: Location) -> "SQLiteDatabase":
        path = os.fspath(location)
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise not_a_campaign(path)
        except PermissionError:
            raise cannot_open(path) from None
        except (OSError, ValueError):
            raise StoreError(
                "no-campaign",
                f"There is no campaign at {path}.",
                "Start one with `xpledger init NAME`, or point to yours with -c FILE.",
            ) from None
        try:
            return cls(path, path)._checked()
        except StoreError as error:
            if error.code not in ("disk", "read-only", "cannot-open"):
                raise
            # There is no room, or no right, to make side files. A backup must still be possible.
            return cls(path, path, unwritable=error)._checked()

    def _checked(self) -> "SQLiteDatabase":
        try:
            with self.atomic():
                if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
                    raise not_a_campaign(self.label)
                self.check_format(self.rows("PRAGMA user_version")[0][0])
                self.refuse_extras([row[0] for row in self.rows(_EXTRAS)])
                self.check_columns()
            self._configure(*_SAFETY)
        except BaseException:
            self._connection.close()
            raise
        return self

    @classmethod
    @contextmanager
    def create(cls, location: Location) -> Iterator["SQLiteDatabase"]:
        path = os.fspath(location)
        with new_file(path) as unfinished, closing(cls(unfinished, path)) as self:
            self._configure(
                "page_size=16384",
                *_SAFETY,
                f"application_id={APPLICATION_ID}",
                f"user_version={base.FORMAT}",
            )
            with self.atomic(write=True):
                yield self
            self._configure("journal_mode=WAL")

    def recorder(self, table: str) -> SQLiteAggregateRecorder:
        return SQLiteAggregateRecorder(self, table)

    def create_event_tables(self, *tables: str) -> None:
        for table in tables:
            self.recorder(table).create_table()

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        """What the library's recorder calls."""
        with self.atomic(write=commit):
            cursor = self._connection.cursor()
            cursor.row_factory = sqlite3.Row
            yield SQLiteCursor(cursor)

    def insert(self, table: str, width: int, rows: Iterable[Sequence[object]]) -> None:
        """Many rows to a statement, which is a third faster than `executemany`."""
        marks, remaining = f"({','.join('?' * width)})", iter(rows)
        while some := list(islice(remaining, 100)):
            sql = f"INSERT INTO {table} VALUES {','.join([marks] * len(some))}"
            self._connection.execute(sql, list(chain.from_iterable(some)))

    def has_table(self, table: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def mark_format(self) -> None:
        super().mark_format()
        self.rows(f"PRAGMA user_version={base.FORMAT}")

    def hold_readers(self) -> None:
        """A reader of SQLite keeps the tables of its own moment."""

    def is_intact(self) -> bool:
        return self.rows("PRAGMA integrity_check(1)") == [("ok",)]

    def close(self) -> None:
        """The last to close folds the -wal into the file. Two at once may each leave it to the
        other, so whoever finds it still there offers once more."""
        with suppress(AttributeError):
            self._connection.close()
            if not self._unwritable and os.path.exists(f"{self.location}-wal"):
                time.sleep(os.getpid() % 8 / 4000)
                with (
                    suppress(sqlite3.Error),
                    closing(sqlite3.connect(self._uri, uri=True, timeout=0)) as again,
                ):
                    again.execute("PRAGMA application_id")

    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def _configure(self, *pragmas: str) -> None:
        with self._explained():
            for pragma in pragmas:
                self._connection.execute(f"PRAGMA {pragma}")

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        with self._explained():
            try:
                if write:
                    self._take_turn()
                else:
                    self._connection.execute("BEGIN")
                yield
                self._connection.commit()
            except BaseException:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
                raise

    def _take_turn(self) -> None:
        """SQLite's write lock works on every system and leaves no lock file behind.

        Its own wait backs off to 100 ms, which favours newcomers and ignores Ctrl-C, so we poll.
        A writer who has lately had to wait also pauses first, or it would never let the others in.
        """
        if self._unwritable:
            raise self._unwritable
        deadline = time.monotonic() + base.PATIENCE
        self._configure("busy_timeout=0", "cache_size=-65536")
        try:
            while True:
                if time.monotonic() < self._crowded_until:
                    time.sleep(_POLL)
                try:
                    self._connection.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if not is_busy(error) or time.monotonic() > deadline:
                        raise
                self._crowded_until = time.monotonic() + 100 * _POLL
        finally:
            self._connection.execute(f"PRAGMA busy_timeout={base.PATIENCE * 1000:.0f}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise explanation(error, self.label) from error


def is_database_file(path: str) -> bool:
    """Whether a path is a campaign, any other SQLite file, or the -wal or -shm beside one."""
    owner = next((path.removesuffix(end) for end in SIDE_FILES if path.endswith(end)), None)
    if owner and is_database_file(owner):
        return True
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    # Through SQLite: closing a plain handle would drop this process's locks on the file.
    probe = SQLiteDatabase(path, path)
    try:
        probe.rows("PRAGMA application_id")
    except StoreError as error:
        return error.code != "not-a-campaign"
    finally:
        probe.close()
    return os.path.getsize(path) >= 512
