"""The program's own dice. A dry run, a refusal and the real run all get the same rolls."""

from collections.abc import Callable
from hashlib import sha256

from xpledger.domain.dice import DerivationKey, Roller
from xpledger.domain.seal import Seal


class SeededDice:
    """A roll depends only on its derivation key and on the hash of the newest seal."""

    def __init__(self, roller: Roller | None) -> None:
        self._roller, self._head = roller, ""
        self._thrown: dict[tuple[DerivationKey, int], int] = {}

    def after(self, head: Seal) -> Callable[[DerivationKey, int], int]:
        if head.hash != self._head:
            self._head, self._thrown = head.hash, {}
        return self._throw

    def _throw(self, key: DerivationKey, sides: int) -> int:
        if self._roller is None:
            # Nobody can foresee a seal's hash, and a receipt gives away only half of it.
            return int.from_bytes(sha256(f"{self._head} {key}".encode()).digest()) % sides + 1
        if (key, sides) not in self._thrown:
            self._thrown[key, sides] = self._roller(sides)
        return self._thrown[key, sides]
