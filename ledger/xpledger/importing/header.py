"""Finding the header row, and from it the layout and the meaning of each column."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from xpledger import names
from xpledger.errors import InputError, quoted
from xpledger.importing.fields import FIELD_OF, FIELDS, MEANINGS, words
from xpledger.importing.outcome import ColumnUse, Layout
from xpledger.importing.table import Table, letter
from xpledger.importing.vocabulary import Sort, Vocabulary
from xpledger.text import listed

#: A field, such as ("field", "xp"), or a name of the campaign, such as ("skill", "Medical").
Role = tuple[str, str]

_SORTS: dict[Layout, tuple[Sort, ...]] = {
    "roster": ("skill", "ability"),
    "long log": (),
    "wide grid": ("character",),
}
_NAMED = {"character": "XP awarded to {}", "skill": "level of {}", "ability": "{} score"}
_IGNORED = ("ignored", "")
_PAIR = ("pair", "")
#: How many unknown headers are compared with the characters' names, which is slow.
MOST_STRANGERS = 20
_LAYOUTS = (
    "A roster needs a character column and a PSA or Skills column; a long log needs a character "
    "column and XP, Awarded or Spent; a wide grid needs a Session column and one for each "
    "character, under their full name, so import the roster first. Name a column with "
    "--map FIELD=COLUMN, such as --map character=Agent."
)


@dataclass
class Header:
    table: Table
    row: int
    cells: list[str]
    layout: Layout
    #: The columns that have each role. Only notes may have more than one.
    roles: dict[Role, list[int]] = field(default_factory=dict)
    #: The columns whose header says nothing to us, and that the referee has not set aside.
    strange: list[int] = field(default_factory=list)
    #: The letters of those that the referee has set aside.
    ignored: set[str] = field(default_factory=set)
    #: The columns that hold two scores, such as "STR/STA", with their abilities in order.
    pairs: dict[int, list[str]] = field(default_factory=dict)

    def columns(self, name: str) -> list[int]:
        return self.roles.get(("field", name), [])

    def has(self, name: str) -> bool:
        return ("field", name) in self.roles

    def named(self, sort: Sort) -> dict[str, int]:
        return {name: at[0] for (each, name), at in self.roles.items() if each == sort}

    def title(self, index: int) -> str:
        """How a message names a column."""
        text = self.cells[index].strip() if index < len(self.cells) else ""
        return text[:60] or letter(index)

    def amount_title(self, who: str, is_award: bool) -> str:
        """How a message names the column in which a character's XP is awarded, or spent."""
        fields = ("awarded", "xp") if is_award else ("spent", "xp", "awarded")
        roles = [("character", who), *(("field", name) for name in fields)]
        return self.title(next(self.roles[role][0] for role in roles if role in self.roles))

    def uses(self, filled: Iterable[int]) -> list[ColumnUse]:
        """Every column that has a header or, being among `filled`, any content."""
        meanings = {
            index: MEANINGS[self.layout][name] if sort == "field" else _NAMED[sort].format(name)
            for (sort, name), indexes in self.roles.items()
            for index in indexes
        }
        meanings |= {i: f"{listed(pair)} scores" for i, pair in self.pairs.items()}
        headed = (index for index, text in enumerate(self.cells) if text.strip())
        return [
            ColumnUse(letter(index), self.cells[index].strip(), meanings.get(index))
            for index in sorted({*headed, *filled, *meanings})
        ]


class HeaderFinder:
    def __init__(
        self, vocabulary: Vocabulary, mapping: Mapping[str, str], ignore: Iterable[str]
    ) -> None:
        self._vocabulary = vocabulary
        self._given = [(column, self._role_named(name, column)) for name, column in mapping.items()]
        self._given += [(column, _IGNORED) for column in ignore]

    def find(self, tables: Sequence[Table], file: str, notices: list[str]) -> Header:
        tops = [(table, table.top(file)) for table in tables]
        found = [header for table, top in tops if (header := _best(self._headers(table, top)))]
        sheets = [header.table.sheet for header in found if header.table.sheet]
        if len(sheets) > 1:
            raise InputError(
                "ambiguous-sheet",
                f"{file} has several sheets that could be imported: {listed(sheets)}.",
                f"Import one at a time, the roster first, with --sheet {quoted(sheets[0])}.",
            )
        if not (header := _best(found)):
            raise self._no_header(file, tops)
        self._check_given(header.cells)
        _check_doubles(header)
        if others := [t.sheet for t in tables if t.sheet != header.table.sheet]:
            notices.append(f"Sheets with no header to import by: {listed(others)}.")
        return header

    def _role_named(self, name: str, column: str) -> Role:
        if (key := words(name)) in FIELD_OF:
            return ("field", FIELD_OF[key])
        if role := self._vocabulary.get(name, "character", "skill", "ability"):
            return role
        if like := self._vocabulary.characters_like(name):
            options = listed([map_option(who, column) for who in like], "or")
            message = f'--map knows no field or character called "{name}".'
            raise InputError("usage", message, f"Write a character's name in full: {options}")
        raise InputError(
            "usage",
            f'--map knows no field called "{name}".',
            f"Choose from {', '.join(FIELDS)}, or give a character, skill or ability in full.",
        )

    def _headers(self, table: Table, top: list[list[str]]) -> Iterator[Header]:
        for number, cells in enumerate(top, 1):
            roles = self._roles(cells)
            if layout := _layout(set(roles.values())):
                header = Header(table, number, cells, layout)
                for index, role in roles.items():
                    if role == _PAIR and layout == "roster":
                        header.pairs[index] = self._vocabulary.pair(cells[index])
                yield _header(header, roles)

    def _roles(self, cells: list[str]) -> dict[int, Role]:
        given = {i: role for column, role in self._given for i in _matching(column, cells)}
        taken, roles = set(given.values()), {}
        if ("field", "xp") in taken:
            taken.add(("field", "opening"))
        for index, text in enumerate(cells):
            role: Role | None = self._vocabulary.get(text, "character", "skill", "ability")
            usual = FIELD_OF.get(words(text))
            # The XP of a character called Summary must not pass for notes.
            if usual and not (role and usual == "note"):
                role = ("field", usual)
            elif not role and self._vocabulary.pair(text):
                role = _PAIR
            if role and role not in taken:
                roles[index] = role
        return roles | given

    def _check_given(self, cells: list[str]) -> None:
        for column, _ in self._given:
            if not _matching(column, cells):
                raise names.unknown(column, "column", [c.strip() for c in cells if c.strip()])

    def _no_header(self, file: str, tops: list[tuple[Table, list[list[str]]]]) -> InputError:
        rows = [row for _, top in tops for row in top if "".join(row).strip()]
        if not rows:
            for table, _ in tops[:1]:
                next(filter(any, table.rows()), None)  # Raises whatever hid the top rows.
            return InputError("no-header", f"{file} has nothing in its first rows.")
        likeliest = max(rows, key=lambda row: sum(map(bool, row)))
        self._check_given(likeliest)
        seen = listed([f'"{cell.strip()[:40]}"' for cell in likeliest if cell.strip()])
        hint = _LAYOUTS
        if {FIELD_OF.get(words(cell)) for cell in likeliest} & {"session", "date"}:
            strangers = [cell for cell in likeliest if cell.strip() and words(cell) not in FIELD_OF]
            hint = f"{hint} {map_advice(self._vocabulary, strangers)}".strip()
        return InputError("no-header", f"No header in {file} is understood: it has {seen}.", hint)


