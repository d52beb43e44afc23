"""Pairing the entries and the rows that are left over, by what they still have in common."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from xpledger.importing.reimport.difference import Pair
from xpledger.importing.reimport.earlier import Earlier, Look
from xpledger.importing.rows import Row


class Leftovers:
    def __init__(self, entries: list[Earlier], rows: list[tuple[Look, Row]]) -> None:
        self.entries, self._rows = entries, rows

    def pair(
        self,
        *apart_from: str,
        among: Callable[[Earlier], object] = bool,
        looks: Callable[[Earlier], Iterable[Look]] = lambda each: [each.then],
        in_place: bool = False,
    ) -> list[Pair]:
        """Take out those that agree in all but some fields of their look.

        Rows that have kept their place in the file go first, and with `in_place`, only they.
        """
        key = attrgetter(*(name for name in Look.__struct_fields__ if name not in apart_from))
        pairs: dict[Earlier, Row] = {}
        for is_placed in (True,) if in_place else (True, False):
            index: dict[Hashable, deque[Earlier]] = defaultdict(deque)
            for each in filter(among, self.entries):
                for look in looks(each):
                    index[key(look), is_placed and each.source and each.source.row].append(each)
            if index:
                self._rows = [
                    (look, row)
                    for look, row in self._rows
                    if not _take(index.get((key(look), is_placed and row.row)), row, pairs)
                ]
                self.entries = [each for each in self.entries if each not in pairs]
        return list(pairs.items())


def _take(waiting: deque[Earlier] | None, row: Row, pairs: dict[Earlier, Row]) -> bool:
    while waiting:
        if (each := waiting.popleft()) not in pairs:
            pairs[each] = row
            return True
    return False
