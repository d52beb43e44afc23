"""What SQLite's errors mean to a referee."""

import sqlite3

from xpledger.errors import StoreError
from xpledger.store.backends import base

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL)


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) in _BUSY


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
                "If the entries survive, this writes a sound copy: xpledger backup NEW.xpl",
            )
        case sqlite3.SQLITE_READONLY:
            return read_only(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError(
                "disk",
                f"The disk that holds {path} is full or failing ({error}).",
                "Nothing was recorded. Free some space and try again.",
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return cannot_open(path)
    if isinstance(error, sqlite3.ProgrammingError):
        return StoreError("closed", f"{path} cannot be used: {error}")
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
