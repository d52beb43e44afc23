"""What a check may ask about the campaign around the character that it judges."""

from typing import NamedTuple, Protocol

from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry, Person
from xpledger.domain.place import Place
from xpledger.rules.model import Ruleset


class KnowHow(NamedTuple):
    """What a teacher or a mechanic brings to one skill."""

    level: int = 0
    equipped: bool = False

    @classmethod
    def of(cls, character: Character, skill: str) -> "KnowHow":
        return cls(character.level(skill), character.owns_item_for(skill))


class World(Protocol):
    @property
    def last_session(self) -> int: ...

    def rules_at(self, place: Place) -> Ruleset: ...

    def clock_at(self, place: Place) -> int: ...

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow: ...


def know_how_of(
    person: Person, skill: str, entry: Entry, character: Character, world: World
) -> KnowHow:
    if person.id == character.id:
        return KnowHow.of(character, skill)
    return world.know_how(person.id, skill, entry.place)
