"""Going down the rows of a table, with what the referee has said of each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import dropwhile
from typing import Generic, TypeVar

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.importing.contents import Contents
from xpledger.importing.files.table import Line
from xpledger.importing.outcome import SkippedRow
from xpledger.importing.places import Place, Said, digest
from xpledger.importing.questions import IGNORED, Answer, leaving_out
from xpledger.importing.rows import BALANCE, TOTAL, Cell
from xpledger.importing.tables import reshape
from xpledger.importing.tables.cells import Figures, is_blank, is_figure
from xpledger.importing.tables.describing import ROW_FIELDS, described
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.meanings import AMOUNTS, CHANGES, COUNTED, LEFT_OUT, PARTY, Meaning
from xpledger.importing.tables.reading import Reading
from xpledger.rules.currencies import Amount

T = TypeVar("T")

_SPLIT_FIGURE = re.compile(r"(^|\0)[-+]?\d{1,3}\0\d{3}(\0|$)")
#: A row whose cells are parted by spaces, or by another separator than the header's.
_UNSPLIT = re.compile(r"(\s\s|[,;|\t]\s*)[-+]?\d[\d.,]*\s*($|[,;|\t]|\s\s)")
_PAGE = 5_000
_MOST_TEXTS = 20_000
_MOST_SKIPPED = 100


class Body:
    def __init__(self, reading: Reading, glossary: Glossary, contents: Contents) -> None:
        self.reading, self.table, self.glossary = reading, reading.table, glossary
        self.vocabulary, self.choices = contents.vocabulary, contents.choices
        self.problems, self._places = contents.problems, contents.places
        self.figures = Figures(self.table.separator, self.choices.decimal_mark, self.problems)
        self.described = described(reading, glossary)
        self.advance: Callable[[int], None] = lambda _: None
        #: The row that is being read, and what the referee has said of it or of its label.
        self.line = 0
        self.said: Meaning | None = None
        self.is_said_by_label = self.follows_a_gap = False
        #: The first cell that holds anything, of each column that has no meaning.
        self.unread: dict[int, str] = {}
        self._notes = reading.columns("note")
        # Looking up every row would be slow, so these say which ones may be spoken of.
        typed = {names.key(said.place) for said in self._places.typed()} - reading.column_names
        self._labels = (typed - {""}) | self._places.keys("label")
        self._last_line = max(map(self.table.line_of, typed), default=0)
        self._digests = {key.partition("-")[0] for key in self._places.keys("row")}
        #: How many rows so far have had each digest. Equal rows are told apart by their order.
        self._seen = Counter[str]()

    def column(self, index: int, read: Callable[[str], T], *ways: Answer) -> "Column[T]":
        return Column(self, index, read, ways)

    def amounts(self, index: int) -> "Column[Amount | None]":
        """Where each row names its currency, a figure may have the decimal places of any."""
        rules, reading = self.vocabulary.rules, self.reading
        is_mixed = reading.has("currency")
        keys = [*rules.all_currencies] if is_mixed else [reading.meanings[index].currency]
        currency = max(map(rules.currency, keys), key=lambda each: each.places)
        units = [unit for key in keys for unit in self.glossary.units[key]]
        read = partial(self.figures.amount, currency=currency, units=units)
        if any(map(is_figure, reading.sample(index))):
            return self.column(index, read)
        leave = leaving_out("the columns that hold no figures", reading.column_reference(index))
        return self.column(index, read, leave)

    def cell(self, index: int) -> Cell:
        return self.reading.cell(index, self.line)

    def address(self, index: int) -> str:
        return self.table.prefix + self.table.address(self.line, index)

    def reference(self, label: str = "") -> str:
        return self.reading.row_reference(self.line, label)

    @property
    def line_name(self) -> str:
        """For a sentence."""
        name = self.table.line_name(self.line)
        return f"column {name}" if self.table.is_turned else name

    def refuse(self, index: int, code: str, message: str, *ways: Answer) -> None:
        self.problems.add(self.cell(index), InputError(code, message), *ways)

    def skip(self, label: str, meaning: str, is_recorded: bool = False) -> None:
        """Note that the row is no ordinary entry."""
        self.described.skipped_count += 1
        if len(self.described.skipped) < _MOST_SKIPPED:
            label, place = label.strip()[:60], self.reference()
            name = f"{self.line_name} ({label[:30]})" if label else self.line_name
            choices = [self.glossary.choice(Meaning(field)) for field in ROW_FIELDS]
            row = SkippedRow(self.line, label, meaning, place, choices, name, is_recorded)
            self.described.skipped.append(row)

    def note(self, cells: list[str], note: str = "") -> str:
        for index in self._notes:
            if text := cells[index].strip():
                note = f"{note}; {text}" if note else text
        try:
            return limits.note(note)
        except InputError as error:
            self.problems.add(self.cell(self.reading.index("note")), error)
            return ""

    def rows_above(self) -> Iterator[list[str]]:
        """Each row above the header that holds a figure."""
        for line, written in self.reading.rows_above:
            if any(map(is_figure, written)):
                self.line, cells = line, self.reading.padded(written)
                self._follow_answers(cells)
                yield cells

    def rows(self) -> Iterator[list[str]]:
        """Each row below the header that holds anything."""
        reading, table, width = self.reading, self.table, len(self.reading.headings)
        last = self.line = reading.last_header_line
        headers = [cells for line, cells in table.top if line in reading.lines]
        lines: Iterator[Line] = dropwhile(lambda each: each[0] <= last, table.rows())
        if table.merges:
            lines = reshape.fill(lines, table.merges, reading.columns(*CHANGES))
        unknown = [index for index in range(width) if index not in reading.meanings]
        has_answers, marks = bool(self._labels or self._digests), table.marks
        for line, written in lines:
            if not line % _PAGE:
                self.advance(_PAGE)
            if not (any(written) or line in marks) or written in headers:
                continue
            self.follows_a_gap, self.line, self.said = line > self.line + 1, line, None
            cells = [*written, ""] if len(written) == width else reading.padded(written)
            if has_answers:
                self._follow_answers(cells)
            if self.said != LEFT_OUT:
                if len(written) != width and not self._fits(written, width):
                    continue
                if line in marks:
                    self._check_formulas(cells)
                for index in unknown:
                    if not (is_blank(cells[index]) or self.glossary.is_label(cells[index])):
                        self.unread.setdefault(index, cells[index])
            yield cells

    def meaning_of(self, label: str) -> Meaning | None:
        """What the referee has said of a label, which may be the name of a kind of row."""
        said = self._said_of_label(label)
        return self.glossary.of_key(said.field) if said else None

    def _said_of_label(self, text: str) -> Said | None:
        if (key := names.key(text)) not in self._labels or is_figure(text):
            return None
        return self._places.use(Place(self.table, "label", key, (text.strip(),)))

    def _follow_answers(self, cells: list[str]) -> None:
        self.said, self.is_said_by_label = None, False
        found: list[tuple[Said, int | None]] = []
        if self.line <= self._last_line or self._digests:
            found += [(said, None) for said in self._said_of_row(cells)]
        found += [(said, i) for i, text in enumerate(cells) if (said := self._said_of_label(text))]
        for said, index in sorted(found, key=lambda each: each[0].rank):
            meaning = self.glossary.of_key(said.field) or LEFT_OUT
            if index is not None and (text := self._in_usual_words(index, meaning, said.field)):
                cells[index] = text
            elif index is None or self.said != LEFT_OUT:
                self.said, self.is_said_by_label = meaning, index is not None

    def _said_of_row(self, cells: list[str]) -> Iterator[Said]:
        """This also empties the cells that are left out."""
        table, line = self.table, self.line
        is_struck = "struck" in table.marks.get(line, {}).values()
        filled = filter(None, map(str.strip, cells))
        content = digest(max(self.reading.number, 1), is_struck, *filled)
        if line <= self._last_line or content in self._digests:
            self._seen[content] += 1
            key = f"{content}-{self._seen[content]}"
            if said := self._places.use(Place(table, "row", key, (table.line_name(line),))):
                yield said
            for index in range(len(cells) - 1):
                cell = Place(table, "row", f"{key}:{index}", (table.address(line, index),))
                if [each.field for each in self._places.about(cell)[-1:]] == [IGNORED]:
                    self._places.use(cell)
                    cells[index] = "-"

    def _in_usual_words(self, index: int, meaning: Meaning, key: str) -> str:
        """For a label that says whose a row is, of what sort, in what money, or if it counts."""
        column = self.reading.meanings.get(index, LEFT_OUT).field
        if column == "character" and meaning.name and meaning.field == "xp":
            return "all" if meaning.name == PARTY else meaning.name
        if column in ("type", "currency") and meaning.field in CHANGES and not meaning.name:
            return key
        return {"approved": "yes", "unless": "no"}.get(column, "") * (meaning.field == COUNTED)

    def _fits(self, cells: list[str], width: int) -> bool:
        """Whether a row with more or fewer cells than the header loses no figure."""
        is_split = self.table.separator == "," and _SPLIT_FIGURE.search("\0".join(cells))
        if len(cells) > width and ("".join(cells[width:]).strip() or is_split):
            hint = 'A cell that holds the separator needs quotes, like "1,250".'
            error = InputError("bad-row", "The row has more cells than the header.", hint)
            self.problems.add(self.table.cell(self.line, width), error)
        elif len(cells) == 1 and _UNSPLIT.search(cells[0]):
            self.refuse(0, "bad-row", "The row is not divided into cells as the header is.")
        else:
            return True
        return False

    def _check_formulas(self, cells: list[str]) -> None:
        hint = "Open the file in a spreadsheet program, and save it again."
        recorded = self.reading.columns(*(AMOUNTS if self.reading.layout == "roster" else CHANGES))
        is_sum = any(
            each and each.field in (TOTAL, BALANCE) for each in map(self.glossary.of, cells)
        )
        for index, mark in self.table.marks[self.line].items():
            if mark != "unsaved" or cells[index : index + 1] != [""]:
                continue
            if index in recorded and not is_sum:
                message = f"The formula has no saved result. {hint}"
                leave = leaving_out("such cells", self.address(index))
                self.refuse(index, "unsaved-formula", message, leave)
            else:
                self.problems.notify(f"Formulas with no saved result were read as empty. {hint}")


def label_of(cells: list[str]) -> str:
    return next((cell for cell in cells if not is_blank(cell) and not is_figure(cell)), "")


class Column(dict[str, T | None], Generic[T]):
    """From a cell's text to what it says, or to None if it cannot be read.

    Each text is read once, since names, game sessions and dates recur all down a log.
    """

    def __init__(
        self, body: Body, index: int, read: Callable[[str], T], ways: tuple[Answer, ...]
    ) -> None:
        """`ways` are offered when a cell cannot be read."""
        self._body, self.index, self._read, self._ways = body, index, read, ways
        self.errors: dict[str, InputError] = {}
        self.is_sound = True

    def __missing__(self, text: str) -> T | None:
        if len(self) >= _MOST_TEXTS:
            self.clear()
            self.errors.clear()
        try:
            self[text] = self._read(text)
        except InputError as error:
            self[text], self.errors[text] = None, error.with_traceback(None)
        return self[text]

    def peek(self, cells: list[str]) -> T | None:
        return self[cells[self.index]]

    def of(self, cells: list[str]) -> T | None:
        """A cell that cannot be read is a problem."""
        if (value := self[text := cells[self.index]]) is None and text in self.errors:
            self.is_sound = False
            self._body.problems.add(self._body.cell(self.index), self.errors[text], *self._ways)
        return value
