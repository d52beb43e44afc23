"""Pairing the entries and the rows that are left over, by what they still have in common."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from operator import attrgetter

from xpledger.importing.reimport.difference import Pair
from xpledger.importing.reimport.earlier import Earlier, Look
from xpledger.importing.rows import Row
from xpledger.pairing import Pairing


class Leftovers(Pairing[Earlier, tuple[Look, Row]]):
    def alike(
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

        def entry_keys(is_placed: bool, each: Earlier) -> list[Hashable]:
            place = is_placed and each.source and each.source.row
            return [(key(look), place) for look in looks(each)] if among(each) else []

        def row_keys(is_placed: bool, new: tuple[Look, Row]) -> list[Hashable]:
            return [(key(new[0]), is_placed and new[1].row)]

        return [
            (each, row)
            for is_placed in ((True,) if in_place else (True, False))
            for each, (_, row) in self.pair(
                partial(entry_keys, is_placed), partial(row_keys, is_placed)
            )
        ]
