"""xpledger as this user's application: it runs once, and carries on where it stopped."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from xpledger import StoreError, XpledgerError
from xpledger_web.backups.taking_in import take_in
from xpledger_web.folders import data_folder, documents_folder, locked
from xpledger_web.lobby import launch_link
from xpledger_web.shelf import Shelf, Shelved, campaign_files, is_set_aside, without_path

#: The seconds for which a second start waits for the first to be ready.
PATIENCE = 30.0


class Notes(msgspec.Struct, frozen=True):
    #: The name of the file that was open.
    campaign: str = ""
    #: This computer's address on the network where it was left shared.
    shared_on: str = ""
    #: The ids of the campaigns that the list leaves out.
    hidden: list[str] = []
    #: While it runs: where, and the lobby's key.
    address: str = ""
    key: str = ""


class Desktop:
    def __init__(self) -> None:
        self.shelf = Shelf(data_folder() / "campaigns")
        self._file, self._writing = data_folder() / "app.json", Lock()

    @contextmanager
    def claim(self) -> Iterator[str | None]:
        """Gives a launch link if xpledger is running already. If not, this is the one that runs."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with locked(data_folder() / "app.lock", "IMMEDIATE", 0.2) as is_ours:
                if is_ours:
                    self.note(address="", key="")
                    try:
                        yield None
                    finally:
                        self.note(address="", key="")
                    return
            if (notes := self.notes()).address:
                yield launch_link(notes.address, notes.key)
                return
        problem = "xpledger is already running, but does not answer."
        raise StoreError("busy", problem, "Close its window, and start it again.")

    def take_in_documents(self, backups: Path | None) -> list[Shelved]:
        """Take in the campaigns of the documents folder. Gives those that have to stay, and why."""
        last, staying = self.notes().campaign, []

        def precedence(path: Path) -> tuple[bool, bool, float]:
            """Of several copies, the first becomes the live campaign."""
            return is_set_aside(path), path.name != last, -path.lstat().st_mtime

        with suppress(OSError):  # There may be no such folder.
            for path in sorted(campaign_files(documents_folder()), key=precedence):
                try:
                    take_in(path, self.shelf, backups)
                except XpledgerError as error:
                    staying.append(Shelved(path, problem=without_path(error.message, path)))
                except Exception as error:  # One bad file must not keep the application shut.
                    staying.append(Shelved(path, problem=f"It cannot be read: {error!r}."))
        return staying

    def last_campaign(self) -> Path | None:
        name = self.notes().campaign
        return next((each for each in self.shelf.files() if each.name == name), None)

    def notes(self) -> Notes:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.convert(json.loads(self._file.read_bytes()), Notes)
        return Notes()

    def note(self, **changes: Any) -> None:
        """Only the owner can read them. They are replaced whole, so a kill loses none."""
        with self._writing:
            new = self._file.with_suffix(".part")
            new.touch(mode=0o600)
            new.write_text(json.dumps(msgspec.structs.asdict(self.notes()) | changes))
            new.replace(self._file)
