"""Keeps a long list of game sessions to a few screens, and makes the list its own index."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

_LEAST_LOOSE = 6
_ON_A_SHELF = 20
_OPEN_LINES = 30


class Shelf(NamedTuple):
    """A run of game sessions. Those of a `folded` shelf are listed only when it is opened."""

    folded: bool
    #: Each with whether its own lines are in sight.
    sessions: list[tuple[Any, bool]]


def shelves_of(sessions: Sequence[Any], lines: str = "") -> list[Shelf]:
    """`sessions` are oldest first, and `lines` names the attribute that holds their lines."""
    sizes = [len(getattr(each, lines, ())) for each in reversed(sessions)]
    newer = list(accumulate(sizes, initial=0))
    loose = len(sessions) - max(len(sessions) - _LEAST_LOOSE, 0) // _ON_A_SHELF * _ON_A_SHELF
    is_open = [index < loose and newer[index] < _OPEN_LINES for index in range(len(sessions))]
    marked = list(zip(sessions, reversed(is_open), strict=True))
    older, latest = marked[: len(marked) - loose], marked[len(marked) - loose :]
    shelves = (
        Shelf(True, older[at : at + _ON_A_SHELF]) for at in range(0, len(older), _ON_A_SHELF)
    )
    return [*shelves, Shelf(False, latest)]
