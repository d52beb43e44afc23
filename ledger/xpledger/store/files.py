"""A campaign's file, and the side files that SQLite keeps beside it while it is open."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from xpledger.errors import StoreError

SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def new_file(path: str) -> Iterator[str]:
    """Another name to build under, so that a half-made campaign is never at the real one."""
    if path.endswith(SIDE_FILES) or "\0" in path or not os.path.basename(path):
        raise StoreError(
            "cannot-write",
            f'"{path}" cannot be the name of a campaign file.',
            "Choose a name such as campaign.xpl.",
        )
    unfinished = os.path.join(os.path.dirname(path), f"xpledger-{os.urandom(4).hex()}.part")
    try:
        # SQLite would replay another campaign's leftover -wal into the new file.
        if taken := next(filter(os.path.lexists, (path, f"{path}-wal", f"{path}-journal")), None):
            raise FileExistsError(None, None, taken)
        open(unfinished, "x").close()
        yield unfinished
        open(path, "x").close()
        os.replace(unfinished, path)
        _sync_folder(path)
    except FileExistsError as error:
        raise StoreError(
            "exists",
            f"{error.filename} already exists, and a campaign is never written over a file.",
            "Choose another file name.",
        ) from None
    except OSError as error:
        raise StoreError("cannot-write", f"Cannot create {path}: {error.strerror}.") from error
    finally:
        for suffix in ("", *SIDE_FILES):
            with suppress(OSError):
                os.remove(unfinished + suffix)


def has_log(path: str) -> bool:
    """Whether a -wal beside the file may hold batches that the file itself lacks."""
    try:
        return os.path.getsize(f"{path}-wal") > 0
    except OSError:
        return False


def _sync_folder(path: str) -> None:
    """So that a power cut cannot take the new name away. Windows cannot open a folder."""
    with suppress(OSError):
        folder = os.open(os.path.dirname(path) or os.curdir, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
