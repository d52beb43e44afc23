"""What the referee has said of how a file is read, so that it is not asked again."""

from typing import Literal

from msgspec import Struct

from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import declare_about_others

Part = Literal["table", "column", "label", "row"]


class PlaceMeaning(Struct, frozen=True, array_like=True):
    """A place is known by what it holds and not by where it is, so rows can be added above it."""

    #: Empty for every sheet.
    sheet: str
    part: Part
    #: A column's heading, a label, or a digest of a table's title or of a row's cells.
    key: str
    field: str


class FileAnswers(Struct, frozen=True, omit_defaults=True):
    #: The oldest first. Of two that speak of one place, the later holds.
    meanings: tuple[PlaceMeaning, ...] = ()
    #: The sheets that were chosen, if not all are read.
    sheets: tuple[str, ...] = ()
    character: str | None = None
    running_totals: bool | None = None
    day_first: bool | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    encoding: str | None = None
    partial: bool = False


class ReadingKept(Entry, frozen=True, kw_only=True):
    """It ends an import's batch, so undoing the import forgets it."""

    shown_in_story = False
    survives_session_removal = True

    file: str
    #: As in the `Source` of the import's other entries.
    series: str
    answers: FileAnswers


declare_about_others(
    ReadingKept, "reading-kept", lambda entry, _: f"Noted how {entry.file} is read"
)
