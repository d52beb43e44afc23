"""CSV, TSV and Markdown."""

from typing import BinaryIO

from xpledger.importing.context import Context, Loaded, Reader
from xpledger.importing.files import text
from xpledger.importing.proposing.reader import TableReader


def load(file: BinaryIO, name: str) -> Loaded:
    def read(context: Context) -> Reader:
        sheets = text.sheets(file, context.choices.encoding, context.problems)
        return TableReader(sheets, set(), context)

    return read
