"""The geometry of a statement's chart, in percentages, so that its text keeps its size."""

from itertools import count
from math import ceil, floor
from typing import NamedTuple

from xpledger.projections.sheet import BalanceView
from xpledger.projections.statement import Line, Statement
from xpledger.rules.currencies import Amount

_MOST_LEVELS = 5
_MOST_SESSIONS = 6
_NOTHING = BalanceView(0, 0, 0, 0, 0)


class Chart(NamedTuple):
    #: For each series, its points from the top left.
    lines: dict[str, list[tuple[float, float]]]
    #: The labels of the two axes, each with its position.
    levels: dict[int, float]
    sessions: dict[int, float]
    #: The figures at the end of each game session that has a line.
    totals: dict[int, Line | BalanceView]


def chart_of(statement: Statement, until: int = 0) -> Chart:
    """It runs to the statement's last line, or on to game session `until`."""
    totals: dict[int, Line | BalanceView] = {e.detail.session: e for e in statement.lines()}
    totals = totals or {until: statement.balance}
    last = max(until, *totals)
    outset = {min(totals) - 1: _NOTHING} if min(totals) and not statement.earlier else {}
    points = _level_between({**outset, **totals}, last)
    first = min(points)
    # A line that lies on another, or on the axis, says nothing.
    series = [
        *["earned"] * any(each.earned != each.available for each in totals.values()),
        *["spent"] * any(each.spent for each in totals.values()),
        "available",
    ]
    figures = [0, 1, *(getattr(each, name) for each in totals.values() for name in series)]
    stride = _round_stride(ceil(max(figures) - min(figures)), _MOST_LEVELS)
    low, high = floor(min(figures)) // stride * stride, -(-ceil(max(figures)) // stride) * stride

    def x(session: int) -> float:
        return round(100 * (session - first) / (last - first), 2) if last > first else 50

    def y(figure: Amount) -> float:
        return round(100 * (high - float(figure)) / (high - low), 2)

    every = _round_stride(last - first, _MOST_SESSIONS)
    return Chart(
        {name: [(x(s), y(getattr(each, name))) for s, each in points.items()] for name in series},
        {level: y(level) for level in range(low, high + 1, stride)},
        {s: x(s) for s in range(-(-first // every) * every, last + 1, every)},
        totals,
    )


def _level_between(
    totals: dict[int, Line | BalanceView], last: int
) -> dict[int, Line | BalanceView]:
    """Figures hold until the game session before the next change, and do not slope towards it."""
    points = {}
    for session, following in zip(totals, [*list(totals)[1:], last + 1], strict=True):
        points[session] = points[following - 1] = totals[session]
    return points


def _round_stride(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that covers a span in so many strides."""
    strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(stride for stride in strides if stride * most >= span))
