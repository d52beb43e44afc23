"""Pairing the items of two lists. Comparing and importing again both do it this way."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

L = TypeVar("L")
R = TypeVar("R")


class Pairing(Generic[L, R]):
    """`left` and `right` hold the items that have no partner yet, in their own order.

    Call `pair` once for each way in which two items can be the same, from the surest to the least.
    """

    def __init__(self, left: Iterable[L], right: Iterable[R]) -> None:
        self.left, self.right = list(left), list(right)

    def pair(
        self,
        left_keys: Callable[[L], Iterable[Hashable]],
        right_keys: Callable[[R], Iterable[Hashable]],
    ) -> list[tuple[L, R]]:
        """Take out the items that share a key, and give them in the order of the right list.

        Each right item takes the first left item that is still free, under the first of its keys
        that has one. An item with no key is passed over. The time is in step with the two lists.
        """
        # Filled from the end, so that the first is the one to pop.
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for index in reversed(range(len(self.left) if self.right else 0)):
            for key in left_keys(self.left[index]):
                waiting[key].append(index)
        if not waiting:
            return []
        taken: set[int] = set()

        def first_free(keys: Iterable[Hashable]) -> int | None:
            for key in keys:
                while queue := waiting.get(key):
                    if (index := queue.pop()) not in taken:
                        return index
            return None

        pairs, alone = [], []
        for other in self.right:
            if (found := first_free(right_keys(other))) is None:
                alone.append(other)
            else:
                taken.add(found)
                pairs.append((self.left[found], other))
        self.left = [item for index, item in enumerate(self.left) if index not in taken]
        self.right = alone
        return pairs
