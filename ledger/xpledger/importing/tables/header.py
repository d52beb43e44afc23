"""A table's header: its layout, and the meaning of each column."""

from dataclasses import dataclass, field

from xpledger.importing.files.table import Table
from xpledger.importing.outcome import Layout
from xpledger.importing.tables.cells import is_blank
from xpledger.importing.tables.fields import OTHER, Meaning
from xpledger.importing.tables.said import Saying
from xpledger.lazy import lazy

ASIDE = Meaning(OTHER, name="lookup table")


@dataclass(eq=False)
class Header:
    table: Table
    #: The numbers of its rows. A table may have none.
    lines: tuple[int, ...]
    cells: list[str]
    meanings: dict[int, Meaning]
    #: The columns that the referee has spoken of.
    said: dict[int, Saying] = field(default_factory=dict)
    #: Those that were taken for notes only because their first cells hold words.
    spare: set[int] = field(default_factory=set)
    layout: Layout | None = None
    #: Whose log the whole table is, and of which game session.
    owner: str = ""
    session: int | None = None

    def columns(self, *fields: str) -> list[int]:
        return [index for index, each in sorted(self.meanings.items()) if each.field in fields]

    def has(self, *fields: str) -> bool:
        return any(each.field in fields for each in self.meanings.values())

    def maps(self, *fields: str) -> bool:
        return any(index in self.said for index in self.columns(*fields))

    def title(self, index: int) -> str:
        """How a message names a column."""
        return self.cells[index][:60] if 0 <= index < len(self.cells) else ""

    @lazy
    def first_rows(self) -> list[list[str]]:
        """Those below the header, each as wide as it is and with one empty cell more."""
        last, width = max(self.lines, default=0), len(self.cells)
        return [[*(row + [""] * width)[:width], ""] for line, row in self.table.top if line > last]

    def sample(self, index: int) -> list[str]:
        """The first cells of a column that hold anything."""
        return [row[index].strip() for row in self.first_rows if not is_blank(row[index])]
