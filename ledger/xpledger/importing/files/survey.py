"""What must be known of a workbook before its cells are loaded: its size, and its marked cells.

Calamine fills in every cell between a sheet's corners, and copies a shared or repeated text into
each cell that shows it. So a few kilobytes can ask for many gigabytes. It reads no styles, and no
merged ranges of an ODS file.
"""

import io
import re
import warnings
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import product
from typing import BinaryIO, NamedTuple, NoReturn
from xml.parsers import expat

from xpledger.importing import bounds
from xpledger.importing.bounds import unreadable
from xpledger.importing.files.table import Mark, Marks, Merge, column_number

Attributes = dict[str, str]

_ODS, _XLSX, _SHARED = "content.xml", "xl/workbook.xml", "xl/sharedstrings.xml"
# Real workbooks unpack to some 10 to 50 times their size.
_SMALL, _TIMES = 10_000_000, 200
_CELLS = "cells, empty ones included"

# Nearly all of a long XLSX sheet is filled cells that are written like this, and which are measured
# together. The groups are the number of a row that it begins, its address, and its shared text.
_USUAL_CELL = re.compile(
    rb'(?:</row><row r="(\d{1,7})"[ \w:.="]*>)?<c r="([A-Z]{1,3})(\d{1,7})"(?: s="\d+")?'
    rb'(?: t="s"><v>(\d+)</v>|(?: t="n")?>(?:<f>[^<>]*</f>)?<v>[-\d.E]+</v>'
    rb'| t="inlineStr"><is><t>[^<>]*</t></is>)</c>'
)


class Survey(NamedTuple):
    """By sheet. With no `merges`, calamine can read them."""

    marks: dict[str, Marks]
    merges: dict[str, list[Merge]] | None = None


def survey_zipped(file: BinaryIO, name: str) -> Survey:
    with zipfile.ZipFile(file) as archive:
        # Shared texts and shared styles come before the cells that use them.
        first = (_SHARED, "styles.xml")
        parts = sorted(archive.infolist(), key=lambda part: part.filename.lower() not in first)
        paths = {part.filename.lower() for part in parts}
        if not paths & {_ODS, _XLSX} or "xl/workbook.bin" in paths:
            raise unreadable(name, "it is a ZIP file, but not an XLSX or ODS workbook")
        packed = file.seek(0, 2)
        most = min(max(_SMALL, _TIMES * packed), bounds.largest().unpacked_bytes)
        bounds.check(sum(part.file_size for part in parts), most, "bytes unpacked", name)
        size = _XlsxSize(name) if _XLSX in paths else _OdsSize(name)
        for part in parts:
            # Reading to the end also proves that the part is no larger than it says.
            with archive.open(part) as content:
                parse = size.parser_of(path := part.filename.lower())
                while chunk := content.read(65_536):
                    if path.endswith(".xml"):
                        parse(chunk)
                        size.check()
    if isinstance(size, _OdsSize):
        return Survey(size.marks, size.merges)
    marks = _xlsx_marks(file, bool(size.unsaved)) if size.strikes or size.unsaved else {}
    return Survey(marks, None if size.has_merges else {})


def survey_old(file: BinaryIO, name: str) -> Survey:
    from xlrd import open_workbook
    from xlrd.biffh import XLRDError
    from xlrd.compdoc import CompDocError

    data = file.read()
    bounds.check(len(data), bounds.largest().save_bytes, "bytes in an XLS file", name)
    marks: dict[str, Marks] = defaultdict(dict)
    size = _Size(name)
    try:
        book = open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
        )
        for sheet in map(book.sheet_by_index, range(book.nsheets)):
            size.next_sheet()
            for size.row, cells in enumerate(sheet.get_rows(), 1):
                for size.column, cell in enumerate(cells, 1):
                    if cell.value != "":
                        size.fill()
                        size.text += len(str(cell.value))
                        if book.font_list[book.xf_list[cell.xf_index or 0].font_index].struck_out:
                            marks[sheet.name].setdefault(size.row, {})[size.column - 1] = "struck"
                size.check()
    except (XLRDError, CompDocError) as error:
        reason, hint = "it is not a sound workbook, or has a password", "Save it with no password."
        raise unreadable(name, reason, hint) from error
    return Survey(marks)


