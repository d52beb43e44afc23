"""Writing an export or a page. It is written whole, and replaces only a file of its own type."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from mmap import ACCESS_READ, mmap
from typing import BinaryIO, NamedTuple

from xpledger.errors import InputError
from xpledger.store.backends.sqlite_connections import is_database
from xpledger.store.files import SIDE_FILES, inherit_permissions, whole_file
from xpledger.suggestions import Blank, retry


class FileType(NamedTuple):
    """Patterns that recognise an output of any version. They never match users' own text."""

    name: str
    start: bytes
    #: What only a copy with private notes holds.
    private: bytes
    #: What only a copy that left private notes out holds. Without it, a copy may be either.
    public: bytes = b""


_PAGE = rb"(?s)<!DOCTYPE html>(?=.*xpledger verify --receipt)"
_PRIVATE_PAGE = rb'<p class="warning">This copy includes private notes'
_KINDS = (
    FileType(
        "jsonl export", rb'\{"line":"xpledger"', rb'\A.*"private_notes":[1-9]', rb'"private":"'
    ),
    FileType(
        "csv export",
        rb"\xef\xbb\xbfEntry,Session,(?:Clock,)?Character,Kind,",
        rb"\A.*,Private note",
    ),
    FileType(
        "ledger export", rb"; .*, up to entry \d+", rb"\A.*with private notes\n| \| Private: "
    ),
    FileType("chronicle", _PAGE + rb'(?=.*<section id="story")', _PRIVATE_PAGE),
    FileType("character's page", _PAGE + rb'(?=.*<section id="sheet")', _PRIVATE_PAGE),
)


@contextmanager
def output_file(path: str, *, private: bool = False, force: bool = False) -> Iterator[BinaryIO]:
    """Without `force`, only an empty file or an earlier output of the same kind is replaced."""
    target = os.path.realpath(path)
    if any(is_database(target.removesuffix(ending)) for ending in SIDE_FILES):
        raise InputError(
            "exists",
            f"{path} is a campaign or another database, and is never written over.",
            retry("To write another file", output=Blank.FILE),
        )

    def put(unfinished: str, target: str) -> None:
        if os.path.exists(target):
            # Replacing a file must not get round its being read-only, nor show it to more people.
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only")
            if not force and os.path.getsize(target):
                _check_same_kind(path, _kinds_of(target), _kinds_of(unfinished))
            inherit_permissions(target, unfinished, 0o600 if private else 0o777)
        os.replace(unfinished, target)

    try:
        # A device or a pipe, such as /dev/stdout, cannot be replaced. Opening a folder says why.
        if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "wb") as file:
                yield file
        else:
            with whole_file(target, private=private, put=put) as new, open(new, "wb") as file:
                yield file
    except OSError as error:
        raise InputError("cannot-write", f"Cannot write {path}: {error.strerror}.") from error


def _check_same_kind(path: str, older: list[str], newer: list[str]) -> None:
    if not set(older) & set(newer):
        held = f"a {older[0]}, which is not what this would write" if older else "something else"
        raise InputError(
            "exists",
            f"{path} already holds {held}. It was left as it is.",
            retry("To write another file", output=Blank.FILE),
            retry("To replace it all the same", force=True),
        )


def _kinds_of(path: str) -> list[str]:
    """What a file could have been written as."""
    if not os.path.getsize(path):
        return []
    with open(path, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        for kind in _KINDS:
            if re.match(kind.start, content):
                public, private = kind.name, f"private {kind.name}"
                if re.search(kind.private, content):
                    return [private]
                return [public] if re.search(kind.public, content) else [public, private]
    return []
