"""Opening a file by what it holds, whatever it is called."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.table import Table, unreadable

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@contextmanager
def tables_in(
    path: str | os.PathLike[str],
    name: str,
    sheet: str | None,
    encoding: str | None,
    notices: list[str],
) -> Iterator[list[Table]]:
    with ExitStack() as stack:
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                raise unreadable(name, "it is a folder or a pipe, not a file")
            file = stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise unreadable(name, str(error.strerror)) from error
        bounds.check(status.st_size, bounds.FILE_BYTES, "bytes", name)
        opening = file.read(len(_ZIP))
        file.seek(0)
        if opening == _OLD_EXCEL:
            reason = "it is an old XLS workbook, or has a password"
            raise unreadable(name, reason, "Save it as XLSX or CSV, with no password.")
        if opening == _ZIP:
            from xpledger.importing import workbook

            yield workbook.tables(file, name, sheet, notices)
        elif sheet is not None:
            raise InputError("usage", f"--sheet is for a workbook, and {name} is not one.")
        else:
            from xpledger.importing import text

            yield text.tables(file, name, encoding, notices)