def map_option(character: str, column: str) -> str:
    return f"--map {quoted(f'{character}={column.strip()}')}"


def map_advice(vocabulary: Vocabulary, headers: Sequence[str]) -> str:
    """The options, ready to paste, for those headers that are like one character's name."""
    likenesses = ((text, vocabulary.characters_like(text)) for text in headers[:MOST_STRANGERS])
    options = [map_option(like[0], text) for text, like in likenesses if len(like) == 1]
    return f"If these are the characters, add: {' '.join(options)}" if options else ""


def _matching(column: str, cells: list[str]) -> list[int]:
    """The columns with a header or, failing that, the one with a letter."""
    key = names.key(column)
    headed = [index for index, text in enumerate(cells) if key and names.key(text) == key]
    return headed or [index for index in range(len(cells)) if letter(index) == column.strip()]


def _layout(roles: set[Role]) -> Layout | None:
    fields, sorts = {name for sort, name in roles if sort == "field"}, {sort for sort, _ in roles}
    amounts = fields & {"xp", "awarded", "spent"}
    if "character" in fields:
        is_log = amounts and fields & {"session", "skill"}
        if not is_log and (fields & {"psa", "skills"} or "skill" in sorts):
            return "roster"
        if amounts:
            return "long log"
    return "wide grid" if "character" in sorts and fields & {"session", "date"} else None


def _header(header: Header, roles: dict[int, Role]) -> Header:
    """Give the header those roles that its layout has a use for."""
    layout, present = header.layout, {name for sort, name in roles.values() if sort == "field"}
    present |= {"xp"} if layout == "roster" and "opening" in present else set()
    stand_ins = {"roster": {"balance": "xp", "skill": "skills"}, "long log": {"skills": "skill"}}
    renamed = {k: v for k, v in stand_ins.get(layout, {}).items() if v not in present}
    # In a log, a Starting XP column is a balance before the row, and no award.
    renamed |= {"opening": "xp"} if layout == "roster" else {}
    wanted = set(MEANINGS[layout])
    if layout == "long log":
        wanted -= {"xp"} if {"awarded", "spent"} <= present else set()
        wanted -= set() if present & {"skill", "skills"} else {"level"}
    for index, (sort, name) in sorted(roles.items()):
        name = renamed.get(name, name) if sort == "field" else name
        if name in wanted if sort == "field" else sort in _SORTS[layout]:
            header.roles.setdefault((sort, name), []).append(index)
        for ability in header.pairs.get(index, []):
            header.roles.setdefault(("ability", ability), []).append(index)
    # Beside a Character column, a Name column is the player's or the evening's.
    characters = header.columns("character")
    characters[:] = [i for i in characters if words(header.cells[i]) != "name"] or characters
    header.strange = [index for index in range(len(header.cells)) if index not in roles]
    header.ignored = {letter(index) for index, role in roles.items() if role == _IGNORED}
    return header


def _best(headers: Iterable[Header]) -> Header | None:
    return max(headers, key=lambda header: len(header.roles), default=None)


def _check_doubles(header: Header) -> None:
    groups = {name: indexes for (_, name), indexes in header.roles.items() if name != "note"}
    if header.has("xp") and header.has("awarded"):
        groups["xp"] = sorted(groups["xp"] + groups["awarded"])
    for name, indexes in groups.items():
        if len(indexes) > 1:
            columns = listed([f'{letter(i)} ("{header.title(i)}")' for i in indexes])
            raise InputError(
                "ambiguous-column",
                f'Columns {columns} could each be "{name}".',
                f"Leave one out, such as with --ignore {letter(indexes[-1])}, or give it another "
                "meaning with --map FIELD=COLUMN.",
            )
