"""One way in which a player's own sum could differ from the ledger's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from xpledger.rules.currencies import Amount
from xpledger.text import numbered

#: How likely a slip is to be made every time, beside its being made just once.
_HABIT = 0.15


class Cause(Struct, frozen=True, gc=False):
    slip: str
    #: What it would add to the player's figure.
    gap: Amount
    entries: tuple[int, ...]
    #: A function, where there are many causes and few will ever be put into words.
    message: str | Callable[[], str]
    #: How likely it is, beside the other causes of the same slip. Below 1, it is a share of them.
    weight: float = 1
    #: What to say of all the causes that one habit of the player's would bring about together.
    habits: tuple[str, ...] = ()

    def in_words(self) -> str:
        return self.message if isinstance(self.message, str) else self.message()


def habits_among(causes: Iterable[Cause]) -> Iterator[Cause]:
    """A player who slips in one way tends to do so every time."""
    groups: dict[tuple[str, str], list[Cause]] = defaultdict(list)
    for cause in causes:
        for habit in cause.habits:
            groups[cause.slip, habit].append(cause)
    for (slip, habit), alike in groups.items():
        if len(alike) > 1:
            entries = tuple(sorted(number for cause in alike for number in cause.entries))
            gap, weight = sum(cause.gap for cause in alike), sum(cause.weight for cause in alike)
            yield Cause(slip, gap, entries, f"{habit} ({numbered(entries)}).", weight * _HABIT)
