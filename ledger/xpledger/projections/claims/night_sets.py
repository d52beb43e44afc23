"""Which of the nights that a character missed add up to a figure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import comb
from typing import NamedTuple

from xpledger.domain.features.balances import Earning
from xpledger.rules.currencies import Amount

#: The limits of the search for sets of nights: its steps, and the sets that it keeps for one sum.
_MOST_STEPS, _MOST_ALIKE = 20_000, 5
#: How often a player counts every night that they missed, one absence, or any others. Of those
#: last, fewer nights are likelier.
_ALL, _ONE_ABSENCE, _ANY_OTHERS = 0.2, 0.25, 0.5


class Night(NamedTuple):
    """What one party got in one game session, without the character."""

    session: int
    #: Where an import put several days of play into one game session.
    day: str
    awards: list[Earning]
    amount: Amount


def likely_sets(nights: Sequence[Night], wanted: set[Amount]) -> dict[tuple[int, ...], float]:
    """Sets of nights that add up to a wanted amount, by their indexes, and how likely each is."""
    count, amounts = len(nights), [night.amount for night in nights]
    # The nights of one absence follow one another, so a session less its index stays the same.
    absences = [tuple(run) for _, run in groupby(range(count), lambda i: nights[i].session - i)]
    candidates = [(tuple(range(count)), _ALL)]
    candidates += ((run, _ONE_ABSENCE / len(absences)) for run in absences)
    for indexes in _any_sets(amounts, wanted):
        size = len(indexes)
        candidates.append((indexes, _ANY_OTHERS / (size * (size + 1)) * (1 / comb(count, size))))
    weights: dict[tuple[int, ...], float] = defaultdict(float)
    for indexes, weight in candidates:
        # Nobody sits at two tables on one night.
        could_attend = len({nights[index][:2] for index in indexes}) == len(indexes)
        if could_attend and sum(amounts[index] for index in indexes) in wanted:
            weights[indexes] += weight
    return weights


def _any_sets(amounts: Sequence[Amount], wanted: set[Amount]) -> Iterator[tuple[int, ...]]:
    """For each wanted sum, a few of the smallest sets of amounts that add up to it."""
    most, steps = max(wanted, default=0), 0
    reached: dict[Amount, list[tuple[int, ...]]] = {0: [()]}
    for index, amount in reversed(list(enumerate(amounts))):
        # Past the limit, the earlier nights are tried only by themselves.
        before = list(reached.items()) if steps < _MOST_STEPS else [(0, [()])]
        steps += len(before)
        for total, sets in before:
            if (more := total + amount) <= most:
                longer = [(index, *each) for each in sets]
                known = reached.get(more)
                reached[more] = sorted(known + longer, key=len)[:_MOST_ALIKE] if known else longer
    return (each for total in wanted for each in reached.get(total, ()))
