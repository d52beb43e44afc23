"""Work that a server does again and again, beside its pages."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from xpledger import XpledgerError


class Repeating:
    """It runs from when it is made until it is stopped, and no error ends it."""

    def __init__(self, work: Callable[[], object], pause: float) -> None:
        self._work, self._pause, self._stopping = work, pause, Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self, patience: float | None = None) -> None:
        """Waits for the work in hand, for any number of seconds or for so many."""
        self._stopping.set()
        self._thread.join(patience)

    def _run(self) -> None:
        while not self._stopping.wait(self._pause):
            try:
                self._work()
            except XpledgerError:
                pass  # The campaign or its logins cannot be reached, and the pages say so.
            except Exception:
                logging.getLogger(__package__).exception("A fault in the background")
