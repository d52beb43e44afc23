"""A folder of campaigns: what is in it, and a free name for one more."""

import re
import unicodedata
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from xpledger import InputError, Ledger, Status, StoreError, XpledgerError

_ENDING = ".xpl"
#: A letter can take four bytes, and the whole path has to fit Windows' 260 characters.
_MOST_LETTERS = 40
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class Shelved(NamedTuple):
    """One file. It has a `status`, or else a `problem`."""

    path: Path
    #: What a request calls it.
    id: str
    changed: datetime | None = None
    status: Status | None = None
    problem: str = ""


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> list[Path]:
        """Without hidden ones, such as those that macOS leaves on a memory stick."""
        found = (each for each in self._everything() if each.suffix.lower() == _ENDING)
        return sorted(each for each in found if not each.name.startswith("."))

    def campaigns(self) -> list[Shelved]:
        """The latest to be played first, and those that cannot be read last."""
        read = map(_read, self.files())
        return sorted(read, key=lambda each: -each.changed.timestamp() if each.changed else 1)

    def find(self, id_: str) -> Path:
        for path in self.files():
            if _id(path) == id_:
                return path
        raise InputError("unknown-campaign", "That campaign is no longer in the folder.")

    def free_path(self, words: str) -> Path:
        """Only letters and digits are kept, and the name is free even where case is ignored."""
        stem = "-".join(re.findall(r"[^\W_]+", _folded(words)))[:_MOST_LETTERS].rstrip("-")
        if not stem or _WINDOWS_DEVICE.fullmatch(stem):
            stem = f"{stem}-campaign".lstrip("-")
        # A journal that has lost its file keeps the name too.
        taken = {_folded(each.name).partition(_ENDING)[0] for each in self._everything()}
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return self.folder / f"{next(each for each in stems if each not in taken)}{_ENDING}"

    def _everything(self) -> list[Path]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            return list(self.folder.iterdir())
        except OSError as error:
            problem = f"The folder {self.folder} cannot be used: {error.strerror}."
            raise StoreError("cannot-write", problem) from None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _id(path: Path) -> str:
    return sha256(path.name.encode(errors="backslashreplace")).hexdigest()[:16]


def _read(path: Path) -> Shelved:
    try:
        with Ledger.open(path) as ledger:
            status = ledger.status(limit=1)
        return Shelved(
            path, _id(path), datetime.fromtimestamp(path.stat().st_mtime).astimezone(), status
        )
    except XpledgerError as error:
        problem = str(error).replace(str(path), "This file")
    except Exception:  # Code that trusts the stored events can fail in any way on damaged ones.
        problem = "This file is damaged."
    return Shelved(path, _id(path), problem=problem)
