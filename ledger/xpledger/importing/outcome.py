"""What an import gives back. A refusal has the same `tables`, and `problems`, in its `details`."""

from typing import Literal

from msgspec import Struct

from xpledger.rules.currencies import Amount
from xpledger.writing.outcome import Outcome

Layout = Literal["roster", "long log", "wide grid", "character's log", "Chummer save"]


class Choice(Struct, frozen=True):
    """A meaning. `field` is its key in an import's `map`."""

    field: str
    meaning: str


class ColumnUse(Struct, frozen=True):
    """How a column was understood. `field` and `meaning` are None for one that is not used."""

    letter: str
    header: str
    meaning: str | None
    field: str | None
    #: What `map` and `ignore` call it.
    reference: str
    #: Its first cells.
    sample: list[str]
    choices: list[Choice]


class SkippedRow(Struct, frozen=True):
    """A row that holds something, and was not read as awards or spending."""

    row: int
    label: str
    meaning: str
    reference: str
    choices: list[Choice]


class TableReading(Struct):
    """One sheet. `layout` is None if it was not imported."""

    sheet: str | None
    form: str
    layout: Layout | None
    #: Whose log the whole table is.
    character: str | None = None
    columns: list[ColumnUse] = []
    #: The first hundred, and how many there are.
    skipped: list[SkippedRow] = []
    skipped_count: int = 0


class Problem(Struct, frozen=True):
    code: str
    sheet: str | None
    row: int | None
    column: str | None
    message: str


class XpChange(Struct, frozen=True):
    """Available XP. `before` is None for a character whom the import makes."""

    character: str
    before: Amount | None
    after: Amount


class ImportOutcome(Outcome, kw_only=True):
    file: str
    #: Those of the first table that was imported: its encoding and separator, or its sheet.
    form: str
    layout: Layout
    columns: list[ColumnUse]
    tables: list[TableReading]
    #: What the game calls XP.
    xp_word: str
    xp: list[XpChange]
    #: How many of the file's awards, purchases, spendings or characters were in the ledger.
    known: int
    #: A sentence for each row by which an earlier import was corrected.
    corrected: list[str]
