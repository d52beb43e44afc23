"""Who plays a character, and at which table on a game night."""

from collections.abc import Iterable

from xpledger import limits, names
from xpledger.domain.character import Character, Seat
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach


class PlayerSet(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    player: str | None = None

    def apply(self, aggregate: Character) -> None:
        aggregate.player = self.player


class CharacterSeated(Entry, frozen=True, kw_only=True):
    """For its own game session only. Seating a character again moves them."""

    table: str

    @property
    def group_key(self) -> object:
        return self.table

    def apply(self, aggregate: Character) -> None:
        aggregate.seat = Seat(self.session, self.table, self.by)


def set_player(typed: str) -> PlayerSet:
    """An empty name leaves the character with no player."""
    return PlayerSet(player=limits.name(typed, "A player's name") if typed else None)


def seating(typed: str, tables: Iterable[str] = ()) -> CharacterSeated:
    """A table that is already there keeps its spelling."""
    name = limits.name(typed, "A table's name")
    return CharacterSeated(table=next((t for t in tables if names.key(t) == names.key(name)), name))


def tables_of(characters: Iterable[Character], session: int) -> dict[str, list[Character]]:
    """Who sits where, in the order of the tables' names."""
    tables: dict[str, tuple[str, list[Character]]] = {}
    for character in sorted(characters, key=lambda each: names.key(each.name)):
        if character.exists and (seat := character.seat_in(session)):
            tables.setdefault(names.key(seat.table), (seat.table, []))[1].append(character)
    return dict(tables[key] for key in sorted(tables))


Kind(
    event=PlayerSet,
    name="player-set",
    operation="character_set",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Now played by {entry.player or 'nobody'}",
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=lambda entry, changes, _: set_player(changes["player"]) if changes else entry,
    decide=None,
)


Kind(
    event=CharacterSeated,
    name="character-seated",
    operation="table_seat",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Seated at table {entry.table}",
    checks=(),
    when_retired=False,
    reach=Reach.NOBODY,
    amend=lambda entry, changes, _: seating(changes.get("table", entry.table)),
    decide=None,
)
