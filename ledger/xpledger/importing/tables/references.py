"""What the referee calls a table and its parts, and what they are remembered by."""

from collections import Counter
from collections.abc import Sequence

from xpledger import names
from xpledger.importing.files.table import Table
from xpledger.importing.questions import AND
from xpledger.importing.tables.reading import Reading

THE_TABLE = "the table"


class References:
    def __init__(self, reading: Reading, *, has_sheets: bool) -> None:
        self._reading, self._table = reading, reading.table
        self._sheet = f"{reading.table.sheet}:" * has_sheets
        self._headings = Counter(names.key(cell) for cell in reading.headings if cell)
        #: The table, without its sheet.
        self.place = f"table at row {reading.first_line}" if reading.number else THE_TABLE

    def qualified(self, place: str) -> str:
        return self._sheet + place

    @property
    def table(self) -> str:
        return self.qualified(self.place) if self._reading.number else self._sheet or self.place

    @property
    def name(self) -> str:
        """For a sentence."""
        sheet = f'sheet "{self._table.sheet}"' * bool(self._sheet)
        if not self._reading.number:
            return sheet or THE_TABLE
        titles = self._reading.titles
        own = f'the table "{titles[-1][:40]}"' if titles else f"the {self.place}"
        return f"{own} of {sheet}" if sheet else own

    def column(self, index: int) -> str:
        """Its heading, unless that could be taken for something else."""
        heading = self._reading.headings[index]
        is_own = _is_plain(heading) and self._headings[names.key(heading)] == 1
        is_own &= len(self._reading.lines) == 1
        return self.qualified(heading if is_own else self._table.column_name(index))

    def row(self, line: int) -> str:
        return self.qualified(self._table.line_name(line))

    def label(self, text: str, line: int) -> str:
        """Every row with this label or, where it could be taken for something else, this row."""
        text = " ".join(text.split())
        is_own = _is_plain(text) and names.key(text) not in self._headings
        is_own &= self._table.locate(text) == (None, None) and not text.isdigit()
        return self.qualified(text) if is_own else self.row(line)


def _is_plain(text: str) -> bool:
    return 0 < len(text) <= 40 and text.isprintable() and {AND, ":", "<"}.isdisjoint(text)


def column_keys(table: Table, headings: Sequence[str]) -> list[str]:
    """A heading, with its rank if it is repeated. A column that has none is known by its letter."""
    seen = Counter[str]()
    keys = []
    for index, heading in enumerate(map(names.key, headings)):
        seen[heading] += 1
        rank = f"#{seen[heading]}" * (seen[heading] > 1)
        keys.append(heading + rank if heading else f"#{table.column_name(index)}")
    return keys
