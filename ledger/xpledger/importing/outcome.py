"""What an import gives back."""

from typing import Literal

from msgspec import Struct

from xpledger.rules.currencies import Amount
from xpledger.writing.outcome import Outcome

Layout = Literal["roster", "long log", "wide grid"]


class ColumnUse(Struct, frozen=True):
    """How a column was understood. `meaning` is None for one that is not used."""

    letter: str
    header: str
    meaning: str | None


class XpChange(Struct, frozen=True):
    """Available XP. `before` is None for a character whom the import makes."""

    character: str
    before: Amount | None
    after: Amount


class ImportOutcome(Outcome, kw_only=True):
    file: str
    #: How the file was read: its encoding and separator, or its sheet.
    form: str
    layout: Layout
    columns: list[ColumnUse]
    xp: list[XpChange]
    #: How many of the file's awards, purchases, spendings or characters were imported before.
    known: int
