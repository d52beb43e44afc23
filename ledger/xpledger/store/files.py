"""The one way in which a file is written: under another name, until it is whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

#: What SQLite may keep beside a database, by the end of its name.
SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def whole_file(path: str, *, private: bool, put: Callable[[str, str], None]) -> Iterator[str]:
    """Gives an empty file to fill. If the block succeeds, `put` moves that to the path.

    A `private` file can be read by its owner alone, from its first byte.
    """
    folder = os.path.dirname(path)
    unfinished = os.path.join(folder, f"xpledger-{os.urandom(4).hex()}.part")
    os.close(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666))
    try:
        yield unfinished
        _flush(unfinished, os.O_WRONLY)
        put(unfinished, path)
        # So that a power cut cannot take the new name away. Windows cannot open a folder.
        with suppress(OSError):
            _flush(folder or os.curdir, os.O_RDONLY)
    finally:
        for suffix in ("", *SIDE_FILES):
            with suppress(OSError):
                os.remove(unfinished + suffix)


def put_new(unfinished: str, path: str) -> None:
    """Of several who want one name, all but the first get FileExistsError."""
    try:
        os.link(unfinished, path)
    except OSError:  # The name is taken, or the disk has no links, as a memory stick has none.
        open(path, "x").close()
        os.replace(unfinished, path)


def inherit_permissions(older: str, newer: str, most: int = 0o777) -> None:
    # Some disks, such as a memory stick, have no permissions to set.
    with suppress(PermissionError):
        found = os.stat(older)
        os.chmod(newer, found.st_mode & most)
        if hasattr(os, "chown"):
            os.chown(newer, found.st_uid if os.geteuid() == 0 else -1, found.st_gid)


def _flush(path: str, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
