"""Pages are made one at a time, and a person goes before the open pages that are only polling.

Python runs one thread at a time, and changes over at every query. So pages that are made together
each take longer than all of them would in a row.
"""

import time
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, get_ident

#: The seconds after which the next page is begun anyway. A long one holds up nobody for longer.
_TURN = 0.06
#: A poll queues as if it had come this many seconds later.
_POLITENESS = 0.5
#: With this many in the queue a poll is turned away, because each takes up one of the threads.
_LONGEST = 5

Ticket = tuple[float, int]


class Turns:
    def __init__(self) -> None:
        self._changed = Condition()
        self._queue: list[Ticket] = []
        self._holder: Ticket | None = None
        self._until = 0.0

    @property
    def is_crowded(self) -> bool:
        return len(self._queue) >= _LONGEST

    @contextmanager
    def taken(self, *, is_poll: bool) -> Iterator[Callable[[], None]]:
        """Gives what to call between pieces of work, to let anyone more urgent go first."""
        ticket = (time.monotonic() + _POLITENESS * is_poll, get_ident())

        def give_way() -> None:
            if self._holder is ticket and any(each < ticket for each in self._queue[:1]):
                self._end(ticket)
                self._wait(ticket)

        self._wait(ticket)
        try:
            yield give_way
        finally:
            self._end(ticket)

    def _wait(self, ticket: Ticket) -> None:
        with self._changed:
            insort(self._queue, ticket)
            while (left := self._until - time.monotonic()) > 0 or self._queue[0] is not ticket:
                self._changed.wait(left if left > 0 else _TURN)
            self._holder, self._until = self._queue.pop(0), time.monotonic() + _TURN

    def _end(self, ticket: Ticket) -> None:
        with self._changed:
            if self._holder is ticket:
                self._holder, self._until = None, 0.0
                self._changed.notify_all()
