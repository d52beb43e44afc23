"""Beginning a transaction on a campaign file, in whatever state the file and its folder are.

A campaign is in SQLite's rollback mode, where a commit is written into the file itself. Format 1
used a write-ahead log, and such a file keeps it until its first write.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from random import random
from typing import TypeVar

from xpledger.store.backends import base
from xpledger.store.backends.sqlite_errors import is_busy, is_unwritable

T = TypeVar("T")

#: How often a wait looks again, in seconds.
POLL = 0.001
_ESCAPES = str.maketrans({special: f"%{ord(special):02X}" for special in "%?#"})
_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_DURABLE = ("synchronous=FULL", "fullfsync=ON")


def patiently(attempt: Callable[[], T]) -> T:
    """SQLite's own wait backs off to 100 ms, which favours newcomers, and it ignores Ctrl-C."""
    deadline = time.monotonic() + base.PATIENCE
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
        time.sleep(2 * POLL * random())


def begin_writing(path: str, *settings: str) -> sqlite3.Connection:
    with _connected(path, "mode=rw", *_DURABLE, "cache_size=-65536", *settings) as connection:
        logged = uses_log(connection)
        # A commit then blanks the journal before deleting it. Windows puts off a deletion while
        # anyone has the file open, and a journal that lingered would take the commit back.
        # A log is then written only by a connection that has the file to itself. Before 3.51.3,
        # SQLite can lose a commit that races another connection's checkpoint.
        connection.execute("PRAGMA locking_mode=EXCLUSIVE")
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            if logged:  # Waiting writers block each other, so each pauses for a random time.
                connection.close()
                time.sleep(50 * POLL * random())
            raise
        return connection


def begin_reading(path: str) -> sqlite3.Connection:
    """No right to write is needed, and no byte of the file or of its log is changed."""
    logged = has_log(path)
    if not (logged or os.access(path, os.W_OK)):
        # SQLite would make side files for a format 1 file, and be unable to remove them.
        with closing(as_it_is(path)) as alone:
            if alone.execute("PRAGMA user_version").fetchone() == (1,):
                return as_it_is(path)
    try:
        # Writable only so that SQLite can roll back half a commit. Never with a log, since
        # closing the connection would move the log into the file.
        return _reading(path, "mode=rw" if is_writable(path) and not logged else "mode=ro")
    except sqlite3.OperationalError as error:
        if not is_unwritable(error) or os.path.exists(f"{path}-journal"):
            raise
    # There is no room, or no right, to make a log's side files. Nobody can be writing, then.
    if logged:
        return _reading(path, f"mode=ro&vfs={_NO_LOCKS}", "locking_mode=EXCLUSIVE")
    return as_it_is(path)


def as_it_is(path: str) -> sqlite3.Connection:
    """The file alone: no lock is taken, and no side file is looked at.

    Even a glance goes through SQLite. Closing a plain handle would drop every lock that this
    process holds on the file.
    """
    with _connected(path, "mode=ro&immutable=1") as connection:
        return connection


def was_interrupted(path: str) -> bool:
    """Whether the next reader would play a journal over the file, to take back half a commit."""
    try:
        _reading(path, "mode=ro").close()
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK
    return False


def is_writable(path: str) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, os.path.dirname(path)))


def uses_log(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA journal_mode").fetchone() == ("wal",))


def has_log(path: str) -> bool:
    """Whether a -wal beside the file may hold batches that the file itself lacks."""
    try:
        return os.path.getsize(f"{path}-wal") > 0
    except OSError:
        return False


def is_database(path: str) -> bool:
    """Whether a path is a campaign or any other SQLite file, sound or not."""
    if not os.path.isfile(path) or os.path.getsize(path) < 512:
        return False
    try:
        with closing(as_it_is(path)) as connection:
            connection.execute("PRAGMA application_id")
    except sqlite3.Error as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    return True


def _reading(path: str, query: str, *settings: str) -> sqlite3.Connection:
    with _connected(path, query, *settings) as connection:
        connection.execute("BEGIN")
        connection.execute("PRAGMA application_id").fetchall()  # The first read takes the lock.
        return connection


@contextmanager
def _connected(path: str, query: str, *settings: str) -> Iterator[sqlite3.Connection]:
    """The connection is left open if the block succeeds."""
    escaped = path.removeprefix("/").replace(os.sep, "/").translate(_ESCAPES)
    connection = sqlite3.connect(
        f"file:///{escaped}?{query}",
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        timeout=0,
    )
    try:
        for setting in ("trusted_schema=OFF", *settings):
            connection.execute(f"PRAGMA {setting}")
        yield connection
    except BaseException:
        connection.close()
        raise
