"""The rows of a table, and what their cells say."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import dropwhile
from typing import Generic, TypeVar

from xpledger import limits
from xpledger.errors import InputError
from xpledger.importing.context import Context
from xpledger.importing.files.table import Line
from xpledger.importing.outcome import SkippedRow
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping
from xpledger.importing.rows import BALANCE, TOTAL, Cell
from xpledger.importing.tables import reshape
from xpledger.importing.tables.cells import Figures, is_blank, is_figure
from xpledger.importing.tables.describing import ROW_FIELDS, described
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, COUNTED, PARTY, Glossary, Meaning
from xpledger.importing.tables.reading import Reading
from xpledger.importing.tables.references import References
from xpledger.importing.tables.row_overrides import RowOverrides
from xpledger.rules.currencies import Amount

T = TypeVar("T")

_SPLIT_FIGURE = re.compile(r"(^|\0)[-+]?\d{1,3}\0\d{3}(\0|$)")
#: A row whose cells are parted by spaces, or by another separator than the header's.
_UNSPLIT = re.compile(r"(\s\s|[,;|\t]\s*)[-+]?\d[\d.,]*\s*($|[,;|\t]|\s\s)")
_PAGE = 5_000
_REMEMBERED = 20_000
_MOST_SKIPPED = 100
#: The index of a column that the file lacks. Each row is given an empty last cell for it.
ABSENT = -1


class Body:
    def __init__(self, reading: Reading, glossary: Glossary, context: Context) -> None:
        self.reading, self.table, self.glossary = reading, reading.table, glossary
        self.vocabulary, self.choices = context.vocabulary, context.choices
        self.problems = problems = context.problems
        self.references = References(reading, has_sheets=problems.names_sheets)
        self.overrides = RowOverrides(reading, self.references, context.overrides)
        self.figures = Figures(self.table.separator, self.choices.decimal_mark, problems)
        self.described = described(reading, self.references, glossary)
        self.advance: Callable[[int], None] = lambda _: None
        #: The row that is being read, and what the referee has said of it or of its label.
        self.line = 0
        self.said: Meaning | None = None
        self.is_said_by_label = False
        self.follows_a_gap = False
        #: The first cell that holds anything, of each column that has no meaning.
        self.unread: dict[int, str] = {}
        self._notes = reading.columns("note")

    def index(self, field: str) -> int:
        return next(iter(self.reading.columns(field)), ABSENT)

    def column(self, index: int, read: Callable[[str], T], *ways: Answer) -> "Column[T]":
        return Column(self, index, read, ways)

    def amounts(self, index: int) -> "Column[Amount | None]":
        """Where each row names its currency, a figure may have the decimal places of any."""
        rules, units = self.vocabulary.rules, self.glossary.units
        is_mixed = self.reading.has("currency")
        keys = [*rules.all_currencies] if is_mixed else [self.reading.meanings[index].currency]
        currency = max(map(rules.currency, keys), key=lambda each: each.places)
        words = [unit for key in keys for unit in units[key]]
        read = partial(self.figures.amount, currency=currency, units=words)
        if any(map(is_figure, self.reading.sample(index))):
            return self.column(index, read)
        leave = leaving_out("the columns that hold no figures", self.references.column(index))
        return self.column(index, read, leave)

    def dates(self, read: Callable[[str], T]) -> "Column[T]":
        if (index := self.index("date")) == ABSENT:
            return self.column(index, read)
        way = mapping("To keep the dates only as notes", "note", self.references.column(index))
        return self.column(index, read, way)

    def cell(self, index: int) -> Cell:
        return self.table.cell(self.line, max(index, 0), self.reading.title(max(index, 0)))

    @property
    def reference(self) -> str:
        """What the referee can call the row that is being read."""
        return self.references.row(self.line)

    @property
    def line_name(self) -> str:
        """For a sentence."""
        return "column " * self.table.is_turned + self.table.line_name(self.line)

    def problem(self, index: int, error: InputError, *ways: Answer) -> None:
        self.problems.add(self.cell(index), error, *ways)

    def skip(self, label: str, meaning: str, is_recorded: bool = False) -> None:
        """Note that the row is no ordinary entry."""
        self.described.skipped_count += 1
        if len(self.described.skipped) < _MOST_SKIPPED:
            label = label.strip()[:60]
            name = f"{self.line_name} ({label[:30]})" if label else self.line_name
            choices = [self.glossary.choice(Meaning(field)) for field in ROW_FIELDS]
            row = SkippedRow(self.line, label, meaning, self.reference, choices, name, is_recorded)
            self.described.skipped.append(row)

    def note(self, cells: list[str], note: str = "") -> str:
        for index in self._notes:
            if text := cells[index].strip():
                note = f"{note}; {text}" if note else text
        try:
            return limits.note(note)
        except InputError as error:
            self.problem(next(iter(self._notes), ABSENT), error)
            return ""

    def rows_above(self) -> Iterator[list[str]]:
        """Each row above the header that holds a figure."""
        first, width = min(self.reading.lines, default=0), len(self.reading.headings)
        for line, top in [each for each in self.table.top if each[0] < first]:
            self.line, cells = line, [*(top + [""] * width)[:width], ""]
            if any(map(is_figure, cells)):
                self._follow_overrides(cells)
                yield cells

    def rows(self) -> Iterator[list[str]]:
        """Each row below the header that holds anything."""
        reading, table, width = self.reading, self.table, len(self.reading.headings)
        self.line = max(reading.lines, default=0)
        last, repeats = self.line, [cells for line, cells in table.top if line in reading.lines]
        lines: Iterator[Line] = dropwhile(lambda each: each[0] <= last, table.rows())
        if table.merges:
            lines = reshape.fill(lines, table.merges, reading.columns(*CHANGES))
        unknown = [index for index in range(width) if index not in reading.meanings]
        has_overrides, marks = bool(self.overrides), table.marks
        for line, cells in lines:
            if not line % _PAGE:
                self.advance(_PAGE)
            if not (any(cells) or line in marks) or cells in repeats:
                continue
            self.follows_a_gap, self.line, written = line > self.line + 1, line, cells
            cells = [*cells, ""] if len(cells) == width else [*(cells + [""] * width)[:width], ""]
            self.said = None
            if has_overrides:
                self._follow_overrides(cells)
            if not (self.said and self.said.field == IGNORED):
                if len(written) != width and not self._fits(written, width):
                    continue
                if line in marks:
                    self._check_formulas(cells)
                for index in unknown:
                    if cells[index] and not is_blank(cells[index]):
                        self._note_unread(index, cells[index])
            yield cells

    def _note_unread(self, index: int, text: str) -> None:
        if index not in self.unread and not self.glossary.is_label(text):
            self.unread[index] = text

    def _follow_overrides(self, cells: list[str]) -> None:
        self.said, self.is_said_by_label = None, False
        for override, index, is_label in self.overrides.of_row(self.line, cells):
            meaning = self.glossary.of_key(override.field) or Meaning(IGNORED)
            if index is not None and not is_label:
                cells[index] = "-"
            elif index is not None and (text := self._translated(index, meaning, override.field)):
                cells[index] = text
            elif not (is_label and self.said and self.said.field == IGNORED):
                self.said, self.is_said_by_label = meaning, is_label

    def _translated(self, index: int, meaning: Meaning, key: str) -> str:
        """The usual word for a label that says whose a row is, of what sort, or in what money."""
        column = self.reading.meanings.get(index, Meaning("")).field
        if column == "character" and meaning.name and meaning.field == "xp":
            return "all" if meaning.name == PARTY else meaning.name
        if column in ("type", "currency") and meaning.field in CHANGES and not meaning.name:
            return key
        return {"approved": "yes", "unless": "no"}.get(column, "") * (meaning.field == COUNTED)

    def _fits(self, cells: list[str], width: int) -> bool:
        """Whether a row with more or fewer cells than the header loses no figure."""
        if len(cells) < width:
            if len(cells) > 1 or not _UNSPLIT.search(cells[0]):
                return True
            message, hint = "The row is not divided into cells as the header is.", ""
        else:
            split = self.table.separator == "," and _SPLIT_FIGURE.search("\0".join(cells))
            if not ("".join(cells[width:]).strip() or split):
                return True
            message = "The row has more cells than the header."
            hint = 'A cell that holds the separator needs quotes, like "1,250".'
        index = width if len(cells) > width else 0
        self.problem(index, InputError("bad-row", message, hint))
        return False

    def _check_formulas(self, cells: list[str]) -> None:
        hint = "Open the file in a spreadsheet program, and save it again."
        marks = self.table.marks[self.line]
        recorded = self.reading.columns(*(AMOUNTS if self.reading.layout == "roster" else CHANGES))
        for index in (i for i, mark in marks.items() if mark == "unsaved" and i < len(cells)):
            if cells[index]:
                continue
            fields = {each.field for each in map(self.glossary.of, cells) if each}
            if index in recorded and not fields & {TOTAL, BALANCE}:
                address = self.references.qualified(self.table.address(self.line, index))
                error = InputError("unsaved-formula", "The formula has no saved result.", hint)
                self.problem(index, error, leaving_out("such cells", address))
            else:
                self.problems.notify(f"Formulas with no saved result were read as empty. {hint}")


def label_of(cells: list[str]) -> str:
    return next((cell for cell in cells if not is_blank(cell) and not is_figure(cell)), "")


class Column(dict[str, T | InputError], Generic[T]):
    """From a cell's text to what it says. A log repeats a few texts a great many times."""

    def __init__(
        self, body: Body, index: int, read: Callable[[str], T], ways: tuple[Answer, ...]
    ) -> None:
        """`ways` are offered when a cell cannot be read."""
        self._body, self.index, self._read, self._ways = body, index, read, ways
        self.is_sound = True

    def __missing__(self, text: str) -> T | InputError:
        try:
            meaning: T | InputError = self._read(text)
        except InputError as error:
            meaning = error.with_traceback(None)
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(text) <= limits.NAME_LENGTH:
            self[text] = meaning
        return meaning

    def cannot_read(self, text: str) -> bool:
        return isinstance(self[text], InputError)

    def peek(self, cells: list[str]) -> T | None:
        meaning = self[cells[self.index]]
        return None if isinstance(meaning, InputError) else meaning

    def of(self, cells: list[str]) -> T | None:
        """A cell that cannot be read is a problem."""
        meaning = self[cells[self.index]]
        if isinstance(meaning, InputError):
            self.is_sound = False
            self._body.problem(self.index, meaning, *self._ways)
            return None
        return meaning
