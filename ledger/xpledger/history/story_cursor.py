"""An aggregate as it stood at a place in its story."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry
from xpledger.domain.fold import by_place, fold
from xpledger.domain.place import Place
from xpledger.domain.world import Situation, World

A = TypeVar("A", bound=Aggregate)


class StoryCursor(Generic[A]):
    """Cheap as long as the place moves forward. To go back, it folds again from the start."""

    def __init__(self, empty: Callable[[], A], story: Sequence[Entry]) -> None:
        self._empty, self._story = empty, story
        self._aggregate, self._done = empty(), 0

    def before(self, place: Place) -> A:
        reached = bisect_left(self._story, place, key=by_place)
        if reached < self._done:
            self._aggregate, self._done = self._empty(), 0
        fold(self._aggregate, self._story[self._done : reached])
        self._done = reached
        return self._aggregate


def situation_of(
    aggregate: Aggregate, place: Place, world: World, dice: Dice, reprice: bool
) -> Situation:
    """What a decision depends on. For an entry on the campaign, the character is an empty one."""
    if isinstance(aggregate, Campaign):
        character, rules = Character(id=aggregate.id), aggregate.rules
    else:
        assert isinstance(aggregate, Character)
        character, rules = aggregate, world.rules_at(place)
    return Situation(character, rules, world.clock_at(place), place, world, dice, reprice)
