"""How often one address may fail to log in or ask to join, and one player may write."""

import time
from collections import Counter
from collections.abc import Callable
from threading import Lock

from xpledger import XpledgerError

FAILED_LOGINS, JOINS, PLAYER_WRITES = 10, 10, 60
SECONDS = 60


class TooFast(XpledgerError):
    pass


class Rate:
    """Counts for a minute and then starts afresh, so that it never grows for long."""

    def __init__(self, most: int, what: str, now: Callable[[], float] = time.monotonic) -> None:
        self._most, self._what, self._now = most, what, now
        self._counts, self._began, self._lock = Counter[str](), now(), Lock()

    def count(self, who: str) -> None:
        with self._lock:
            if not self._counts or self._now() - self._began > SECONDS:
                self._counts, self._began = Counter(), self._now()
            self._counts[who] += 1
            if self._counts[who] > self._most:
                problem = f"That is more than {self._most} {self._what} in a minute."
                raise TooFast("too-fast", problem, "Wait a minute, and try again.")
