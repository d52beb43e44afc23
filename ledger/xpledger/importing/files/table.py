"""A file's cells as text, whatever kind of file it was."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.rows import Cell
from xpledger.lazy import lazy

#: A row's number, from 1, and its cells.
Line = tuple[int, list[str]]
Mark = Literal["struck", "unsaved"]
#: By row number, and then by the column's index.
Marks = dict[int, dict[int, Mark]]


class Merge(NamedTuple):
    """Row numbers and column indexes, all inclusive."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Table:
    """One way to see a file: a sheet of a workbook, or text split at one separator."""

    file: str
    form: str
    #: Starts again from the top each time.
    rows: Callable[[], Iterator[Line]]
    height: int
    separator: str = ""
    sheet: str = ""
    merges: Sequence[Merge] = ()
    marks: Mapping[int, Mapping[int, Mark]] = field(default_factory=dict)
    is_hidden: bool = False
    #: What comes before the name of a place in it, such as "Log:" if there are other sheets.
    prefix: str = ""
    #: Whether its rows are the file's columns.
    is_turned: bool = False
    #: The rows of its sheet that it takes up.
    lines: range = range(bounds.ROWS + 1)

    @lazy
    def top(self) -> list[Line]:
        """The rows among which the header must be and some more, as far as they can be read."""
        rows: list[Line] = []
        try:
            for line in islice(self.rows(), 2 * bounds.TITLE_ROWS):
                bounds.check(len(line[1]), bounds.COLUMNS, "columns", self.file)
                rows.append(line)
        except InputError as error:
            # Split at the wrong separator, sound quotes look broken.
            if error.code != "bad-quotes":
                raise
        return rows

    @property
    def cells(self) -> int:
        """If every row is as wide as the widest of the first."""
        return self.height * max((len(cells) for _, cells in self.top), default=0)

    def column_name(self, index: int) -> str:
        return f"row {index + 1}" if self.is_turned else letter(index)

    def line_name(self, line: int) -> str:
        return letter(line - 1) if self.is_turned else f"row {line}"

    def cell(self, line: int, index: int, title: str = "") -> Cell:
        if self.is_turned:
            return Cell(self.sheet, index + 1, letter(line - 1))
        return Cell(self.sheet, line, title or letter(index))

    def address(self, line: int, index: int) -> str:
        cell = self.cell(line, index)
        return f"{cell.column}{cell.row}"

    def line_of(self, name: str) -> int:
        """The line that a name such as "row 3" or "C3" is in, or else 0."""
        found = re.fullmatch(r"(?:row |([a-z]{1,3}))([1-9]\d{0,8})?", name.lower())
        if found and self.is_turned:
            is_letters = found[1] and column_number(found[1]) <= self.height
            return column_number(found[1]) if is_letters else 0
        return int(found[2] or 0) if found else 0


def letter(index: int) -> str:
    """What a spreadsheet calls a column: A for 0, and AA for 26."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@lru_cache(maxsize=4096)
def column_number(letters: str) -> int:
    """From 1. Five letters are already far beyond the limit."""
    return sum((ord(each) % 32) * 26**power for power, each in enumerate(letters[:5][::-1]))
