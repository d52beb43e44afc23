"""Putting the causes that fit a claim in order, with the likeliest first.

Each slip has a share of all disputes, which its causes divide among themselves. So one voided award
in a whole campaign is strong evidence, and one of fifty is weak. Two causes at once are as likely
as both together.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xpledger.projections.claims.causes import Cause
from xpledger.rules.currencies import Amount

#: These are judgements of how often each slip is made. Only their sizes beside one another matter.
_SHARES = {
    "missed-award": 0.30,
    "void": 0.14,
    "amended": 0.14,
    "other-rules": 0.12,
    "others-award": 0.10,
    "held": 0.10,
    "no-doubling": 0.08,
    "price": 0.05,
    "earned": 0.04,
    "out-of-date": 0.03,
    "rating": 0.03,
    "last-level": 0.02,
    "outside": 0.02,
}
#: Players seldom argue for a slip that costs them.
_AGAINST_THE_PLAYER = 0.15
#: What is this much less likely than the likeliest is not worth a referee's time.
_NEGLIGIBLE = 1 / 300
MOST_LISTED = 5


class Fit(NamedTuple):
    likelihood: float
    causes: tuple[Cause, ...]


def likeliest(gap: Amount, causes: Iterable[Cause], totals: Iterable[Cause]) -> list[Fit]:
    """The causes and the pairs of causes that fit. `totals` are never one of a pair."""
    by_gap: dict[Amount, list[Fit]] = defaultdict(list)
    for fit in _weighed(causes):
        by_gap[fit.causes[0].gap].append(fit)
    for fits in by_gap.values():
        fits.sort(key=_order)
        del fits[MOST_LISTED + 1 :]
    found = [*by_gap.get(gap, ()), *(fit for fit in _weighed(totals) if fit.causes[0].gap == gap)]
    found += _pairs(gap, by_gap)
    distinct: dict[object, Fit] = {}
    for fit in sorted(found, key=_order):
        # Two voided awards are the same explanation as a pair and as a habit.
        parts = {(cause.slip, entry) for cause in fit.causes for entry in cause.entries}
        distinct.setdefault(frozenset(parts) or fit.causes, fit)
    best = max((fit.likelihood for fit in found), default=0)
    return [fit for fit in distinct.values() if fit.likelihood >= best * _NEGLIGIBLE]


def _weighed(causes: Iterable[Cause]) -> Iterator[Fit]:
    causes = [cause for cause in causes if cause.gap]
    weights: dict[tuple[str, bool], float] = defaultdict(float)
    for cause in causes:
        weights[cause.slip, cause.gap > 0] += cause.weight
    for cause in causes:
        likelihood = _SHARES[cause.slip] * cause.weight / max(weights[cause.slip, cause.gap > 0], 1)
        yield Fit(likelihood * (1 if cause.gap > 0 else _AGAINST_THE_PLAYER), (cause,))


def _pairs(gap: Amount, by_gap: dict[Amount, list[Fit]]) -> Iterator[Fit]:
    for part, ones in by_gap.items():
        for other in by_gap.get(gap - part, ()) if 2 * part <= gap else ():
            for one in ones:
                if _can_both_be(one.causes[0], other.causes[0]):
                    both = sorted([*one.causes, *other.causes], key=lambda cause: cause.entries[0])
                    yield Fit(one.likelihood * other.likelihood, tuple(both))


def _can_both_be(one: Cause, other: Cause) -> bool:
    """Any set of missed nights is already one cause."""
    are_both_nights = one.slip == other.slip == "missed-award"
    return not are_both_nights and set(one.entries).isdisjoint(other.entries)


def _order(fit: Fit) -> tuple[float, int]:
    """Of two that are as likely, the later has had less time to be noticed."""
    return -fit.likelihood, -max(fit.causes[-1].entries, default=0)
