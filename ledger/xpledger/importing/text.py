"""CSV and TSV files."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import chardet

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.table import Table, unreadable

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# Only one code page: given more, chardet reads a short "Hélène" as Czech and "Zoë" as Arabic.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE = 32_000_000
_NAME_IT = 'Save it as XLSX or "CSV UTF-8", or name its encoding, such as --encoding cp1252.'


def tables(file: BinaryIO, name: str, encoding: str | None, notices: list[str]) -> list[Table]:
    """The file split at each usual separator. The right one is the one that shows a header."""
    if encoding is None:
        found = chardet.detect(file.read(_SAMPLE), max_bytes=_SAMPLE, include_encodings=_ENCODINGS)
        # One control character makes chardet say "binary", and an accent may follow the sample.
        encoding = (found["encoding"] or "ascii").replace("ascii", "utf-8")
        if "1252" in encoding:
            notices.append(
                f"{name} was read as Western European text. If its letters come out wrong, undo, "
                "and name its encoding, such as --encoding cp1250."
            )
    height = _count_lines(file, name)
    return [
        Table(f"{encoding} with {word}", partial(_rows, file, name, encoding, mark), height, mark)
        for mark, word in _SEPARATORS.items()
    ]


def _count_lines(file: BinaryIO, name: str) -> int:
    file.seek(0)
    feeds = returns = 0
    while chunk := file.read(bounds.LINE_BYTES):
        before = feeds + returns
        feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
        if feeds + returns == before:
            bounds.check(len(chunk) + 1, bounds.LINE_BYTES, "bytes in a line", name)
        bounds.check(max(feeds, returns), bounds.ROWS, "rows", name)
    return max(feeds, returns)


def _rows(file: BinaryIO, name: str, encoding: str, separator: str) -> Iterator[list[str]]:
    file.seek(0)
    try:
        lines = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise InputError("usage", f'There is no text encoding called "{encoding}".') from None
    # Strict, because a quote that is never closed would swallow the rows below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except UnicodeError:
        raise unreadable(name, f"it is not {encoding} text throughout", _NAME_IT) from None
    except csv.Error as error:
        raise InputError(
            "bad-quotes",
            f"Cannot read {name} from line {line + 1} on ({error}).",
            "A cell that opens with a quote must close with one, and double any inside it.",
        ) from None
    finally:
        if not file.closed:
            lines.detach()
