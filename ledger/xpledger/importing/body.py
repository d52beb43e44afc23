"""The rows below the header: which are data, what their cells say, and whether totals add up."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Generic, TypeVar

from xpledger import limits
from xpledger.errors import InputError
from xpledger.importing.cells import Figures, is_blank, looks_like_a_figure
from xpledger.importing.fields import words
from xpledger.importing.header import Header
from xpledger.importing.problems import Problems
from xpledger.importing.vocabulary import Vocabulary

T = TypeVar("T")

_TOTAL = re.compile(r"(grand |sub ?|xp )?(totals?|sum)( xp| earned| awarded)?")
_SPLIT_FIGURE = re.compile(r"(^|\0)[-+]?\d{1,3}\0\d{3}(\0|$)")
_PAGE = 5_000
_REMEMBERED = 20_000
#: The index of a column that the file lacks. Each row is given an empty last cell for it.
ABSENT = -1


class Body:
    def __init__(
        self,
        header: Header,
        vocabulary: Vocabulary,
        figures: Figures,
        problems: Problems,
        common_note: str,
        advance: Callable[[int], None],
    ) -> None:
        self.header, self.vocabulary = header, vocabulary
        self.figures, self.problems = figures, problems
        self._common_note, self._advance = common_note, advance
        #: The number of the row that is being read, as a spreadsheet shows it.
        self.row = header.row
        #: The unknown columns that hold anything, and those that hold a figure.
        self.filled: set[int] = set()
        self.figured: set[int] = set()
        self._sums: list[Summed] = []
        self._totals: list[tuple[int, Summed, int, int]] = []
        self._notes = header.columns("note")
        # A row is known for a total by the cell that would say who or, in a grid, when.
        keys = ("character", "session", "date")
        self._labels = [index for name in keys for index in header.columns(name)]

    def index(self, field: str) -> int:
        return next(iter(self.header.columns(field)), ABSENT)

    def column(self, index: int, read: Callable[[str], T]) -> "Column[T]":
        return Column(self, index, read)

    def summed(self, index: int) -> "Summed":
        """A column of figures, against which a Total row is checked."""
        is_grid = self.header.layout == "wide grid"
        column = Summed(self, index, self.figures.award if is_grid else self.figures.whole)
        self._sums += [column] * (index != ABSENT)
        return column

    def problem(self, index: int, error: InputError) -> None:
        self.problems.add(self.row, self.header.title(index), error)

    def note(self, cells: list[str]) -> str:
        """The note that was given for the whole import, and then the row's own."""
        note = self._common_note
        for index in self._notes:
            if text := cells[index].strip():
                try:
                    note = limits.note(f"{note}; {text}" if note else text)
                except InputError as error:
                    self.problem(index, error)
        return note

    def rows(self) -> Iterator[list[str]]:
        """Each row of data. Empty rows, repeated headers and totals are left out."""
        header, width = self.header, len(self.header.cells)
        labels = [(i, self.column(i, self._is_plain)) for i in self._labels]
        strange = header.strange.copy()
        for cells in islice(header.table.rows(), header.row, None):
            self.row += 1
            if not self.row % _PAGE:
                self._advance(_PAGE)
            if len(cells) != width and not (cells and self._fit(cells, width)):
                continue
            cells.append("")
            for index, is_plain in labels:
                if not is_plain[cells[index]] and not self._is_data(cells):
                    break
            else:
                if strange and any(cells[index] for index in strange):
                    strange = [index for index in strange if not self._notice(index, cells[index])]
                yield cells
        self._check_totals()

    def _fit(self, cells: list[str], width: int) -> bool:
        split = self.header.table.separator == "," and _SPLIT_FIGURE.search("\0".join(cells))
        if len(cells) > width and ("".join(cells[width:]).strip() or split):
            message = "The row has more cells than the header."
            hint = 'A cell that holds the separator needs quotes, like "1,250".'
            self.problem(width, InputError("bad-row", message, hint))
            return False
        cells[:] = (cells + [""] * width)[:width]
        return True

    def _notice(self, index: int, text: str) -> bool:
        """Look at a cell of an unknown column. True once there is no more to learn of it."""
        if not is_blank(text):
            self.filled.add(index)
            if looks_like_a_figure(text):
                self.figured.add(index)
        return index in (self.figured if self.header.layout == "wide grid" else self.filled)

    def _is_plain(self, text: str) -> bool:
        return not (is_blank(text) or text in self.header.cells or self._says_total(text))

    def _says_total(self, text: str) -> bool:
        return bool(_TOTAL.fullmatch(words(text))) and not self.vocabulary.get(text, "character")

    def _is_data(self, cells: list[str]) -> bool:
        if all(map(is_blank, cells)) or cells[:-1] == self.header.cells:
            return False
        labels = [cells[index] for index in self._labels]
        if not any(map(self._says_total, cells if all(map(is_blank, labels)) else labels)):
            return True
        for column in self._sums:
            text = cells[column.index]
            if not self._says_total(text) and (written := column[text]) is not None:
                self._totals.append((self.row, column, written, column.sum))
        return False

    def _check_totals(self) -> None:
        """A total is of the whole column, of all above it, or of the rows since the last total."""
        before: dict[int, int] = {}
        for row, column, written, above in self._totals:
            sums = (column.sum, above, above - before.get(column.index, 0))
            before[column.index] = above
            unsigned = column.index == self.index("spent")
            if column.is_sound and written not in sums and not (unsigned and -written in sums):
                message = (
                    f"The total is {written}, but the column adds up to {above or column.sum}."
                )
                self.problems.mismatch(row, self.header.title(column.index), message)


class Column(dict[str, T | None], Generic[T]):
    """From a cell's text to its meaning, or to None and a problem. A log repeats a few texts."""

    def __init__(self, body: Body, index: int, read: Callable[[str], T]) -> None:
        self._body, self.index, self._read = body, index, read
        self.is_sound = True

    def __missing__(self, text: str) -> T | None:
        try:
            meaning = self._read(text)
        except InputError as error:
            self.is_sound = False
            self._body.problem(self.index, error)
            return None
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(text) <= limits.NAME_LENGTH:
            self[text] = meaning
        return meaning

    def of(self, cells: list[str]) -> T | None:
        return self[cells[self.index]]


class Summed(Column[int | None]):
    sum = 0

    def of(self, cells: list[str]) -> int | None:
        if figure := self[cells[self.index]]:
            self.sum += figure
        return figure
