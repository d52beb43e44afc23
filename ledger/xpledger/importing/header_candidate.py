"""How large a workbook would be in memory, found before it is loaded.

Calamine fills in every cell between a sheet's corners, and copies a shared or repeated text into
each cell that shows it. So a few kilobytes can ask for many gigabytes.
"""

import zipfile
from array import array
from functools import lru_cache
from typing import BinaryIO, NoReturn
from xml.parsers import expat

from xpledger.importing import bounds
from xpledger.importing.table import unreadable

Attributes = dict[str, str]

_ODS, _XLSX, _SHARED = "content.xml", "xl/workbook.xml", "xl/sharedstrings.xml"
# Real workbooks unpack to some 10 to 50 times their size.
_SMALL, _TIMES = 10_000_000, 200


def survey(file: BinaryIO, name: str) -> int:
    """Refuses a workbook beyond the limits. Gives the number of formulas with no saved result."""
    with zipfile.ZipFile(file) as archive:
        parts = sorted(archive.infolist(), key=lambda part: part.filename.lower() != _SHARED)
        paths = {part.filename.lower() for part in parts}
        if not paths & {_ODS, _XLSX} or "xl/workbook.bin" in paths:
            raise unreadable(name, "it is a ZIP file, but not an XLSX or ODS workbook")
        packed = file.seek(0, 2)
        most = min(max(_SMALL, _TIMES * packed), bounds.UNPACKED_BYTES)
        bounds.check(sum(part.file_size for part in parts), most, "bytes unpacked", name)
        size = _XlsxSize(name) if _XLSX in paths else _OdsSize(name)
        for part in parts:
            # Reading to the end also proves that the part is no larger than it says.
            with archive.open(part) as content:
                parser = size.parser() if part.filename.lower().endswith(".xml") else None
                while chunk := content.read(65_536):
                    if parser:
                        parser.Parse(chunk)
                        size.check()
    return size.unsaved


class _Size:
    """The cells and the text of all the sheets together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.cells = self.text = self.unsaved = 0
        #: The cell being read, and the far corner of the sheet's filled cells.
        self.row = self.column = self.height = self.width = 0

    def parser(self) -> expat.XMLParserType:
        self.next_sheet()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.start
        parser.CharacterDataHandler = self.characters
        parser.EntityDeclHandler = self._refuse_entities
        return parser

    def start(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def characters(self, text: str) -> None:
        raise NotImplementedError

    def next_sheet(self) -> None:
        self.cells += self.height * self.width
        self.row = self.column = self.height = self.width = 0

    def fill(self) -> None:
        if self.row > self.height:
            self.height = self.row
        if self.column > self.width:
            self.width = self.column

    def check(self) -> None:
        cells = self.cells + self.height * self.width
        bounds.check(cells, bounds.WORKBOOK_CELLS, "cells, empty ones included", self._name)
        bounds.check(self.height, bounds.ROWS, "rows", self._name)
        bounds.check(self.text, bounds.UNPACKED_BYTES, "bytes unpacked", self._name)

    def _refuse_entities(self, *_: object) -> NoReturn:
        raise unreadable(self._name, "it declares XML entities, which no spreadsheet does")


class _XlsxSize(_Size):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._shared = array("q")
        self._within = ""
        self._awaits_result = False
        self._kind: str | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = _local(tag)
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            if digits := attributes.get("r", "")[len(letters) :]:
                self.row = int(digits)
            self.column = _column(letters) if letters else self.column + 1
            self._within, self._awaits_result = tag, False
            self._kind = attributes.get("t")
        elif tag in ("v", "is"):
            self._within = tag
            self.fill()
        elif tag == "f" and self._within == "c":
            self._awaits_result = self._kind != "str"  # A saved result may be empty text.
            self.unsaved += self._awaits_result
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self._within = tag
            self._shared.append(0)

    def characters(self, text: str) -> None:
        if self._within == "si":
            self._shared[-1] += len(text)
        elif self._within == "v" and not text.isspace():
            if self._kind == "s":
                self.text += self._shared[int(text)]
            self.unsaved -= self._awaits_result
            self._within = ""


class _OdsSize(_Size):
    #: How often the row is repeated, and how many cells hold the text that is being read.
    _rows = _copies = 1

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            columns = _repeats(attributes, "table:number-columns-repeated")
            self.column, self._copies = self.column + columns, 1
            if any(name.startswith("office:") for name in attributes):
                self._copies = self._rows * columns
                self.fill()
                self.characters(attributes.get("office:string-value", ""))
            elif "table:formula" in attributes:
                self.unsaved += 1
        elif tag == "table:table-row":
            self._rows = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self._rows, 0
        elif tag == "text:s":
            self.text += _repeats(attributes, "text:c") * self._copies
        elif tag == "table:table":
            self.next_sheet()

    def characters(self, text: str) -> None:
        self.text += len(text) * self._copies


def _repeats(attributes: Attributes, name: str) -> int:
    return abs(int(attributes.get(name, 1)))


@lru_cache(maxsize=4096)
def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    """From 1. Five letters are already far beyond the limit."""
    return sum((ord(each) % 32) * 26**power for power, each in enumerate(letters[:5][::-1]))
