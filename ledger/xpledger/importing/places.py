"""The meanings that the referee has given to places in a file, now or in an earlier import."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from xpledger import names
from xpledger.domain.features.readings import Part, PlaceMeaning
from xpledger.importing.choices import Choices
from xpledger.importing.files.table import Table
from xpledger.importing.questions import AND, IGNORED

#: Only one column can have each of these, so naming another takes the meaning from the first.
SINGLE_FIELDS = ("xp", "character", "session", "date", "type")


class Place(NamedTuple):
    """A table, a column, a label, or a row or one of its cells."""

    table: Table
    part: Part
    #: What it is remembered by.
    key: str
    #: What the referee can call it.
    names: tuple[str, ...]

    @property
    def reference(self) -> str:
        """What a suggestion calls it."""
        return self.table.prefix + self.names[0]


class Said(NamedTuple):
    #: Of two that speak of one place, the later holds.
    rank: int
    #: A key of the map, or `IGNORED`.
    field: str
    #: Empty for every sheet.
    sheet: str
    #: As it was typed, or else the key that it is remembered by. It is empty for a whole sheet.
    place: str
    is_typed: bool


class Places:
    def __init__(self, choices: Choices, remembered: Sequence[PlaceMeaning]) -> None:
        self._choices, self._remembered = choices, remembered
        #: By sheet, part and key. What is typed does not say which part it is.
        self._said: dict[tuple[str, str, str], Said] = {}
        self._used: set[Said] = set()
        self._given: dict[tuple[str, Part, str], Said] = {}
        #: The field of each remembered meaning that was used, by its place's reference.
        self.recalled: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._said)

    def look_in(self, tables: Sequence[Table]) -> None:
        typed = list(self._typed(tables))
        taken = {(field, sheet) for field, sheet, _ in typed if field in SINGLE_FIELDS}
        self._remembered = [m for m in self._remembered if (m.field, m.sheet) not in taken]
        for rank, m in enumerate(self._remembered):
            part = m.part if m.key else ""
            self._said[m.sheet, part, m.key] = Said(rank, m.field, m.sheet, m.key, False)
        for rank, (field, sheet, place) in enumerate(typed, len(self._remembered)):
            self._said[sheet, "", names.key(place)] = Said(rank, field, sheet, place, True)

    def _typed(self, tables: Sequence[Table]) -> Iterator[tuple[str, str, str]]:
        """Each field, sheet and place. Only the file can say if "Log:C" or "+/-" is a heading."""
        sheets = {names.key(table.sheet) for table in tables} - {""}
        cells = (cell for table in tables for _, row in table.top for cell in row)
        whole = {names.key(cell) for cell in cells if AND in cell}
        ignored = [(IGNORED, each) for each in self._choices.ignore]
        for field, said in [*self._choices.map.items(), *ignored]:
            is_one = field == IGNORED or names.key(said) in whole
            for reference in map(str.strip, [said] if is_one else said.split(AND)):
                sheet, _, place = reference.rpartition(":")
                if field == IGNORED and len(sheets) > 1 and names.key(reference) in sheets:
                    sheet, place = reference, ""
                elif names.key(sheet) not in sheets:
                    sheet, place = "", reference
                yield field, names.key(sheet), place

    def about(self, place: Place) -> list[Said]:
        """The latest comes last."""
        keys = [(place.part, place.key), *(("", names.key(name)) for name in place.names)]
        sheets = {"", names.key(place.table.sheet)}
        found = (self._said.get((sheet, *key)) for sheet in sheets for key in keys)
        return sorted(filter(None, found))

    def use(self, place: Place) -> Said | None:
        """What holds for a place. If it was typed, it is known by the place's key from now on."""
        if not (found := self.about(place)):
            return None
        self._used.update(found)
        said, key = found[-1], place.key
        if not said.is_typed:
            self.recalled[place.reference] = said.field
            return said
        # A sheet that is left out stays so, whatever is put on it.
        if not said.place and said.field == IGNORED:
            key = ""
        sheet = names.key(place.table.sheet) if place.part == "table" else said.sheet
        self._given[sheet, place.part, key] = said
        return said

    def keys(self, part: Part) -> set[str]:
        """Those of the remembered places of one sort."""
        return {key for _, its_part, key in self._said if its_part == part}

    def name_sheet(self, sheet: str) -> bool:
        """Whether anything has been said of that sheet alone."""
        return bool(sheet) and any(each == names.key(sheet) for each, _, _ in self._said)

    def typed(self) -> list[Said]:
        return [said for said in self._said.values() if said.is_typed]

    def unused(self) -> list[Said]:
        return [said for said in self.typed() if said not in self._used]

    def to_keep(self) -> tuple[PlaceMeaning, ...]:
        older = [m for m in self._remembered if (m.sheet, m.part, m.key) not in self._given]
        given = sorted(self._given.items(), key=lambda each: each[1].rank)
        return (*older, *(PlaceMeaning(*place, said.field) for place, said in given))


def digest(*texts: object) -> str:
    """Players get exports, so what a row says is not stored."""
    return sha256("\0".join(map(str, texts)).encode(errors="replace")).hexdigest()[:16]
