"""Open ledgers, lent one to a request, so that a sheet never waits behind an audit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, LifoQueue

from xpledger import Ledger


class Pool:
    """It grows to the number that are in use at once, which the server's threads bound."""

    def __init__(self, location: str) -> None:
        self.location = location
        # The last to be used has the warmest caches.
        self._idle = LifoQueue[Ledger]()
        with Ledger.open(location) as ledger:
            #: No other campaign is ever lent, even if it takes this one's place.
            self.campaign_id = ledger.campaign_id()

    @contextmanager
    def borrowed(self) -> Iterator[Ledger]:
        try:
            ledger = self._idle.get_nowait()
        except Empty:
            ledger = Ledger.open(self.location)
            ledger.stay_with(self.campaign_id)
        try:
            yield ledger
        finally:
            self._idle.put(ledger)

    def close(self) -> None:
        """Close those that are idle. The next request opens the campaign afresh."""
        with suppress(Empty):
            while True:
                self._idle.get_nowait().close()
