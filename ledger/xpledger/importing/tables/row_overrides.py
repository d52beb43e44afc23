"""Finding the rows and cells of a table that the referee has spoken of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from xpledger import names
from xpledger.importing.overrides import Override, Overrides, digest
from xpledger.importing.questions import IGNORED
from xpledger.importing.tables.cells import is_figure
from xpledger.importing.tables.fields import AMOUNTS
from xpledger.importing.tables.reading import Reading
from xpledger.importing.tables.references import References


class Found(NamedTuple):
    override: Override
    #: The cell that is meant, or that holds the label. None if the row itself is meant.
    column: int | None
    is_label: bool


class RowOverrides:
    def __init__(self, reading: Reading, references: References, overrides: Overrides) -> None:
        self._reading, self._references, self._overrides = reading, references, overrides
        self._by_label: dict[str, Override] = {}
        self._by_line: dict[int, list[tuple[Override, int | None]]] = defaultdict(list)
        self._by_content: dict[str, list[tuple[Override, int | None]]] = defaultdict(list)
        self._rank: dict[Override, int] = {}
        for override in overrides.of(reading.table, "label", "row"):
            self._rank[override] = len(self._rank)
            line, index = (None, None) if override.part else reading.table.locate(override.place)
            if override.part == "row":
                content, _, cell = override.place.partition(":")
                self._by_content[content].append((override, int(cell) if cell.isdigit() else None))
            elif override not in reading.said.values():
                self._by_label[names.key(override.place)] = override
                if line:
                    self._by_line[line].append((override, index))
        self._last_line = max(self._by_line, default=0)
        self._digests = {key.partition("-")[0] for key in self._by_content}
        #: How many rows so far have had each digest. Equal rows are told apart by their order.
        self._seen = Counter[str]()
        figures = reading.columns(*AMOUNTS)
        self._indexes = sorted(range(len(reading.headings)), key=figures.__contains__)

    def __bool__(self) -> bool:
        return bool(self._by_label or self._by_content)

    def of_label(self, label: str) -> Override | None:
        """The label may also be the name of a kind of row, such as "rows with no name"."""
        if override := self._by_label.get(key := names.key(label)):
            self._overrides.use(override, "label", key, self._references.qualified(label))
        return override

    def of_row(self, line: int, cells: list[str]) -> list[Found]:
        """In the order in which they were said. Call it once for each row, from the top."""
        found = list(self._of_place(line, cells))
        for index in self._indexes if self._by_label else ():
            text = cells[index]
            if text and names.key(text) in self._by_label and not is_figure(text):
                override = self.of_label(text.strip())
                found += [Found(override, index, True)] if override else []
        return sorted(found, key=lambda each: self._rank[each.override])

    def _of_place(self, line: int, cells: list[str]) -> Iterator[Found]:
        if line > self._last_line and not self._by_content:
            return
        table = self._reading.table
        struck = "struck" in table.marks.get(line, {}).values()
        content = digest(max(self._reading.number, 1), struck, *filter(None, map(str.strip, cells)))
        if line <= self._last_line or content in self._digests:
            self._seen[content] += 1
        key = f"{content}-{self._seen[content]}"
        for override, index in (*self._by_content.get(key, ()), *self._by_line.get(line, ())):
            if index is None:
                self._overrides.use(override, "row", key, self._references.row(line))
            elif index < len(cells) - 1 and override.field == IGNORED:
                address = self._references.qualified(table.address(line, index))
                self._overrides.use(override, "row", f"{key}:{index}", address)
            else:
                continue
            yield Found(override, index, False)
