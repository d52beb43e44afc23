"""XLSX, ODS and XLS workbooks. Calamine reads their cells, and `survey` what it cannot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xpledger.errors import XpledgerError
from xpledger.importing import bounds
from xpledger.importing.files.survey import Survey, survey_old, survey_zipped
from xpledger.importing.files.table import Line, Merge, Table


def sheets(file: BinaryIO, name: str, *, is_old: bool) -> list[Table]:
    """Each sheet that holds anything."""
    with _opening(name):
        survey = (survey_old if is_old else survey_zipped)(file, name)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            merged = survey.merges is None
            loaded = [book.get_sheet_by_name(s.name, load_merged_cells=merged) for s in listed]
        tables = [_table(sheet, name, survey) for sheet in loaded if sheet.end]
    hidden = {each.name for each in listed if each.visible != SheetVisibleEnum.Visible}
    return [replace(table, is_hidden=table.sheet in hidden) for table in tables]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    """The libraries report damage with errors of every class, and calamine also by panicking."""
    try:
        yield
    except (XpledgerError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        reason = f"it is not a sound workbook ({str(error)[:100]})"
        raise bounds.unreadable(name, reason, "Open it and save it again.") from error


def _table(sheet: CalamineSheet, file: str, survey: Survey) -> Table:
    name, (last_row, last_column) = sheet.name, sheet.end or (0, 0)
    if survey.merges is None:
        merges = [Merge(a + 1, b, c + 1, d) for (a, b), (c, d) in sheet.merged_cell_ranges]
    else:
        merges = survey.merges.get(name, [])
    marks = survey.marks.get(name, {})
    # A merged range may reach past the last cell that holds anything.
    width = min(max([last_column, *(each.right for each in merges)]) + 1, bounds.COLUMNS)
    bounds.check(
        width * (last_row + 1), bounds.largest().workbook_cells, "cells, empty ones included", file
    )
    rows = partial(_rows, sheet, width, file)
    return Table(file, f'sheet "{name}"', rows, last_row + 1, "", name, merges, marks)


def _rows(sheet: CalamineSheet, width: int, file: str) -> Iterator[Line]:
    # Calamine gives the empty rows above the first cell, but not the empty columns before it.
    before = [""] * (sheet.start[1] if sheet.start else 0)
    after = [""] * (width - len(before) - sheet.width)
    with _opening(file):
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(rows, 1):
            cells = [cell if type(cell) is str else _text(cell) for cell in row]
            yield number, before + cells + after


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # A spreadsheet's own precision, at which 0.1 * 3 * 10 is 3.
    return cell.value if isinstance(cell, CellError) else str(cell)
