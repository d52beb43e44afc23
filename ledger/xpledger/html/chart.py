"""The geometry of the XP chart, in percentages, so that its text keeps its size at any width."""

from itertools import count
from math import ceil, floor
from typing import NamedTuple

from xpledger.projections.sheet import Xp
from xpledger.rules.currencies import Amount

_SERIES = ("earned", "spent", "available")
_MOST_LEVELS = 5
_MOST_SESSIONS = 7


class Chart(NamedTuple):
    #: For each series, its points from the top left.
    lines: dict[str, list[tuple[float, float]]]
    #: The labels of the two axes, each with its position.
    levels: dict[int, float]
    sessions: dict[int, float]


def chart_of(xp: dict[int, Xp]) -> Chart:
    figures = [0, 1, *(getattr(each, series) for each in xp.values() for series in _SERIES)]
    stride = _round_stride(ceil(max(figures) - min(figures)), _MOST_LEVELS)
    low, high = floor(min(figures)) // stride * stride, -(-ceil(max(figures)) // stride) * stride
    first, last = min(xp), max(xp)

    def x(session: int) -> float:
        return round(100 * (session - first) / (last - first), 2) if last > first else 50

    def y(figure: Amount) -> float:
        return round(100 * (high - float(figure)) / (high - low), 2)

    every = _round_stride(last - first, _MOST_SESSIONS)
    return Chart(
        {name: [(x(s), y(getattr(each, name))) for s, each in xp.items()] for name in _SERIES},
        {level: y(level) for level in range(low, high + 1, stride)},
        {s: x(s) for s in range(-(-first // every) * every, last + 1, every)},
    )


def _round_stride(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that covers a span in so many strides."""
    strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(stride for stride in strides if stride * most >= span))