def _xlsx_marks(file: BinaryIO, has_unsaved: bool) -> dict[str, Marks]:
    """A spreadsheet saves every formula's result, and a program that writes one saves none."""
    from openpyxl import load_workbook

    marks: dict[str, Marks] = defaultdict(dict)
    # The warnings tell of features that are not needed.
    with warnings.catch_warnings(action="ignore"), closing(load_workbook(file, True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.rows, 1):
                for index, cell in enumerate(row):
                    if cell.value is not None and cell.font.strike:
                        marks[sheet.title].setdefault(number, {})[index] = "struck"
                    elif has_unsaved and cell.data_type == "f":
                        marks[sheet.title].setdefault(number, {})[index] = "unsaved"
    return marks


class _Size:
    """The cells and the text of all the sheets together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.cells = self.text = 0
        #: The cell being read, and the far corner of the sheet's filled cells.
        self.row = self.column = self.height = self.width = 0

    def parser(
        self, start: Callable[[str, Attributes], None], characters: Callable[[str], None]
    ) -> Callable[[bytes], object]:
        self.next_sheet()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = start, characters
        parser.EntityDeclHandler = self._refuse_entities
        return parser.Parse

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
        bounds.check(cells, bounds.largest().workbook_cells, _CELLS, self._name)
        bounds.check(self.height, bounds.ROWS, "rows", self._name)
        bounds.check(self.text, bounds.largest().unpacked_bytes, "bytes unpacked", self._name)

    def _refuse_entities(self, *_: object) -> NoReturn:
        raise unreadable(self._name, "it declares XML entities, which no spreadsheet does")


class _XlsxSize(_Size):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        #: How many formulas have no saved result, and whether any font strikes through.
        self.unsaved, self.strikes, self.has_merges = 0, False, False
        #: The length of each shared text, after that of whatever stands before the first.
        self._shared = array("q", [0])
        self._within = ""
        self._awaits_result = False
        self._kind: str | None = None

    def parser_of(self, path: str) -> Callable[[bytes], object]:
        if path == _SHARED:
            return self.parser(self._start_shared, self._add_to_shared)
        # A chart's part has tags called "v" and "f" too, which are in no cell.
        self._within, parse = "", self.parser(self.start, self.characters)
        return lambda chunk: parse(self._without_usual_cells(chunk))

    def _start_shared(self, tag: str, _: Attributes) -> None:
        if tag == "si" or tag.endswith(":si"):
            self._shared.append(0)

    def _add_to_shared(self, text: str) -> None:
        self._shared[-1] += len(text)

    def _without_usual_cells(self, chunk: bytes) -> bytes:
        """A comment stands for each, which the parser refuses wherever a cell could not be."""
        parts = _USUAL_CELL.split(chunk)
        rest, begun, letters, rows, shared = (parts[start::5] for start in range(5))
        self.height = max([self.height, *map(int, filter(None, {*begun, *rows}))])
        self.width = max([self.width, *(column_number(each.decode()) for each in {*letters})])
        self.text += sum(self._shared[int(index) + 1] for index in shared if index)
        return b"<!---->".join(rest)

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            if digits := attributes.get("r", "")[len(letters) :]:
                self.row = int(digits)
            self.column = column_number(letters) if letters else self.column + 1
            self._within, self._awaits_result = tag, False
            self._kind = attributes.get("t")
        elif tag in ("v", "is") and self._within in ("c", "v"):
            self._within = tag
            self.fill()
            # Some programs save an empty text as an inline one.
            self.unsaved -= self._awaits_result and tag == "is"
        elif tag == "f" and self._within == "c":
            self._awaits_result = self._kind != "str"  # A saved result may be empty text.
            self.unsaved += self._awaits_result
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "mergeCell":
            self.has_merges = True
        elif tag == "strike":
            self.strikes |= attributes.get("val") not in ("0", "false")

    def characters(self, text: str) -> None:
        if self._within == "v" and not text.isspace():
            if self._kind == "s":
                self.text += self._shared[int(text) + 1]
            self.unsaved -= self._awaits_result
            self._within = ""


class _OdsSize(_Size):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.marks: dict[str, Marks] = defaultdict(dict)
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self._sheet = self._style = ""
        self._struck: set[str] = set()
        #: The style of each column, which a cell has if it names none.
        self._column_styles: list[str] = []
        #: How often the row and the cell are repeated, and how many cells hold the text.
        self._rows = self._columns = self._copies = 1
        self._is_filled = False

    def parser_of(self, path: str) -> Callable[[bytes], object]:
        return self.parser(self.start, self.characters)

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            self._rows = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self._rows, 0
        elif tag == "text:s":
            self.text += _repeats(attributes, "text:c") * self._copies
        elif tag == "text:p" and not self._is_filled:  # A formula that gave an empty text.
            self.marks[self._sheet].get(self.row, {}).pop(self.column - 1, None)
        elif tag == "table:table-column":
            room = bounds.COLUMNS - len(self._column_styles)
            times = min(_repeats(attributes, "table:number-columns-repeated"), room)
            self._column_styles += [attributes.get("table:default-cell-style-name", "")] * times
        elif tag == "table:table":
            self._sheet, self._column_styles = attributes.get("table:name", ""), []
            self.next_sheet()
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
            if attributes.get("style:parent-style-name") in self._struck:
                self._struck.add(self._style)
        elif line := attributes.get("style:text-line-through-style"):
            (self._struck.discard if line == "none" else self._struck.add)(self._style)

    def _cell(self, attributes: Attributes) -> None:
        index, self._columns = self.column, _repeats(attributes, "table:number-columns-repeated")
        self.column, self._copies = index + self._columns, 1
        self._is_filled = " office:" in " " + " ".join(attributes)
        if self._is_filled:
            self._copies = self._rows * self._columns
            self.fill()
            self.characters(attributes.get("office:string-value", ""))
            inherited = "".join(self._column_styles[index : index + 1])
            if attributes.get("table:style-name", inherited) in self._struck:
                self.check()
                self._mark(self._rows, self._columns, "struck")
            down = _repeats(attributes, "table:number-rows-spanned") - 1
            across = _repeats(attributes, "table:number-columns-spanned") - 1
            if down or across:
                self.merges[self._sheet].append(
                    Merge(self.row, index, self.row + down, index + across)
                )
        elif "table:formula" in attributes:
            self._mark(1, 1, "unsaved")

    def _mark(self, rows: int, columns: int, mark: Mark) -> None:
        for up, back in product(range(rows), range(1, columns + 1)):
            self.marks[self._sheet].setdefault(self.row - up, {})[self.column - back] = mark

    def characters(self, text: str) -> None:
        self.text += len(text) * self._copies


def _repeats(attributes: Attributes, name: str) -> int:
    return abs(int(attributes.get(name, 1)))
