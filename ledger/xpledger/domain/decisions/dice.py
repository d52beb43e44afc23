"""The referee's own rolls first, then the program's."""

from collections import deque
from collections.abc import Callable, Iterable

from xpledger import limits
from xpledger.domain.events.equipment import Roll

#: Takes the number of sides, and gives a roll from 1 to that.
Roller = Callable[[int], int]


class Dice:
    def __init__(self, sides: int, roller: Roller, given: Iterable[int | None] = ()) -> None:
        self._sides, self._roller = sides, roller
        what = f"A d{sides} roll"
        self.unused = deque(limits.whole(roll, what, sides) for roll in given if roll is not None)

    def roll(self, chance: int | None = None) -> Roll:
        if self.unused:
            return Roll(self.unused.popleft(), True, chance)
        return Roll(self._roller(self._sides), False, chance)
