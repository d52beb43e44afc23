"""XLSX, ODS and XLS workbooks. Calamine reads their cells, and `survey` what it cannot."""

import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xpledger.importing import bounds
from xpledger.importing.files.survey import Survey, survey_old, survey_zipped
from xpledger.importing.files.table import Line, Merge, Table

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, struct.error, SyntaxError)
# These are how the libraries report a part that is cut short, locked or oddly packed.
_ODDITIES = (EOFError, RuntimeError, ValueError, LookupError, TypeError, AssertionError)


def sheets(file: BinaryIO, name: str, *, is_old: bool) -> tuple[list[Table], set[str]]:
    """Each sheet that holds anything, and the names of the hidden ones."""
    with _opening(name):
        survey = (survey_old if is_old else survey_zipped)(file, name)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            merged = survey.merges is None
            loaded = [book.get_sheet_by_name(s.name, load_merged_cells=merged) for s in listed]
        tables = [_table(sheet, name, survey) for sheet in loaded if sheet.end]
    return tables, {each.name for each in listed if each.visible != SheetVisibleEnum.Visible}


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, *_ODDITIES) as error:
        raise bounds.unreadable(name, f"it is not a sound workbook ({error})") from error


def _table(sheet: CalamineSheet, file: str, survey: Survey) -> Table:
    name, (last_row, last_column) = sheet.name, sheet.end or (0, 0)
    if survey.merges is None:
        merges = [Merge(a + 1, b, c + 1, d) for (a, b), (c, d) in sheet.merged_cell_ranges]
    else:
        merges = survey.merges.get(name, [])
    marks = survey.marks.get(name, {})
    # A merged range may reach past the last cell that holds anything.
    width = min(max([last_column, *(each.right for each in merges)]) + 1, bounds.COLUMNS)
    bounds.check(width * (last_row + 1), bounds.WORKBOOK_CELLS, "cells, empty ones included", file)
    rows = partial(_rows, sheet, width)
    return Table(file, f'sheet "{name}"', rows, last_row + 1, "", name, merges, marks)


def _rows(sheet: CalamineSheet, width: int) -> Iterator[Line]:
    # Calamine gives the empty rows above the first cell, but not the empty columns before it.
    before = [""] * (sheet.start[1] if sheet.start else 0)
    after = [""] * (width - len(before) - sheet.width)
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        yield number, before + [cell if type(cell) is str else _text(cell) for cell in row] + after


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # A spreadsheet's own precision, at which 0.1 * 3 * 10 is 3.
    return cell.value if isinstance(cell, CellError) else str(cell)
