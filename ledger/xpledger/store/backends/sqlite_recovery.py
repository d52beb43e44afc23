"""Putting a finished file in a campaign's place, and keeping what was there."""

import os
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from itertools import count

from xpledger.store.backends import base
from xpledger.store.backends.sqlite_connections import POLL, begin_writing, patiently, uses_log
from xpledger.store.backends.sqlite_errors import explanation
from xpledger.store.backends.sqlite_leftovers import clear_strays
from xpledger.store.files import SIDE_FILES, inherit_permissions


def displace(unfinished: str, path: str, label: str) -> str | None:
    """Gives the new name of the older file, if there was one."""
    with ExitStack() as turn:
        if existed := os.path.exists(path):
            _wait_for_writers(turn, path, label)
            inherit_permissions(path, unfinished)
        kept = _free_name(path)
        if existed:
            _keep(path, kept)
        for ending in SIDE_FILES:
            with suppress(FileNotFoundError):
                os.replace(path + ending, kept + ending)
        os.replace(unfinished, path)
    return kept if existed else None


def _wait_for_writers(turn: ExitStack, path: str, label: str) -> None:
    try:
        patiently(lambda: clear_strays(path))
        connection = turn.enter_context(closing(patiently(lambda: begin_writing(path))))
    except sqlite3.Error as error:
        # Nobody can be writing to a file that is past reading.
        if (fault := explanation(error, label)).code not in ("damaged", "not-a-campaign"):
            raise fault from error
    else:
        # Closing folds a log into its file. Windows renames no file that is open.
        if os.name == "nt" or uses_log(connection):
            connection.close()


def _free_name(path: str) -> str:
    stem, suffix = os.path.splitext(path)
    names = (f"{stem}-before-recovery{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(n for n in names if not any(os.path.lexists(n + end) for end in ("", *SIDE_FILES)))


def _keep(path: str, kept: str) -> None:
    """A second name, where the disk has them, leaves no moment without a campaign."""
    if os.name != "nt":
        with suppress(OSError):
            return os.link(path, kept)
    deadline = time.monotonic() + base.PATIENCE
    while True:
        try:
            return os.rename(path, kept)
        except PermissionError:
            if os.name != "nt":
                raise
            if time.monotonic() > deadline:
                raise base.busy() from None
        time.sleep(POLL)
