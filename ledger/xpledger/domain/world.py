"""What a check or a decision may ask about the campaign around an entry."""

import datetime
from typing import Protocol

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry, Person
from xpledger.domain.faults import Fault, has_retired
from xpledger.domain.place import Place
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class KnowHow(Struct, frozen=True):
    """What a teacher or a mechanic brings to one skill."""

    level: int = 0
    equipped: bool = False
    retired: bool = False
    exists: bool = False

    @classmethod
    def of(cls, character: Character, skill: str) -> "KnowHow":
        return cls(
            character.level(skill),
            character.owns_item_for(skill),
            character.retired,
            character.exists,
        )


class World(Protocol):
    @property
    def last_session(self) -> int: ...

    @property
    def format_1(self) -> int:
        """The number of the last entry that was recorded in format 1."""

    def rules_at(self, place: Place) -> Ruleset: ...

    def clock_at(self, place: Place) -> int: ...

    def days_at(self, place: Place) -> Days: ...

    def session_day(self, session: int) -> datetime.date | None:
        """Its day of play."""

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow: ...


def is_format_1(entry: Entry, world: World) -> bool:
    """Whether an entry was first recorded in format 1, and so is exempt from later rules."""
    return 0 < entry.origin <= world.format_1


def know_how_of(
    person: Person, skill: str, place: Place, character: Character, world: World
) -> KnowHow:
    if person.id == character.id:
        return KnowHow.of(character, skill)
    return world.know_how(person.id, skill, place)


def retired_helper(
    person: Person | None, skill: str, entry: Entry, character: Character, world: World
) -> Fault | None:
    """The fault of being taught, or of having a repair made, by someone who has retired."""
    if not person or is_format_1(entry, world):
        return None
    retired = know_how_of(person, skill, entry.place, character, world).retired
    return has_retired(person.name, person.id) if retired else None


class Situation(Struct, frozen=True):
    """All that a decision rests on: how things stand just before its entry."""

    character: Character
    rules: Ruleset
    clock: int
    place: Place
    world: World
    dice: Dice
    #: Whether levels, prices and chances are worked out, or stay as the table played them.
    reprice: bool = True
