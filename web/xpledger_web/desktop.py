"""xpledger as this user's application: it runs once, and carries on where it stopped."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec
from platformdirs import user_data_path, user_documents_path

from xpledger import StoreError
from xpledger_web.lobby import launch_link
from xpledger_web.shelf import Shelf

#: The seconds for which a second start waits for the first to be ready.
PATIENCE = 30.0


class Notes(msgspec.Struct, frozen=True):
    #: The name of the file that was open.
    campaign: str = ""
    shared: bool = False
    #: While it runs: where, and the lobby's key.
    address: str = ""
    key: str = ""


class Desktop:
    def __init__(self) -> None:
        self.shelf = Shelf(user_documents_path() / "xpledger")
        self._folder = user_data_path("xpledger", appauthor=False)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file, self._writing = self._folder / "app.json", Lock()

    @contextmanager
    def claim(self) -> Iterator[str | None]:
        """Gives a launch link if xpledger is running already. If not, this is the one that runs.

        SQLite's lock works on every system, and ends with its process however that ends.
        """
        deadline = time.monotonic() + PATIENCE
        with closing(sqlite3.connect(self._folder / "app.lock", timeout=0.2)) as lock:
            while not _is_taken_now(lock):
                if (notes := self.notes()).address:
                    yield launch_link(notes.address, notes.key)
                    return
                if time.monotonic() > deadline:
                    problem = "xpledger is already running, but does not answer."
                    raise StoreError("busy", problem, "Close its window, and start it again.")
            self.note(address="", key="")
            try:
                yield None
            finally:
                self.note(address="", key="")

    def last_campaign(self) -> Path | None:
        name = self.notes().campaign
        return next((each for each in self.shelf.files() if each.name == name), None)

    def notes(self) -> Notes:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.convert(json.loads(self._file.read_bytes()), Notes)
        return Notes()

    def note(self, **changes: Any) -> None:
        """Only the owner can read them. Whoever reads half of them finds none, and looks again."""
        with self._writing:
            text = json.dumps(msgspec.structs.asdict(self.notes()) | changes)
            self._file.touch(mode=0o600)
            self._file.write_text(text)


def _is_taken_now(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
