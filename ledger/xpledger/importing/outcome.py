"""What an import gives back. A refusal's `details` have the same `tables`, and more."""

from typing import Literal

from msgspec import Struct

from xpledger.rules.currencies import Amount
from xpledger.text import counted, listed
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
    #: False if it is left out, is something else, or is only checked.
    is_recorded: bool = True


class SkippedRow(Struct, frozen=True):
    """A row that holds something, and was not read as awards or spending."""

    row: int
    label: str
    meaning: str
    reference: str
    choices: list[Choice]
    #: Such as "row 7 (Total)", or "column D (Total)" if the table runs across.
    name: str = ""
    #: A row of all that was spent is recorded, if nothing else in its table tells of spending.
    is_recorded: bool = False


class TableReading(Struct):
    """One table. `layout` is None if it was not imported."""

    sheet: str | None
    form: str
    layout: Layout | None
    #: Whose log the whole table is.
    character: str | None = None
    columns: list[ColumnUse] = []
    #: The first hundred, and how many there are.
    skipped: list[SkippedRow] = []
    skipped_count: int = 0
    #: What `map` and `ignore` call the whole table, and the meanings that it can be given.
    reference: str = ""
    choices: list[Choice] = []
    #: Such as 'sheet "Log"'.
    name: str = ""
    #: Why it was not imported.
    reason: str = ""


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
    #: A sentence for each sort of thing that was read and not recorded.
    not_recorded: list[str] = []


def not_recorded(tables: list[TableReading]) -> list[str]:
    sentences = []
    for table in tables:
        where = f" of {table.name}" if len(tables) > 1 else ""
        if not table.layout:
            sentences.append(f"{table.name}: {table.reason}")
            continue
        columns: dict[str, list[str]] = {}
        for use in table.columns:
            if use.sample and not use.is_recorded:
                columns.setdefault(use.meaning or "left out", []).append(use.header or use.letter)
        for meaning, headers in columns.items():
            sentences.append(f"column{'s' * bool(headers[1:])} {listed(headers)}{where}: {meaning}")
        rows: dict[str, list[str]] = {}
        for row in (each for each in table.skipped if not each.is_recorded):
            rows.setdefault(row.meaning, []).append(row.name)
        sentences += [f"{listed(names)}{where}: {meaning}" for meaning, names in rows.items()]
        if more := table.skipped_count - len(table.skipped):
            sentences.append(f"{counted(more, 'more row')}{where}")
    return [each[0].upper() + each[1:] for each in sentences]
