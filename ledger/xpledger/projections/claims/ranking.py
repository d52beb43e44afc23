"""Putting the causes that fit a claim in order, with the likeliest first.

Every explanation that is listed gives exactly the player's figure, so by Bayes' rule they rank as
they did before the figure was known. The slips that this character's record allows share the chance
of being made, and the causes of one slip share that. So the only voided award in a campaign is
strong evidence, and one of fifty is weak.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xpledger.projections.claims.causes import Cause
from xpledger.rules.currencies import Amount

#: Something on record points to these slips. Any sum could have the others, so they count for less.
_ON_RECORD = {"missed-award", "others-award", "void", "amended", "other-rules", "price", "held"}
_NOT_ON_RECORD = 0.1
#: Players seldom argue for a slip that costs them.
_AGAINST_THE_PLAYER = 0.1
#: A player who slips twice in one way mostly does so every time, which is a cause of its own.
_ONLY_TWICE = 0.2
#: What is this much less likely than the likeliest is not worth a referee's time.
_NEGLIGIBLE = 1 / 300
MOST_LISTED = 5


class Fit(NamedTuple):
    chance: float
    causes: tuple[Cause, ...]

    @property
    def is_coincidence(self) -> bool:
        """Two slips that nothing on record points to can be made to fit almost any figure."""
        return len(self.causes) > 1 and _ON_RECORD.isdisjoint(each.slip for each in self.causes)


def likeliest(gap: Amount, causes: Iterable[Cause]) -> list[Fit]:
    """The causes and the pairs of causes that fit."""
    by_gap: dict[Amount, list[Fit]] = defaultdict(list)
    for fit in sorted(_weighed([cause for cause in causes if cause.gap]), key=_order):
        if len(alike := by_gap[fit.causes[0].gap]) <= MOST_LISTED:
            alike.append(fit)
    found = sorted([*by_gap.get(gap, ()), *_pairs(gap, by_gap)], key=_order)
    distinct: dict[object, Fit] = {}
    for fit in found:
        # Two voided awards are the same explanation as a pair and as a habit.
        parts = {(cause.slip, entry) for cause in fit.causes for entry in cause.entries}
        distinct.setdefault(frozenset(parts) or fit.causes, fit)
    return [fit for fit in distinct.values() if fit.chance >= found[0].chance * _NEGLIGIBLE]


def _weighed(causes: list[Cause]) -> Iterator[Fit]:
    weights: dict[tuple[str, bool], float] = defaultdict(float)
    for cause in causes:
        weights[cause.slip, cause.gap > 0] += cause.weight
    shares = {
        (slip, gains): (1 if slip in _ON_RECORD else _NOT_ON_RECORD)
        * (1 if gains else _AGAINST_THE_PLAYER)
        for slip, gains in weights
    }
    whole = sum(shares.values())
    for cause in causes:
        slip = cause.slip, cause.gap > 0
        yield Fit(shares[slip] / whole * cause.weight / max(weights[slip], 1), (cause,))


def _pairs(gap: Amount, by_gap: dict[Amount, list[Fit]]) -> Iterator[Fit]:
    """A claim is taken to have two causes as often as one. Two can come about in either order."""
    for part, ones in by_gap.items():
        for other in by_gap.get(gap - part, ()) if 2 * part <= gap else ():
            for one in ones:
                if together := _together(*one.causes, *other.causes):
                    both = sorted([*one.causes, *other.causes], key=lambda cause: cause.entries)
                    yield Fit(2 * one.chance * other.chance * together, tuple(both))


def _together(one: Cause, other: Cause) -> float:
    """A cause with no entries is a whole other total. Any set of missed nights is one cause."""
    if not (one.entries and other.entries and set(one.entries).isdisjoint(other.entries)):
        return 0
    if one.slip == other.slip:
        return 0 if one.slip == "missed-award" else _ONLY_TWICE
    return 1


def _order(fit: Fit) -> tuple[float, int]:
    """Of two that are as likely, the later has had less time to be noticed."""
    return -fit.chance, -max(fit.causes[-1].entries, default=0)
