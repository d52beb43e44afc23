"""Which of a run of events to list, and from which end."""

from collections.abc import Sequence
from typing import TypedDict

from xpledger.domain.place import Place


class Selection(TypedDict, total=False):
    kinds: Sequence[str]
    authors: Sequence[str]
    #: Nothing placed later than this, and nothing recorded later than that entry.
    placed_by: Place
    recorded_by: int
    #: Runs of entries, as first and last, that may be passed over. The reader may add more.
    unwanted: list[tuple[int, int]]
    backwards: bool
