"""Text files: CSV, TSV and Markdown."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import islice
from typing import BinaryIO, TextIO

import chardet

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.files import markdown
from xpledger.importing.files.table import Line, Table
from xpledger.importing.problems import Problems
from xpledger.suggestions import Blank, retry

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# Only one code page: given more, chardet reads a short "Hélène" as Czech and "Zoë" as Arabic.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE = 32_000_000
_NAME_IT = retry("To name its encoding, such as cp1250", encoding=Blank.NAME)


def sheets(file: BinaryIO, encoding: str | None, problems: Problems) -> list[list[Table]]:
    """A CSV file is one sheet, split at each usual separator. The right one shows a header."""
    name = problems.file
    if encoding is None:
        file.seek(0)
        encoding = _encoding_of(file.read(_SAMPLE))
        if "1252" in encoding:
            notice = f"{name} was read as Western European text, so check its accented letters."
            problems.notify(notice, _NAME_IT)
    height, opening = _count_lines(file, name), partial(_as_text, file, name, encoding)
    with opening() as text:
        if any(map(markdown.is_rule, islice(text, markdown.LOOK_AHEAD))):
            text.seek(0)
            return [[table] for table in markdown.tables(text, name)]
    return [
        [
            Table(
                name, f"{encoding} with {word}", partial(_rows, opening, name, mark), height, mark
            )
            for mark, word in _SEPARATORS.items()
        ]
    ]


def _encoding_of(sample: bytes) -> str:
    found = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS)
    # One control character makes chardet say "binary", and an accent may follow the sample.
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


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


@contextmanager
def _as_text(file: BinaryIO, name: str, encoding: str) -> Iterator[TextIO]:
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise InputError("usage", f'There is no text encoding called "{encoding}".') from None
    try:
        yield text
    except UnicodeError:
        reason, hint = f"it is not {encoding} text throughout", 'Save it as XLSX or "CSV UTF-8".'
        raise bounds.unreadable(name, reason, hint, _NAME_IT) from None
    finally:
        if not file.closed:
            text.detach()


def _rows(
    opening: Callable[[], AbstractContextManager[TextIO]], name: str, separator: str
) -> Iterator[Line]:
    with opening() as text:
        # Strict, because a quote that is never closed would swallow the rows below it.
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise InputError(
                "bad-quotes",
                f"Cannot read {name} from row {number + 1} on ({error}).",
                "A cell that opens with a quote must close with one, and double any inside it.",
            ) from None
