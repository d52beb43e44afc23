"""Which of the nights that a character missed add up to a figure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from math import comb

from msgspec import Struct

from xpledger.rules.currencies import Amount

#: How many amounts are added up for the sets of one size, and twice that for a set of any size.
_MOST_STEPS = 10_000
#: How many sets are kept for one sum.
_MOST_ALIKE = 3
#: How often the nights that a player counts are just those of one absence.
_ONE_ABSENCE = 0.1


class MissedNight(Struct, frozen=True):
    """What one party got without the character. `entries` has one entry of each award."""

    session: int
    played: str | None
    table: str | None
    amount: Amount
    entries: list[int]


def likely_sets(
    nights: Sequence[MissedNight], gap: Amount, wanted: set[Amount]
) -> dict[tuple[int, ...], float]:
    """Sets of nights that add up to the gap or a wanted part of it, by index, with their chances.

    Any number of nights is as likely as another, and the sets of one size share its chance.
    """
    count, amounts = len(nights), [night.amount for night in nights]
    chances = {
        indexes: (1 - _ONE_ABSENCE) * (1 / (count * comb(count, len(indexes))))
        for indexes in filter(None, [_any_set(amounts, gap), *_few_or_most(amounts, wanted)])
    }
    # The nights of one absence follow one another, so a session less its index stays the same.
    absences = [tuple(run) for _, run in groupby(range(count), lambda i: nights[i].session - i)]
    for run in absences:
        if sum([amounts[index] for index in run]) in wanted:
            chances[run] = chances.get(run, 0) + _ONE_ABSENCE / len(absences)
    # Nobody sits at two tables on one night.
    times = [(night.session, night.played) for night in nights]
    return {each: chances[each] for each in chances if len({times[i] for i in each}) == len(each)}


def _few_or_most(amounts: Sequence[Amount], wanted: set[Amount]) -> Iterator[tuple[int, ...]]:
    """The likeliest sets for each sum, which are of the sizes that have the fewest sets."""
    count, found = len(amounts), Counter[Amount]()
    for few in range(count // 2 + 1):
        if (ways := comb(count, few)) > _MOST_STEPS:
            return
        for size in (each for each in sorted({few, count - few}) if each * ways <= _MOST_STEPS):
            totals = map(sum, combinations(amounts, size))
            for indexes, total in zip(combinations(range(count), size), totals, strict=True):
                if total in wanted and found[total] < _MOST_ALIKE:
                    found[total] += 1
                    yield indexes


def _any_set(amounts: Sequence[Amount], gap: Amount) -> tuple[int, ...]:
    """One set of whatever size, or none. The largest amounts are tried first, to keep it small."""
    reached: dict[Amount, tuple[int, ...]] = {0: ()}
    steps = 0
    for index, amount in sorted(enumerate(amounts), key=lambda each: -each[1]):
        if gap in reached or (steps := steps + len(reached)) > 2 * _MOST_STEPS:
            break
        new = [t for t in reached if t + amount <= gap and t + amount not in reached]
        reached |= {total + amount: (*reached[total], index) for total in new}
    return tuple(sorted(reached.get(gap, ())))
