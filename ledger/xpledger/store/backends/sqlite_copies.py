"""Copying a campaign's file page by page, a little at a time, so that no writer has to wait."""

import sqlite3
from contextlib import closing
from itertools import count

from xpledger.store.backends.sqlite_connections import POLL, as_it_is, begin_reading, patiently
from xpledger.store.backends.sqlite_leftovers import clear_strays, stamp

_PAGES_AT_ONCE = 256
#: SQLite starts again after each write. After this many times the work, it copies in one go.
_MOST_PASSES = 10


class _TooManyWrites(Exception):
    pass


def copy_pages(path: str, new_path: str) -> None:
    """The copy holds one moment of the campaign. Its caller flushes it to the disk."""
    steps = count()

    def watch(status: int, remaining: int, total: int) -> None:
        if next(steps) > _MOST_PASSES * (total // _PAGES_AT_ONCE + 1):
            raise _TooManyWrites

    def begin() -> sqlite3.Connection:
        return (begin_reading if clear_strays(path) else as_it_is)(path)

    with closing(sqlite3.connect(new_path, isolation_level=None)) as copy:
        copy.executescript("PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF")
        try:
            with closing(patiently(begin)) as source:
                source.rollback()  # Each step takes the lock for itself.
                source.backup(copy, pages=_PAGES_AT_ONCE, progress=watch, sleep=10 * POLL)
        except _TooManyWrites:
            with closing(patiently(begin)) as source:
                source.backup(copy)
        # With a stamp of its own, the copy is never taken for the file that a journal belongs to.
        # A file also keeps the stamp before its latest, so it takes two to lose the original's.
        copy.execute("PRAGMA trusted_schema=OFF")
        stamp(copy, new_path)
        stamp(copy, new_path)
