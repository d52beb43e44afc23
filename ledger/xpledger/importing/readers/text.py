"""CSV, TSV and Markdown."""

from typing import BinaryIO

from xpledger.importing.contents import Contents, Loaded
from xpledger.importing.files import text
from xpledger.importing.proposing.reader import read_tables


def load(file: BinaryIO, name: str) -> Loaded:
    def read(contents: Contents) -> None:
        read_tables(text.sheets(file, contents.choices.encoding, contents.problems), contents)

    return read
