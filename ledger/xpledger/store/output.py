"""Writing a command's output to a file: never over a campaign, and never half of it."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from xpledger.errors import InputError
from xpledger.store.backends.sqlite import is_database_file


@contextmanager
def output_file(path: str) -> Iterator[BinaryIO]:
    """An older file at the path is replaced only once the new one is complete."""
    target = os.path.realpath(path)
    if is_database_file(target):
        raise InputError(
            "exists",
            f"{path} is a campaign or another database, and is never written over.",
            "Choose another file name.",
        )
    # A device or a pipe, such as /dev/stdout, cannot be replaced. Opening a folder says why not.
    in_place = not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path))
    unfinished = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(path if in_place else unfinished, "wb") as file:
            if not in_place and os.path.exists(target):
                _inherit_permissions(target, unfinished)
            yield file
            if not in_place:
                file.flush()
                os.fsync(file.fileno())
        if not in_place:
            os.replace(unfinished, target)
    except OSError as error:
        raise InputError("cannot-write", f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            os.remove(unfinished)


def _inherit_permissions(older: str, newer: str) -> None:
    """Replacing a file must not get round its being read-only, nor show it to more people."""
    if not os.access(older, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    # Some disks, such as a memory stick, have no permissions to set.
    with suppress(PermissionError):
        os.chmod(newer, os.stat(older).st_mode & 0o777)
