"""A campaign in one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from xpledger.errors import StoreError
from xpledger.store import database
from xpledger.store.database import Database, Location

APPLICATION_ID = int.from_bytes(b"XPLG")
_SIDE_FILES = ("-wal", "-shm", "-journal")
_ESCAPES = str.maketrans({special: f"%{ord(special):02X}" for special in "%?#"})


class SQLiteDatabase(Database, SQLiteDatastore):
    blob = "BLOB"
    clustered = "WITHOUT ROWID"
    originator_id_type = "text"

    def __init__(self, path: str, label: str) -> None:
        Database.__init__(self, os.path.realpath(path), label)
        path = self.location
        self._writable = all(os.access(each, os.W_OK) for each in (path, os.path.dirname(path)))
        # Even a reader makes a -wal file, unless it is told that nothing can change.
        frozen = not self._writable and not os.path.exists(f"{path}-wal")
        mode = "mode=ro&immutable=1" if frozen else "mode=rw"
        escaped = path.removeprefix("/").replace(os.sep, "/").translate(_ESCAPES)
        with self._explained():
            self._connection = sqlite3.connect(
                f"file:///{escaped}?{mode}",
                uri=True,
                isolation_level=None,
                check_same_thread=False,
                timeout=database.PATIENCE,
            )

    @classmethod
    def open(cls, location: Location) -> "SQLiteDatabase":
        path = os.fspath(location)
        if not os.path.exists(path):
            raise StoreError(
                "no-campaign",
                f"There is no campaign at {path}.",
                "Start one with `xpledger init NAME`, or point to yours with -c FILE.",
            )
        if not os.path.isfile(path):
            raise _not_a_campaign(path)
        self = cls(path, path)
        try:
            if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
                raise _not_a_campaign(path)
            self.check_format(self.rows("PRAGMA user_version")[0][0])
            extras = (
                "SELECT type || ' ' || name FROM sqlite_master WHERE type IN (?, ?) OR sql LIKE ?"
            )
            self.refuse_extras(
                [row[0] for row in self.rows(extras, "trigger", "view", "%CONFLICT%")]
            )
            self._configure()
        except BaseException:
            self.close()
            raise
        return self

    @classmethod
    @contextmanager
    def create(cls, location: Location) -> Iterator["SQLiteDatabase"]:
        """Built under another name, so that a half-made campaign is never at the real one."""
        path = os.fspath(location)
        unfinished = f"{path}.{os.urandom(4).hex()}.part"
        try:
            # SQLite would replay another campaign's leftover -wal into the new file.
            if taken := next(filter(os.path.lexists, (path, f"{path}-wal")), None):
                raise FileExistsError(None, None, taken)
            open(unfinished, "x").close()
            self = cls(unfinished, path)
            try:
                self._configure(
                    f"application_id={APPLICATION_ID}", f"user_version={database.FORMAT}"
                )
                with self.atomic(write=True):
                    yield self
                self._configure("journal_mode=WAL")
            finally:
                self.close()
            open(path, "x").close()
            os.replace(unfinished, path)
        except FileExistsError as error:
            raise StoreError(
                "exists",
                f"{error.filename} already exists, and a campaign is never written over a file.",
                "Choose another file name.",
            ) from None
        except OSError as error:
            raise StoreError("cannot-write", f"Cannot create {path}: {error.strerror}.") from error
        finally:
            for suffix in ("", *_SIDE_FILES):
                with suppress(OSError, ValueError):
                    os.remove(unfinished + suffix)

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
        self._connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * width)})", rows)

    def has_table(self, table: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def close(self) -> None:
        with suppress(AttributeError):
            self._connection.close()

    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def _configure(self, *pragmas: str) -> None:
        with self._explained():
            for pragma in ("synchronous=FULL", "fullfsync=ON", "trusted_schema=OFF", *pragmas):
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
        """
        if not self._writable:
            raise _read_only(self.label)
        deadline = time.monotonic() + database.PATIENCE
        self._configure("busy_timeout=0", "cache_size=-65536")
        while True:
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                if time.monotonic() > deadline:
                    raise database.busy() from error
                time.sleep(0.002)
        self._connection.execute(f"PRAGMA busy_timeout={database.PATIENCE * 1000:.0f}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explanation(error) from error

    def _explanation(self, error: sqlite3.Error) -> StoreError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return _not_a_campaign(self.label)
            case sqlite3.SQLITE_BUSY:
                return database.busy()
            case sqlite3.SQLITE_READONLY:
                return _read_only(self.label)
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return StoreError(
                    "disk",
                    f"The disk that holds {self.label} is full or failing ({error}).",
                    "Nothing was recorded. Free some space and try again.",
                )
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return StoreError(
                    "cannot-open", f"Cannot open {self.label}: check its permissions."
                )
        if isinstance(error, sqlite3.ProgrammingError):
            return StoreError("closed", f"{self.label} cannot be used: {error}")
        return database.damaged(str(error))


def is_database_file(path: str) -> bool:
    """Whether a path is a campaign, any other SQLite file, or the -wal or -shm beside one."""
    owner = next((path.removesuffix(end) for end in _SIDE_FILES if path.endswith(end)), None)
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


def _not_a_campaign(path: str) -> StoreError:
    return StoreError("not-a-campaign", f"{path} is not an xpledger campaign.")


def _read_only(path: str) -> StoreError:
    return StoreError(
        "read-only",
        f"{path} or its folder is read-only.",
        "Nothing was recorded. Copy the campaign to a folder that you can write to.",
    )
