"""Whether what a dead writer left beside a campaign file belongs to that file.

SQLite pairs a journal or a log with its database by name alone. If a backup has been copied into
the campaign's place since, it would play the one over the other, and spoil it. So each write
stamps the file, and a leftover that does not fit is renamed before SQLite can see it.
"""

import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache

from xpledger.store.backends.sqlite_connections import (
    as_it_is,
    begin_reading,
    has_log,
    was_interrupted,
)
from xpledger.store.backends.sqlite_errors import in_use, is_busy

_MARK = "xpledger stamp "
#: Where a journal's header has the random number that SQLite draws for each transaction.
_NONCE = slice(12, 16)
_NO_NONCE = "--------"
_OPEN_ELSEWHERE = 32  # Windows' ERROR_SHARING_VIOLATION
# A file that mixes pages of two versions fails this: its trees or its counts of entries are wrong.
_HANGS_TOGETHER = """
    SELECT (SELECT * FROM pragma_integrity_check) = 'ok'
        AND count(*) = (SELECT count(*) FROM entries)
        AND count(*) = (SELECT count(*) FROM stored_events WHERE originator_id <> 'seals')
        AND count(DISTINCT number) = max(number)
        AND (SELECT count(*) = max(originator_version)
                AND instr(CAST(state AS text), '"last":' || (SELECT max(number) FROM entries))
             FROM stored_events WHERE originator_id = 'seals')
    FROM entries JOIN stored_events ON originator_id = stream AND originator_version = version
"""


def stamp(connection: sqlite3.Connection, path: str) -> None:
    """Give the file a new stamp, as the first change of a write.

    The journal keeps the old stamp. The file also records which journal it is written under, as
    the old stamp followed by the journal's nonce.
    """
    connection.execute("CREATE TABLE IF NOT EXISTS stamp AS SELECT '' AS latest, '' AS journal")
    latest = _MARK + os.urandom(16).hex()
    # The row keeps its length, so that no scrap of an older one is left on its page.
    sql = "UPDATE stamp SET latest = ?, journal = substr(latest, -32) || ?"
    connection.execute(sql, [latest, _NO_NONCE])
    with suppress(FileNotFoundError), open(f"{path}-journal", "rb") as journal:
        nonce = journal.read(_NONCE.stop)[_NONCE].hex() or _NO_NONCE
        connection.execute("UPDATE stamp SET journal = substr(journal, 1, 32) || ?", [nonce])


def clear_strays(path: str) -> bool:
    """Set aside any leftover of another file. Gives False if one cannot be moved."""
    cleared, log = True, f"{path}-wal"
    if os.path.exists(f"{path}-journal") and was_interrupted(path):
        cleared = _clear(path, "-journal", lambda: _journal_fits(path))
    if has_log(path):
        cleared &= _clear(path, "-wal", lambda: _log_fits(path, _state(path), _state(log)))
    return cleared


def _clear(path: str, ending: str, fits: Callable[[], bool]) -> bool:
    leftover = path + ending
    # One that has just gone, or that we may not read, is left to SQLite.
    with suppress(OSError), _pinned(leftover) as claim:
        if fits() or not claim():
            return True
        try:
            os.replace(leftover, f"{leftover}.stray")
        except OSError as error:
            if getattr(error, "winerror", None) == _OPEN_ELSEWHERE:
                raise in_use() from None
            return not os.path.exists(leftover)
        os.remove(f"{path}-shm")
    return True


@contextmanager
def _pinned(leftover: str) -> Iterator[Callable[[], bool]]:
    """Gives a way to claim the file, which fails if the name has since gone to another.

    Another program may have cleared it too, and may already have a live file of that name.
    """
    if sys.platform == "win32":
        # Windows renames no live file. Holding this one would keep SQLite from deleting it.
        yield lambda: True
    else:
        import fcntl

        def claim() -> bool:
            fcntl.flock(file, fcntl.LOCK_EX)
            return os.path.samestat(os.fstat(file.fileno()), os.stat(leftover))

        with open(leftover, "rb") as file:
            yield claim


def _journal_fits(path: str) -> bool:
    """True unless the stamps prove otherwise, since half a commit needs its journal."""
    with open(f"{path}-journal", "rb") as journal:
        # The stamp is a write's first change, so its page is among the first few.
        content = journal.read(2**20)
    if not (found := re.search(_MARK.encode() + rb"([0-9a-f]{32})", content)):
        return True
    old, nonce = found[1].decode(), content[_NONCE].hex()
    try:
        with closing(as_it_is(path)) as alone:
            if not alone.execute("SELECT 1 FROM sqlite_master WHERE name = 'stamp'").fetchall():
                return False
            ((latest, written_under),) = alone.execute("SELECT * FROM stamp")
    except (sqlite3.Error, ValueError):
        return True
    return latest == _MARK + old or written_under in (old + nonce, old + _NO_NONCE)


@lru_cache(maxsize=16)
def _log_fits(path: str, *states: object) -> bool:
    """Format 1 has no stamps, so its log is tried. That is slow, and `states` key the cache."""
    with suppress(sqlite3.Error, MemoryError, AttributeError), closing(as_it_is(path)) as alone:
        # The header's 19th byte is 1 in a file that uses no log.
        if alone.serialize()[18:19] == b"\x01":
            return False
    return _hangs_together(begin_reading, path) or not _hangs_together(as_it_is, path)


def _hangs_together(begin: Callable[[str], sqlite3.Connection], path: str) -> bool:
    try:
        with closing(begin(path)) as connection:
            return bool(connection.execute(_HANGS_TOGETHER).fetchone()[0])
    except sqlite3.Error as error:
        if is_busy(error):
            raise
        return False


def _state(path: str) -> tuple[int, ...]:
    found = os.stat(path)
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
