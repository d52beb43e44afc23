"""The meanings that the referee has given to places in a file, now or in an earlier import."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from xpledger import names
from xpledger.domain.features.readings import Part, PlaceMeaning
from xpledger.importing.choices import Choices
from xpledger.importing.files.table import Table
from xpledger.importing.questions import AND, IGNORED

#: Only one column can have each of these, so naming another takes the meaning from the first.
SINGLE_FIELDS = ("xp", "character", "session", "date", "type")


@dataclass(eq=False)
class Override:
    #: A key of the map, or `IGNORED`.
    field: str
    #: Empty for every sheet.
    sheet: str
    #: As typed, it is a heading, a label, "C", "row 3" or "C3". As remembered, it is a key.
    place: str
    #: Only one that is remembered says what sort of place it is.
    part: Part | None = None
    is_used: bool = False


class Overrides:
    """Of two that speak of one place, the later holds."""

    def __init__(self, choices: Choices, remembered: Sequence[PlaceMeaning] = ()) -> None:
        self._choices, self._remembered = choices, remembered
        self._all: list[Override] = []
        self._given: dict[tuple[str, Part, str], str] = {}
        #: Each remembered meaning that was used: by what the referee can call its place, its field.
        self.recalled: dict[str, str] = {}

    def find_sheets(self, tables: Sequence[Table]) -> None:
        """Read what was typed. Only the file can say whether "Log:C" or "+/-" is a heading."""
        choices, sheets = self._choices, {names.key(table.sheet) for table in tables} - {""}
        pairs = [*choices.mapping.items(), *((IGNORED, each) for each in choices.ignore)]
        cells = (cell for table in tables for _, row in table.top for cell in row)
        whole = {names.key(cell) for cell in cells if AND in cell} if pairs else set()
        typed = []
        for field, said in pairs:
            is_one = field == IGNORED or names.key(said) in whole
            for reference in map(str.strip, [said] if is_one else said.split(AND)):
                sheet, _, place = reference.rpartition(":")
                if field == IGNORED and len(sheets) > 1 and names.key(reference) in sheets:
                    sheet, place = reference, ""
                elif names.key(sheet) not in sheets:
                    sheet, place = "", reference
                typed.append(Override(field, names.key(sheet), place))
        taken = {(each.field, each.sheet) for each in typed if each.field in SINGLE_FIELDS}
        self._remembered = [m for m in self._remembered if (m.field, m.sheet) not in taken]
        self._all = [Override(m.field, m.sheet, m.key, m.part) for m in self._remembered] + typed

    def of(self, table: Table, *parts: Part) -> Iterator[Override]:
        """Those that may speak of such places on a table's sheet."""
        sheets = ("", names.key(table.sheet))
        return (each for each in self._all if each.sheet in sheets and each.part in (None, *parts))

    def use(
        self, override: Override, part: Part, key: str, reference: str, sheet: str = ""
    ) -> None:
        """It has been found to speak of a place, which is known from now on by `key`."""
        override.is_used = True
        if override.part:
            self.recalled[reference] = override.field
        else:
            self._given[names.key(sheet) or override.sheet, part, key] = override.field

    def unused(self) -> list[Override]:
        return [each for each in self._all if not (each.part or each.is_used)]

    def meanings(self) -> tuple[PlaceMeaning, ...]:
        """To be kept for the next import."""
        older = {(m.sheet, m.part, m.key): m.field for m in self._remembered}
        if self._given.items() <= older.items() and not self._overrules(older):
            return tuple(self._remembered)
        kept = {place: field for place, field in older.items() if place not in self._given}
        kept |= self._given
        return tuple(
            PlaceMeaning(sheet, part, key, field) for (sheet, part, key), field in kept.items()
        )

    def _overrules(self, older: dict[tuple[str, Part, str], str]) -> bool:
        """Whether an answer that is given again has to move after another for the same place."""
        latest = {place[1:]: field for place, field in older.items()}
        return any(latest[place[1:]] != field for place, field in self._given.items())


def digest(*texts: object) -> str:
    """Players get exports, so what a row says is not stored."""
    return sha256("\0".join(map(str, texts)).encode(errors="replace")).hexdigest()[:16]
