"""A folder of pages. Each is stamped, so that the next run knows which files are its own."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from xpledger.errors import InputError
from xpledger.store.output import output_file
from xpledger.suggestions import Blank, retry

_STAMP = re.compile(
    rb'<!DOCTYPE html>.*?<meta name="xpledger-folder" content="([^"]*)">', re.DOTALL
)
_HEAD = 400


class Folder:
    def __init__(self, path: str, campaign: str, private: bool) -> None:
        self._path, self._campaign, self._private = path, campaign, private
        self._earlier: set[str] = set()
        #: The size of each page of this run, by name. Other processes may have written some.
        self.written: dict[str, int] = {}

    def stamp(self, name: str) -> str:
        """It holds the page's name, so that a copy kept under another name is left alone."""
        return f"{self._campaign} {name} {'private' if self._private else 'public'}"

    def prepare(self, wanted: Callable[[str], bool], force: bool) -> None:
        """Refuses, before any page is written, if one would replace something else."""
        try:
            if not self._path:
                raise FileNotFoundError(0, "it has no name")
            if not os.path.isdir(self._path):
                os.makedirs(self._path, 0o700 if self._private else 0o777)
            for file in sorted(Path(self._path).iterdir()):
                found = _stamp_of(file) if file.suffix.lower() == ".html" else ""
                if found.startswith(f"{self._campaign} {file.name} "):
                    self._earlier.add(file.name)
                # Windows and macOS take Index.html and index.html for one file.
                in_the_way = file.name in self._earlier or wanted(file.name.lower())
                if in_the_way and found != self.stamp(file.name):
                    self._check_replaceable(file, found, force)
        except FileExistsError:
            problem = f"{self._path} is a file, and the pages need a folder."
            raise InputError("exists", problem, retry("To name one", output=Blank.FOLDER)) from None
        except OSError as error:
            raise self._failure(error) from error

    def write(self, name: str, page: str) -> int:
        """Gives its size."""
        path = os.path.join(self._path, name)
        with output_file(path, private=self._private, force=True) as file:
            return file.write(page.encode())

    def remove_outdated(self) -> list[str]:
        """The earlier pages that were not written again: of a renamed or void character, say."""
        outdated = sorted(self._earlier.difference(self.written))
        try:
            for name in outdated:
                Path(self._path, name).unlink(missing_ok=True)
        except OSError as error:
            raise self._failure(error) from error
        return outdated

    def _check_replaceable(self, file: Path, found: str, force: bool) -> None:
        if file.is_file() and (force or not file.stat().st_size):
            return
        if file.name in self._earlier:
            held = f"a page {'without' if self._private else 'with'} private notes"
        elif found and not found.startswith(self._campaign):
            held = "a page of another campaign"
        else:
            held = "something else"
        raise InputError(
            "exists",
            f"{file} already holds {held}. The folder was left as it is.",
            retry("To write to another folder", output=Blank.FOLDER),
            *[retry("To replace it all the same", force=True)] * file.is_file(),
        )

    def _failure(self, error: OSError) -> InputError:
        where = error.filename or self._path or "the folder"
        return InputError("cannot-write", f"Cannot write {where}: {error.strerror}.")


def _stamp_of(file: Path) -> str:
    if not file.is_file():
        return ""
    with file.open("rb") as opened:
        found = _STAMP.match(opened.read(_HEAD))
    return found[1].decode(errors="replace") if found else ""
