"""XLSX, ODS and XLS workbooks."""

from functools import partial
from typing import BinaryIO

from xpledger.importing.contents import Loaded
from xpledger.importing.proposing.reader import read_tables

_ZIPPED, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_own(opening: bytes) -> bool:
    return opening.startswith((_ZIPPED, _XLS))


def load(file: BinaryIO, name: str) -> Loaded:
    from xpledger.importing.files import workbook  # Its libraries take a while to load.

    is_old = file.read(len(_XLS)) == _XLS
    file.seek(0)
    return partial(read_tables, [[table] for table in workbook.sheets(file, name, is_old=is_old)])
