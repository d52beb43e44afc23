"""This user's folders, and the locks by which their programs keep out of each other's way."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path, user_documents_path


def data_folder() -> Path:
    """For live campaigns and logins. No system syncs it."""
    folder = user_data_path("xpledger", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def documents_folder() -> Path:
    """It is often synced, which is right for a backup and wrong for a live campaign."""
    return user_documents_path() / "xpledger"


def backups_folder() -> Path:
    return documents_folder() / "backups"


def computer_id() -> str:
    """From an empty file with a random name. A copy of the data folder is another computer."""
    if not any(data_folder().glob("computer-*")):
        (data_folder() / f"computer-{secrets.token_hex(4)}").touch()
    file = min(data_folder().glob("computer-*"))  # Two programs may each have made one.
    return sha256(f"{file.name} {file.stat().st_ino}".encode()).hexdigest()[:8]


def lock_file(subject: object) -> Path:
    folder = data_folder() / "locks"
    folder.mkdir(exist_ok=True)
    return folder / sha256(str(subject).encode(errors="replace")).hexdigest()[:16]


@contextmanager
def locked(
    file: Path, how: Literal["DEFERRED", "IMMEDIATE", "EXCLUSIVE"], seconds: float = 0
) -> Iterator[bool]:
    """Gives False if another holds the lock. DEFERRED is a reader's, and IMMEDIATE a writer's.

    SQLite's locks work on every system, and end with their process however that ends.
    """
    with closing(sqlite3.connect(file, timeout=seconds, check_same_thread=False)) as connection:
        is_free = True
        try:
            connection.execute(f"BEGIN {how}").execute("PRAGMA user_version").fetchall()
        except sqlite3.Error as error:  # Nobody is writing to a damaged or read-only file.
            is_free = error.sqlite_errorcode != sqlite3.SQLITE_BUSY
        yield is_free
