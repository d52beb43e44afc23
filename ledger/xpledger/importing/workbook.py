"""XLSX and ODS workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from xpledger import names
from xpledger.importing.header_candidate import survey
from xpledger.importing.table import Table, unreadable
from xpledger.text import counted

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError)


def tables(file: BinaryIO, name: str, wanted: str | None, notices: list[str]) -> list[Table]:
    """The sheet that is asked for, or else each one that is not hidden."""
    with _opening(name):
        if unsaved := survey(file, name):
            notices.append(
                f"{name} holds {counted(unsaved, 'formula')} with no saved result, read as "
                "empty. Open and save it in a spreadsheet program to work them out."
            )
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            chosen = shown if wanted is None else [names.pick(wanted, "sheet", book.sheet_names)]
            sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in chosen]
    return [
        Table(f'sheet "{sheet.name}"', partial(_rows, sheet), sheet.end[0] + 1, sheet=sheet.name)
        for sheet in sheets
        if sheet.end
    ]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    # The built-in ones are how zipfile reports a part that is cut short, locked or oddly packed.
    except (*_DAMAGE, EOFError, RuntimeError, ValueError, LookupError) as error:
        raise unreadable(name, f"it is not a sound XLSX or ODS workbook ({error})") from error


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    # Calamine gives the empty rows above the first cell, but not the empty columns before it.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    for row in sheet.iter_rows(preserve_errors=True):
        yield margin + [cell if type(cell) is str else _text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # A spreadsheet's own precision, at which 0.1 * 3 * 10 is 3.
    return cell.value if isinstance(cell, CellError) else str(cell)
