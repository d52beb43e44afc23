"""Opening a file, and telling its kind by what it holds, whatever it is called."""

import io
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.bounds import unreadable

File = str | os.PathLike[str] | BinaryIO


def name_of(file: File, name: str | None) -> str:
    """Only the file's own name is stored: its folder may say more than the players should see."""
    path = name or (file if isinstance(file, str | os.PathLike) else getattr(file, "name", None))
    if not isinstance(path, str | os.PathLike):
        raise InputError("usage", "An open file needs a name, by which it is known again.")
    return os.path.basename(os.path.normpath(path)).encode(errors="replace").decode()[:255]


@contextmanager
def opened(file: File, name: str) -> Iterator[BinaryIO]:
    """A file that can be read more than once. The caller's own is left open."""
    with ExitStack() as stack:
        try:
            if isinstance(file, str | os.PathLike):
                if not stat.S_ISREG(os.stat(file).st_mode):
                    raise unreadable(name, "it is a folder or a pipe, not a file")
                file = stack.enter_context(open(file, "rb"))
            elif isinstance(file, io.TextIOBase):
                raise unreadable(name, "it was opened as text, and not as bytes")
            elif not file.seekable():
                stream, file = file, stack.enter_context(tempfile.TemporaryFile())
                while file.tell() <= bounds.largest().file_bytes and (
                    chunk := stream.read(1 << 20)
                ):
                    file.write(chunk)
            bounds.check(file.seek(0, os.SEEK_END), bounds.largest().file_bytes, "bytes", name)
        except OSError as error:
            raise unreadable(name, str(error.strerror)) from error
        yield file
