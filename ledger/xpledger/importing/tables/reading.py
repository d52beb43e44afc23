"""How one table is read: where it is, which way it runs, and what each column means."""

from dataclasses import dataclass, field

from xpledger.importing.files.table import Table
from xpledger.importing.outcome import Layout
from xpledger.importing.overrides import Override
from xpledger.importing.rows import Cell
from xpledger.importing.tables.cells import is_blank, is_figure
from xpledger.importing.tables.fields import OTHER, Meaning
from xpledger.lazy import lazy

ASIDE = Meaning(OTHER, name="lookup table")


@dataclass(eq=False)
class Reading:
    #: Already turned, if it runs across.
    table: Table
    #: The numbers of its header's rows. A table may have none.
    lines: tuple[int, ...]
    headings: list[str]
    #: By the index of the column.
    meanings: dict[int, Meaning]
    #: The columns that the referee has spoken of.
    said: dict[int, Override] = field(default_factory=dict)
    layout: Layout | None = None
    #: Whose log the whole table is, and of which game session.
    owner: str = ""
    session: int | None = None
    #: From 1, if its sheet has several tables.
    number: int = 0
    #: Whether the referee has said what the table is.
    is_confirmed: bool = False

    def columns(self, *fields: str) -> list[int]:
        return [index for index, each in sorted(self.meanings.items()) if each.field in fields]

    def has(self, *fields: str) -> bool:
        return any(each.field in fields for each in self.meanings.values())

    def maps(self, *fields: str) -> bool:
        return any(index in self.said for index in self.columns(*fields))

    def title(self, index: int) -> str:
        """How a message names a column."""
        return self.headings[index][:60] if 0 <= index < len(self.headings) else ""

    def heading_cell(self, index: int) -> Cell:
        return self.table.cell(max(self.lines, default=1), index, self.title(index))

    def first_cell(self, index: int) -> Cell:
        """The first that holds anything, or else the heading."""
        last = max(self.lines, default=0)
        filled = (n for n, row in self.table.top if n > last and "".join(row[index : index + 1]))
        return self.table.cell(next(filled, last or 1), index, self.title(index))

    @property
    def first_line(self) -> int:
        filled = (line for line, cells in self.table.top if any(cells))
        return min(self.lines, default=0) or next(filled, 1)

    @lazy
    def titles(self) -> list[str]:
        """The rows of words above the header."""
        above = (cells for line, cells in self.table.top if line < min(self.lines, default=0))
        rows = ([cell.strip() for cell in cells if not is_blank(cell)] for cells in above)
        return [" ".join(row) for row in rows if row and not any(map(is_figure, row[1:]))]

    @lazy
    def first_rows(self) -> list[list[str]]:
        """Those below the header, each as wide as it is and with one empty cell more."""
        last, width = max(self.lines, default=0), len(self.headings)
        return [[*(row + [""] * width)[:width], ""] for line, row in self.table.top if line > last]

    def sample(self, index: int) -> list[str]:
        """The first cells of a column that hold anything."""
        cells = (row[index].strip() for row in self.first_rows if not is_blank(row[index]))
        return [cell for cell in cells if cell != self.headings[index]]
