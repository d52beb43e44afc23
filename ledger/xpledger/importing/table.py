"""A file's cells as text, whatever kind of file it was."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from xpledger.errors import InputError
from xpledger.importing import bounds


class Table(NamedTuple):
    """One way to see a file: a sheet of a workbook, or text split at one separator."""

    form: str
    #: Starts again from row 1 each time. Empty rows are included, so that numbers hold.
    rows: Callable[[], Iterator[list[str]]]
    height: int
    separator: str = ""
    sheet: str = ""

    def top(self, file: str) -> list[list[str]]:
        """The rows among which the header must be, as far as they can be read."""
        rows: list[list[str]] = []
        try:
            for row in islice(self.rows(), bounds.TITLE_ROWS):
                bounds.check(len(row), bounds.COLUMNS, "columns", file)
                rows.append(row)
        except InputError as error:
            # Split at the wrong separator, sound quotes look broken.
            if error.code != "bad-quotes":
                raise
        return rows


def letter(index: int) -> str:
    """What a spreadsheet calls a column: A for 0, and AA for 26."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def unreadable(file: str, reason: str, hint: str = "") -> InputError:
    return InputError("bad-file", f"Cannot read {file}: {reason}.", hint)
