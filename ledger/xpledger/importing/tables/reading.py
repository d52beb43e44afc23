"""How one table is read: where it is, which way it runs, and what each column means."""

from collections import Counter
from dataclasses import dataclass, field

from xpledger import names
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import Layout
from xpledger.importing.places import Place
from xpledger.importing.questions import AND
from xpledger.importing.rows import Cell
from xpledger.importing.tables.cells import is_blank, is_figure
from xpledger.importing.tables.meanings import Meaning
from xpledger.lazy import lazy

#: The index of a column that the file lacks. Each row is given an empty last cell for it.
ABSENT = -1


@dataclass(eq=False)
class Reading:
    #: Already turned, if it runs across.
    table: Table
    #: The numbers of its header's rows. A table may have none.
    lines: tuple[int, ...]
    headings: list[str]
    #: By the index of the column.
    meanings: dict[int, Meaning] = field(default_factory=dict)
    #: The columns that the referee has spoken of, and what they have said of the whole table.
    said: set[int] = field(default_factory=set)
    said_of_table: Meaning | None = None
    layout: Layout | None = None
    #: Whose log the whole table is, and of which game session.
    owner: str = ""
    session: int | None = None
    #: From 1, if its sheet has several tables.
    number: int = 0

    def columns(self, *fields: str) -> list[int]:
        return [index for index, each in sorted(self.meanings.items()) if each.field in fields]

    def index(self, field: str) -> int:
        return next(iter(self.columns(field)), ABSENT)

    def has(self, *fields: str) -> bool:
        return any(each.field in fields for each in self.meanings.values())

    def maps(self, *fields: str) -> bool:
        return not self.said.isdisjoint(self.columns(*fields))

    @property
    def last_header_line(self) -> int:
        return max(self.lines, default=0)

    @property
    def first_line(self) -> int:
        filled = (line for line, cells in self.table.top if any(cells))
        return min(self.lines, default=0) or next(filled, 1)

    def padded(self, cells: list[str]) -> list[str]:
        """As wide as the header, and with one empty cell more."""
        width = len(self.headings)
        return [*(cells + [""] * width)[:width], ""]

    @lazy
    def rows_above(self) -> list[tuple[int, list[str]]]:
        return [(line, cells) for line, cells in self.table.top if line < self.first_line]

    @lazy
    def titles(self) -> list[str]:
        """The rows of words above the header."""
        rows = ([c.strip() for c in cells if not is_blank(c)] for _, cells in self.rows_above)
        return [" ".join(row) for row in rows if row and not any(map(is_figure, row[1:]))]

    @lazy
    def first_rows(self) -> list[list[str]]:
        return [self.padded(row) for line, row in self.table.top if line > self.last_header_line]

    def sample(self, index: int) -> list[str]:
        """The first cells of a column that hold anything."""
        cells = (row[index].strip() for row in self.first_rows if not is_blank(row[index]))
        return [cell for cell in cells if cell != self.headings[index]]

    def cell(self, index: int, line: int = 0) -> Cell:
        """Failing a line, the column's heading."""
        title = self.headings[max(index, 0)][:60]
        return self.table.cell(line or self.last_header_line or 1, max(index, 0), title)

    @property
    def where(self) -> str:
        """What the referee can call the table, apart from its sheet."""
        if self.number:
            return f"table at row {self.first_line}"
        return "" if self.table.prefix else "the table"

    @property
    def reference(self) -> str:
        return self.table.prefix + self.where

    @property
    def name(self) -> str:
        """For a sentence."""
        sheet = f'sheet "{self.table.sheet}"' if self.table.prefix else ""
        if not self.number:
            return sheet or "the table"
        own = f'the table "{self.titles[-1][:40]}"' if self.titles else f"the {self.where}"
        return f"{own} of {sheet}" if sheet else own

    @lazy
    def column_places(self) -> list[Place]:
        """Each is known by its heading, with its rank if that is repeated, or by its letter."""
        uses, seen, places = Counter(map(names.key, self.headings)), Counter[str](), []
        for index, heading in enumerate(self.headings):
            key, letter = names.key(heading), self.table.column_name(index)
            seen[key] += 1
            called = [letter] if names.key(letter) not in uses or not key else []
            is_usual = _can_be_typed(heading) and uses[key] == len(self.lines) == 1
            called.insert(0 if is_usual else 1, heading or letter)
            known_as = f"#{letter}" if not key else f"{key}#{seen[key]}" if seen[key] > 1 else key
            places.append(Place(self.table, "column", known_as, tuple(called)))
        return places

    def column_reference(self, index: int) -> str:
        return self.column_places[index].reference

    @lazy
    def column_names(self) -> set[str]:
        return {names.key(name) for place in self.column_places for name in place.names}

    def row_reference(self, line: int, label: str = "") -> str:
        """Every row with a label or, where that could be taken for something else, this row."""
        label = " ".join(label.split())
        is_own = _can_be_typed(label) and names.key(label) not in self.column_names
        is_own &= not (is_figure(label) or self.table.line_of(label))
        return self.table.prefix + (label if is_own else self.table.line_name(line))


def _can_be_typed(text: str) -> bool:
    return 0 < len(text) <= 40 and text.isprintable() and {AND, ":", "<"}.isdisjoint(text)
