"""The sample tables, and the ways in which people save one."""

import csv
import io
import re
from datetime import date
from pathlib import Path

import openpyxl
from odf import opendocument, table, text

from xpledger import Ledger

SAMPLES = Path(__file__).parent / "samples"


def sample(name):
    return list(csv.reader(io.StringIO((SAMPLES / f"{name}.csv").read_text("utf-8"))))


def write(*lines, name="log.csv"):
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return name


def rows_of(table):
    """From a table written on one line, such as "Session,Ana / 1,5"."""
    return list(csv.reader(table.split(" / ")))


def written(table, name="log.csv"):
    return write(*table.split(" / "), name=name)


def workbook(name="book.xlsx", merge=(), strike=(), **tables):
    """A sheet for each table. `merge` and `strike` are ranges of the first."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in tables.items():
        sheet = book.create_sheet(title)
        for row in rows_of(content):
            sheet.append([typed(cell) for cell in row])
    for each in merge:
        book.worksheets[0].merge_cells(each)
    for cell in (cell for each in strike for row in book.worksheets[0][each] for cell in row):
        cell.font = openpyxl.styles.Font(strike=True)
    book.save(name)
    return name


def as_text(rows, name="log.csv", encoding="utf-8", **dialect):
    with open(name, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return name


def typed(cell):
    """What a spreadsheet makes of a text that is typed into a cell."""
    if not isinstance(cell, str):
        return cell
    if re.fullmatch(r"-?[\d,]+", cell):
        return int(cell.replace(",", ""))
    return date.fromisoformat(cell) if re.fullmatch(r"\d{4}-\d\d-\d\d", cell) else cell or None


def as_xlsx(rows, name="log.xlsx", **other_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in {"Log": rows, **other_sheets}.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append([typed(cell) for cell in row])
    book.save(name)
    return name


def as_ods(rows, name="log.ods", repeats=1):
    sheet = table.Table(name="Log")
    for row in rows:
        line = table.TableRow(numberrowsrepeated=repeats)
        for cell in map(typed, row):
            line.addElement(_ods_cell(cell, repeats))
        sheet.addElement(line)
    # LibreOffice pads a sheet to its full size like this.
    padding = table.TableRow(numberrowsrepeated=1_048_000)
    padding.addElement(table.TableCell(numbercolumnsrepeated=16_384))
    sheet.addElement(padding)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.save(name)
    return name


def _ods_cell(value, repeats):
    if value is None:
        return table.TableCell()
    if isinstance(value, date):
        kind = {"valuetype": "date", "datevalue": value.isoformat()}
    elif isinstance(value, str):
        kind = {"valuetype": "string"}
    else:
        kind = {"valuetype": "float", "value": value}
    cell = table.TableCell(numbercolumnsrepeated=repeats, **kind)
    cell.addElement(text.P(text=str(value)))
    return cell


def loaded_export(location, folder):
    """For a fixture: the campaign that an older release exported, which must verify afterwards."""
    Ledger.create_from(location, folder / "export.jsonl")
    with Ledger.open(location) as loaded:
        yield loaded
        assert loaded.verify().problems == []
