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
from xpledger.store import database
from xpledger.store.database import Database, Location

APPLICATION_ID = int.from_bytes(b"XPLG")
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL)
_SAFETY = ("synchronous=FULL", "fullfsync=ON", "trusted_schema=OFF")
_SIDE_FILES = ("-wal", "-shm", "-journal")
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
    originator_id_type = "text"

    def __init__(self, path: str, label: str, unwritable: StoreError | None = None) -> None:
        """`unwritable` is why nothing can be written here, if that is already known."""
        Database.__init__(self, os.path.realpath(path), label)
        path = self.location
        if not all(os.access(each, os.W_OK) for each in (path, os.path.dirname(path))):
            unwritable = _read_only(label)
        self._unwritable = unwritable
        # Even a reader makes a -wal file, unless it is told that nothing can change.
        frozen = unwritable and not _has_log(path)
        escaped = path.removeprefix("/").replace(os.sep, "/").translate(_ESCAPES)
        self._uri = f"file:///{escaped}?{'mode=ro&immutable=1' if frozen else 'mode=rw'}"
        with self._explained():
            self._connection = sqlite3.connect(
                self._uri,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
                timeout=database.PATIENCE,
            )

    @classmethod
    def open(cls, location: Location) -> "SQLiteDatabase":
        path = os.fspath(location)
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise _not_a_campaign(path)
        except PermissionError:
            raise _cannot_open(path) from None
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
                    raise _not_a_campaign(self.label)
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
        """Built under another name, so that a half-made campaign is never at the real one."""
        path = os.fspath(location)
        if path.endswith(_SIDE_FILES) or "\0" in path or not os.path.basename(path):
            raise StoreError(
                "cannot-write",
                f'"{path}" cannot be the name of a campaign file.',
                "Choose a name such as campaign.xpl.",
            )
        unfinished = os.path.join(os.path.dirname(path), f"xpledger-{os.urandom(4).hex()}.part")
        try:
            # SQLite would replay another campaign's leftover -wal into the new file.
            if taken := next(
                filter(os.path.lexists, (path, f"{path}-wal", f"{path}-journal")), None
            ):
                raise FileExistsError(None, None, taken)
            open(unfinished, "x").close()
            self = cls(unfinished, path)
            try:
                self._configure(
                    "page_size=16384",
                    *_SAFETY,
                    f"application_id={APPLICATION_ID}",
                    f"user_version={database.FORMAT}",
                )
                with self.atomic(write=True):
                    yield self
                self._configure("journal_mode=WAL")
            finally:
                self.close()
            open(path, "x").close()
            os.replace(unfinished, path)
            _sync_folder(path)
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
                with suppress(OSError):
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
        """Many rows to a statement, which is a third faster than `executemany`."""
        marks, remaining = f"({','.join('?' * width)})", iter(rows)
        while some := list(islice(remaining, 100)):
            sql = f"INSERT INTO {table} VALUES {','.join([marks] * len(some))}"
            self._connection.execute(sql, list(chain.from_iterable(some)))

    def has_table(self, table: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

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
        """
        if self._unwritable:
            raise self._unwritable
        deadline = time.monotonic() + database.PATIENCE
        self._configure("busy_timeout=0", "cache_size=-65536")
        try:
            while True:
                try:
                    self._connection.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if _code(error) not in _BUSY or time.monotonic() > deadline:
                        raise
                time.sleep(0.002)
        finally:
            self._connection.execute(f"PRAGMA busy_timeout={database.PATIENCE * 1000:.0f}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explanation(error) from error

    def _explanation(self, error: sqlite3.Error) -> StoreError:
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                return _not_a_campaign(self.label)
            case code if code in _BUSY:
                return database.busy()
            case sqlite3.SQLITE_CORRUPT:
                return StoreError(
                    "damaged",
                    f"The campaign is damaged: parts of {self.label} cannot be read.",
                    "If the entries survive, this writes a sound copy: xpledger backup NEW.xpl",
                )
            case sqlite3.SQLITE_READONLY:
                return _read_only(self.label)
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return StoreError(
                    "disk",
                    f"The disk that holds {self.label} is full or failing ({error}).",
                    "Nothing was recorded. Free some space and try again.",
                )
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return _cannot_open(self.label)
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


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _has_log(path: str) -> bool:
    """Whether a -wal beside the file may hold batches that the file itself lacks."""
    try:
        return os.path.getsize(f"{path}-wal") > 0
    except OSError:
        return False


def _sync_folder(path: str) -> None:
    """So that a power cut cannot take the new name away. Windows cannot open a folder."""
    with suppress(OSError):
        folder = os.open(os.path.dirname(path) or os.curdir, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _cannot_open(path: str) -> StoreError:
    return StoreError("cannot-open", f"Cannot open {path}: check its permissions.")


def _not_a_campaign(path: str) -> StoreError:
    return StoreError("not-a-campaign", f"{path} is not an xpledger campaign.")


def _read_only(path: str) -> StoreError:
    return StoreError(
        "read-only",
        f"{path} or its folder is read-only.",
        "Nothing was recorded. Copy the campaign to a folder that you can write to.",
    )
