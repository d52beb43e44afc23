"""Each roll is made once, and kept under its key, such as the third check of one patch."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Self

from msgspec import Struct

from xpledger import limits

#: What is derived or rolled, the number of the entry that causes it, and which in a series.
DerivationKey = tuple[str, int, int]
#: Takes the number of sides, and gives a roll from 1 to that.
Roller = Callable[[int], int]


class Roll(Struct, frozen=True, gc=False):
    """One die. `given` is whether the referee gave it, and `chance` what it had to be under."""

    value: int
    given: bool
    chance: int | None = None


def given_roll(value: int, sides: int = 100) -> Roll:
    """A ten-sided die shows its highest face as 0, and a pair of them shows 100 as 00."""
    if value == 0 and sides in (10, 100):
        value = sides
    return Roll(limits.whole(value, f"A d{sides} roll", sides), True)


class Dice:
    def __init__(
        self,
        throw: Callable[[DerivationKey, int], int],
        kept: Callable[[int], Mapping[DerivationKey, Roll]],
        spare: Iterable[int] = (),
    ) -> None:
        """`kept` gives the rolls on record for a repair and its patch, from its number."""
        self._throw, self._kept = throw, kept
        self._asked: dict[DerivationKey, Roll] = {}
        #: The table's own rolls for checks that were never asked.
        self.spare = deque(map(given_roll, spare))
        #: The table's own rolls for the next checks, even if those have rolls on record.
        self.insisted: deque[Roll] = deque()
        #: The rolls on record that `insisted` ones have replaced.
        self.overruled: list[Roll] = []
        #: Whether the program has rolled a die of its own.
        self.thrown = False

    def copy(self) -> Self:
        """For a trial, which must use nothing up."""
        other = copy(self)
        other._asked, other.spare = dict(self._asked), deque(self.spare)
        return other

    def roll(self, key: DerivationKey, sides: int) -> Roll:
        kept = self._kept(key[1]).get(key)
        return kept if kept and kept.value <= sides else self._new(key, sides)

    def check(self, key: DerivationKey) -> Roll:
        if key not in self._asked:
            roll = self._kept(key[1]).get(key)
            if self.insisted:
                if roll and roll.value != self.insisted[0].value:
                    self.overruled.append(roll)
                roll = self.insisted.popleft()
            elif roll is None:
                roll = self.spare.popleft() if self.spare else self._new(key, 100)
            self._asked[key] = roll
        return self._asked[key]

    def _new(self, key: DerivationKey, sides: int) -> Roll:
        self.thrown = True
        return Roll(self._throw(key, sides), False)
