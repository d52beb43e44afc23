"""The rows below the header, and what their cells say. No figure there goes unnoticed."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import dropwhile
from typing import Generic, NamedTuple, TypeVar

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.importing.choices import IGNORED, Choices, Way, leaving_out
from xpledger.importing.files.table import Line
from xpledger.importing.outcome import SkippedRow, TableReading
from xpledger.importing.problems import Problems
from xpledger.importing.rows import BALANCE, TOTAL, Cell
from xpledger.importing.tables import reshape
from xpledger.importing.tables.cells import Figures, is_blank, is_figure, shown
from xpledger.importing.tables.columns import Columns
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, COUNTED, OTHER, Glossary, Meaning
from xpledger.importing.tables.header import Header
from xpledger.importing.tables.said import Said, Saying, meaning_of
from xpledger.rules.currencies import Amount
from xpledger.suggestions import Suggestion

T = TypeVar("T")

_SPLIT_FIGURE = re.compile(r"(^|\0)[-+]?\d{1,3}\0\d{3}(\0|$)")
#: Such as "+2 for the plan", "x2" and "2+1".
_WORKING = re.compile(r"\s*([-+−x×*]\s?\d|\d+\s*[+x×*]\s*\d)")
_CALLED_OFF = re.compile(
    r"\s*(cancell?ed|void(ed)?|deleted|revoked|re[jt](ec|rac)ted|denied|pending|duplicate)\s*", re.I
)
_PAGE = 5_000
_REMEMBERED = 20_000
_MOST_SKIPPED = 100
_ROW_FIELDS = (COUNTED, "awarded", "spent", "refund", "opening", TOTAL, BALANCE, OTHER)
#: The index of a column that the file lacks. Each row is given an empty last cell for it.
ABSENT = -1


class Context(NamedTuple):
    """What all the tables of a file share."""

    glossary: Glossary
    said: Said
    choices: Choices
    problems: Problems
    advance: Callable[[int], None]


class Body:
    def __init__(self, header: Header, context: Context) -> None:
        self.header, self.table, self.context = header, header.table, context
        self.glossary, self.problems = context.glossary, context.problems
        self.vocabulary = self.glossary.vocabulary
        self.figures = Figures(self.table.separator, context.choices.decimal_mark, self.problems)
        self.columns = Columns(header, self.glossary, self.problems)
        self.columns.settle()
        table, owner = self.table, header.owner or None
        self.reading = TableReading(table.sheet or None, table.form, header.layout, owner)
        self.reading.columns = self.columns.uses()
        #: The row that is being read, and the field that the referee has given it.
        self.line, self.said = 0, ""
        self.said_lines: set[int] = set()
        #: The columns with no meaning, and those of them that hold anything.
        self.unknown = [i for i in range(len(header.cells)) if i not in header.meanings]
        self.filled: set[int] = set()
        self._notes = [self.column(index, limits.note) for index in header.columns("note")]
        self._labels = header.columns("character", "session", "date", "type", "note", "skill")
        self._by_line: dict[int, list[tuple[Saying, int | None]]] = {}
        self._by_label: dict[str, Saying] = {}
        for saying, text in context.said.of(table):
            line, index = table.locate(text)
            if saying not in header.said.values():
                self._by_label[names.key(text)] = saying
                if line:
                    self._by_line.setdefault(line, []).append((saying, index))

    def index(self, field: str) -> int:
        return next(iter(self.header.columns(field)), ABSENT)

    def column(self, index: int, read: Callable[[str], T]) -> "Column[T]":
        return Column(self, index, read)

    def amounts(self, index: int) -> "Column[Amount | None]":
        key = self.header.meanings[index].currency
        currency, units = self.vocabulary.rules.currency(key), self.glossary.units[key]
        return self.column(index, partial(self.figures.amount, currency=currency, units=units))

    def cell(self, index: int) -> Cell:
        return self.table.cell(self.line, max(index, 0), self.header.title(max(index, 0)))

    @property
    def reference(self) -> str:
        """What the referee can call the row that is being read."""
        return self.columns.qualified(self.table.line_name(self.line))

    def problem(self, index: int, error: InputError, *ways: Way | Suggestion) -> None:
        self.problems.add(self.cell(index), error, *ways)

    def skip(self, label: str, meaning: str) -> None:
        self.reading.skipped_count += 1
        if len(self.reading.skipped) < _MOST_SKIPPED:
            choices = [self.glossary.choice(Meaning(field)) for field in _ROW_FIELDS]
            row = SkippedRow(self.line, label.strip()[:60], meaning, self.reference, choices)
            self.reading.skipped.append(row)

    def note(self, cells: list[str], note: str = "") -> str:
        for column in self._notes:
            if cells[column.index] and (text := column.of(cells)):
                note = f"{note}; {text}" if note else text
        if len(note) > limits.NOTE_LENGTH:
            self.column(ABSENT, limits.note).of([note])
        return note

    def titles(self) -> Iterator[list[str]]:
        """Each row above the header that holds a figure."""
        first = min(self.header.lines, default=0)
        for line, top in [each for each in self.table.top if each[0] < first]:
            self.line, width = line, len(self.header.cells)
            cells = [*(top + [""] * width)[:width], ""]
            if any(map(is_figure, cells)) and self._follow_sayings(cells):
                yield cells

    def rows(self) -> Iterator[list[str]]:
        """Each row below the header that holds anything, and is not left out."""
        header, table, width = self.header, self.table, len(self.header.cells)
        last = max(header.lines, default=0)
        repeats = [cells for line, cells in table.top if line in header.lines]
        lines: Iterator[Line] = dropwhile(lambda each: each[0] <= last, table.rows())
        if table.merges:
            lines = reshape.fill(lines, table.merges, header.columns(*CHANGES))
        unknown = [*self.unknown, *header.spare]
        has_sayings, marks = bool(self._by_label), table.marks
        for line, cells in lines:
            self.line = line
            if not line % _PAGE:
                self.context.advance(_PAGE)
            if not (any(cells) or line in marks) or cells in repeats:
                continue
            surplus = None
            if len(cells) != width:
                cells, surplus = (cells + [""] * width)[:width], cells[width:]
            cells.append("")
            if has_sayings and not self._follow_sayings(cells):
                continue
            if surplus and not self._can_drop(cells, surplus):
                continue
            if line in marks and not self._is_unmarked(cells):
                continue
            if unknown and any(cells[index] for index in unknown):
                if not self._stands(cells, unknown):
                    continue
                unknown = [index for index in unknown if self._is_harmless(index, cells[index])]
            yield cells

    def _follow_sayings(self, cells: list[str]) -> bool:
        """Blank the cells that are left out, and note the row's field. False if it is left out."""
        sayings = self._by_line.get(self.line, []).copy()
        for index in (*self._labels, *self.unknown):
            if cells[index] and (saying := self._by_label.get(names.key(cells[index]))):
                sayings += [(saying, None)] * (not is_figure(cells[index]))
        self.said = ""
        for saying, at in sayings:
            field = (meaning_of(saying, self.glossary) or Meaning("")).field
            if at is not None and at < len(cells) and field == IGNORED:
                saying.is_used, cells[at] = True, "-"
            elif at is None and field in (IGNORED, *_ROW_FIELDS):
                saying.is_used, self.said = True, field
                self.said_lines.add(self.line)
        if self.said in (IGNORED, OTHER):
            self.skip(label_of(cells), "left out")
        return self.said not in (IGNORED, OTHER)

    def _can_drop(self, cells: list[str], surplus: list[str]) -> bool:
        split = self.table.separator == "," and _SPLIT_FIGURE.search("\0".join(cells + surplus))
        if "".join(surplus).strip() or split:
            message = "The row has more cells than the header."
            hint = 'A cell that holds the separator needs quotes, like "1,250".'
            self.problem(len(cells) - 1, InputError("bad-row", message, hint))
            return False
        return True

    def _is_unmarked(self, cells: list[str]) -> bool:
        """A line through a figure may cancel it, or may only tick it off."""
        header, marks = self.header, self.table.marks[self.line]
        figures = [i for i in header.columns(*AMOUNTS) if not is_blank(cells[i])]
        struck = [
            i for i, mark in marks.items() if mark == "struck" and i < len(cells) and cells[i]
        ]
        keys = [i for i in struck if i in self._labels and not isinstance(cells[i], reshape.Merged)]
        own = [index for index in figures if index in struck]
        if (own or (keys and figures)) and not self.said:
            is_whole = own in ([], figures)
            cell = self.cell(own[0] if own else keys[0])
            message = f"{'The row' if is_whole else shown(cells[own[0]])} is struck out."
            parts = [self.columns.qualified(self.table.address(self.line, i)) for i in own]
            words = "To leave out what is struck out"
            ways = [Way(words, IGNORED, each) for each in ([self.reference] if is_whole else parts)]
            counted = Way("If it counts all the same", COUNTED, self.reference)
            self.problems.add(cell, InputError("struck-out", message), *ways, counted)
            self.problems.incomplete.update(self.vocabulary.characters)
            return False
        for index, mark in marks.items():
            if mark == "unsaved" and index < len(cells) and not cells[index]:
                self._unsaved(index, cells)
        return True

    def _stands(self, cells: list[str], unknown: list[int]) -> bool:
        """A word such as "cancelled", in a column with no meaning, may take back the row."""
        for index in unknown:
            if (word := _CALLED_OFF.fullmatch(cells[index])) and not self.said:
                if all(is_blank(cells[each]) for each in self.header.columns(*AMOUNTS)):
                    break
                label = self.columns.qualified(word[1].lower())
                self.problem(
                    index,
                    InputError("struck-out", f"The row is marked {shown(word[1])}."),
                    Way("To leave out such rows", IGNORED, label),
                    Way("If they count all the same", COUNTED, label),
                )
                self.problems.incomplete.update(self.vocabulary.characters)
                return False
        return True

    def _unsaved(self, index: int, cells: list[str]) -> None:
        hint = "Open the file in a spreadsheet program, and save it again."
        fields = {each.field for each in map(self.glossary.of, cells) if each}
        recorded = AMOUNTS if self.header.layout == "roster" else CHANGES
        if index in self.header.columns(*recorded) and not fields & {TOTAL, BALANCE}:
            address = self.columns.qualified(self.table.address(self.line, index))
            error = InputError("unsaved-formula", "The formula has no saved result.", hint)
            self.problem(index, error, leaving_out(address))
        else:
            self.problems.notify(f"Formulas with no saved result were read as empty. {hint}")

    def _is_harmless(self, index: int, text: str) -> bool:
        """Look at a cell of a column that has no meaning."""
        if is_blank(text):
            return True
        self.filled.update({index} - self.header.spare)
        if not (is_figure(text) or _WORKING.match(text)):
            return True
        message = f"Nothing says what {shown(text)} is."
        title, code = self.header.title(index), "unaccounted"
        if self.header.layout == "wide grid" and title and not self.glossary.of(title):
            message, code = f'{message} There is no character called "{title}".', "unknown-name"
        self.problem(index, InputError(code, message), *self.columns.ways(index))
        self.problems.incomplete.update(self.vocabulary.characters)
        return False


def label_of(cells: list[str]) -> str:
    return next((cell for cell in cells if not is_blank(cell) and not is_figure(cell)), "")


class Column(dict[str, T | InputError], Generic[T]):
    """From a cell's text to what it says. A log repeats a few texts a great many times."""

    def __init__(self, body: Body, index: int, read: Callable[[str], T]) -> None:
        self._body, self.index, self._read = body, index, read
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

    def peek(self, cells: list[str]) -> T | None:
        meaning = self[cells[self.index]]
        return None if isinstance(meaning, InputError) else meaning

    def of(self, cells: list[str]) -> T | None:
        """A cell that cannot be read is a problem."""
        meaning = self[cells[self.index]]
        if isinstance(meaning, InputError):
            self.is_sound = False
            self._body.problem(self.index, meaning)
            return None
        return meaning
