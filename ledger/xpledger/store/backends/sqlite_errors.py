"""What SQLite's errors mean to a referee."""

import sqlite3

from xpledger.errors import StoreError
from xpledger.store.backends import base
from xpledger.suggestions import Blank, suggest

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL)
_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) in _BUSY


def in_use() -> sqlite3.OperationalError:
    """For a file that someone else has open: it is waited for, just as a lock is."""
    error = sqlite3.OperationalError("the file is in use")
    error.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return error


def is_unwritable(error: sqlite3.Error) -> bool:
    return _code(error) in (*_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def explanation(error: sqlite3.Error, path: str) -> StoreError:
    match _code(error):
        case sqlite3.SQLITE_NOTADB:
            return not_a_campaign(path)
        case code if code in _BUSY:
            return base.busy()
        case sqlite3.SQLITE_CORRUPT:
            return StoreError(
                "damaged",
                f"The campaign is damaged: parts of {path} cannot be read.",
                suggest("To write a sound copy, if the entries survive", "backup", path=Blank.FILE),
                suggest("To go back to a backup", "recover", path=Blank.FILE),
            )
        case _ if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY_ROLLBACK:
            return StoreError(
                "read-only",
                f"A write to {path} was interrupted, and cannot be taken back while it is "
                "read-only.",
                f"Copy it and {path}-journal to a folder that you can write to.",
            )
        case sqlite3.SQLITE_READONLY:
            return read_only(path)
        case code if code in _FULL:
            return StoreError(
                "disk",
                f"The disk that holds {path} is full or failing ({error}).",
                "Nothing was recorded. Free some space and try again.",
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return cannot_open(path)
    return base.damaged(str(error))


def cannot_open(path: str) -> StoreError:
    return StoreError("cannot-open", f"Cannot open {path}: check its permissions.")


def not_a_campaign(path: str) -> StoreError:
    return StoreError("not-a-campaign", f"{path} is not an xpledger campaign.")


def read_only(path: str) -> StoreError:
    return StoreError(
        "read-only",
        f"{path} or its folder is read-only.",
        "Nothing was recorded. Copy the campaign to a folder that you can write to.",
    )


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
