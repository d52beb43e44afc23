"""Who answers to which name."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from xpledger import names
from xpledger.domain.character import Character

Status = Literal["active", "retired", "account", "former", "void"]


class Name(NamedTuple):
    """`until` is the entry that gave up a former name."""

    stream: str
    name: str
    key: str
    status: Status
    until: int = 0

    @property
    def is_current(self) -> bool:
        return self.status in ("active", "retired", "account")


def names_of(character: Character) -> set[Name]:
    stream, name = character.id, character.name
    rows = {Name(stream, void, names.key(void), "void") for void in character.void_names}
    if character.exists:
        status: Status = "retired" if character.retired else "active"
        rows.add(Name(stream, name, names.key(name), "account" if character.is_account else status))
        for former, until in character.former_names.items():
            rows.add(Name(stream, former, names.key(former), "former", until))
    return rows


def answering(rows: Iterable[Name]) -> dict[str, Name]:
    """For each name's key, who has it now, or else who had it last."""
    known = (row for row in rows if row.status != "void")
    return {row.key: row for row in sorted(known, key=lambda row: (row.is_current, row.until))}


def find(typed: str, rows: Iterable[Name]) -> str:
    """The stream of the character whom the referee means."""
    holders = answering(rows).values()
    current = [(row.name, row.stream) for row in holders if row.is_current]
    former = [(row.name, row.stream) for row in holders if not row.is_current]
    return names.match(typed, "character", current, former)
