"""A folder of campaigns: what is in it, and a free name for one more."""

import re
import unicodedata
from contextlib import suppress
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
    changed: datetime | None = None
    status: Status | None = None
    problem: str = ""

    @property
    def id(self) -> str:
        return file_id(self.path)

    @property
    def is_set_aside(self) -> bool:
        return is_set_aside(self.path)


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> list[Path]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            return campaign_files(self.folder)
        except OSError as error:
            problem = f"The folder {self.folder} cannot be used: {error.strerror}."
            raise StoreError("cannot-write", problem) from None

    def campaigns(self) -> list[Shelved]:
        """The latest to be played first, and those that were set aside or cannot be read last."""
        read = map(shelved, self.files())
        return sorted(
            read, key=lambda e: (e.is_set_aside, -e.changed.timestamp() if e.changed else 1)
        )

    def has(self, campaign_id: str, receipt: str = "") -> bool:
        for path in self.files():
            with suppress(XpledgerError), Ledger.open(path) as ledger:
                is_live = ledger.campaign_id() == campaign_id and not is_set_aside(path)
                if is_live and (not receipt or ledger.has_receipt(receipt)):
                    return True
        return False

    def find(self, id_: str) -> Path:
        for path in self.files():
            if file_id(path) == id_:
                return path
        raise InputError("unknown-campaign", "That campaign is no longer in the folder.")

    def free_path(self, name: str) -> Path:
        """For a file of that name or a numbered one, which is free even where case is ignored."""
        self.files()  # That makes the folder.
        # A journal that has lost its file keeps the name too.
        taken = {_folded(each.name).partition(_ENDING)[0] for each in self.folder.iterdir()}
        stem = Path(name).stem
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        free = next(each for each in stems if _folded(each).partition(_ENDING)[0] not in taken)
        return self.folder / f"{free}{_ENDING}"


def campaign_files(folder: Path) -> list[Path]:
    """Without hidden ones, such as those that macOS leaves on a memory stick."""
    found = (each for each in folder.iterdir() if each.suffix.lower() == _ENDING)
    return sorted(each for each in found if not each.name.startswith("."))


def file_stem(words: str) -> str:
    """Only letters and digits are kept."""
    stem = "-".join(re.findall(r"[^\W_]+", _folded(words)))[:_MOST_LETTERS].rstrip("-")
    return stem if stem and not _WINDOWS_DEVICE.fullmatch(stem) else f"{stem}-campaign".lstrip("-")


def file_name(words: str) -> str:
    return file_stem(words) + _ENDING


def file_id(path: Path) -> str:
    """What a request calls a file, since none may give a path."""
    return sha256(path.name.encode(errors="backslashreplace")).hexdigest()[:16]


def is_set_aside(path: Path) -> bool:
    """Whether it is what a recovery kept."""
    return "-before-recovery" in path.stem


def shelved(path: Path) -> Shelved:
    try:
        with Ledger.open(path) as ledger:
            status = ledger.status(limit=1)
        return Shelved(path, datetime.fromtimestamp(path.stat().st_mtime).astimezone(), status)
    except XpledgerError as error:
        problem = without_path(str(error), path)
    except Exception:  # Code that trusts the stored events can fail in any way on damaged ones.
        problem = "This file is damaged."
    return Shelved(path, problem=problem)


def without_path(message: str, path: Path) -> str:
    """For beside the file's name."""
    message = message.replace(str(path), "this file")
    return message[:1].upper() + message[1:]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
