"""What every group of commands stands on: the open store, and the progress of long work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Self, TypedDict, Unpack

from xpledger.domain.dice import Roller
from xpledger.domain.entry import Entry
from xpledger.history.timeline import Timeline
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint, reject_unknown, resolve
from xpledger.store.backends.base import Location
from xpledger.store.store import Store

#: Called now and then during long work, with what it is, how much is done, and of how much.
Progress = Callable[[str, int, int], None]


class Surroundings(TypedDict, total=False):
    by: str | None
    now: Callable[[], datetime]
    dice: Roller
    progress: Progress | None


class OpenCampaign:
    def __init__(self, store: Store, **surroundings: Unpack[Surroundings]) -> None:
        reject_unknown(surroundings, Surroundings)
        self._store = store
        self._progress = surroundings.get("progress")
        self._present: View | None = None
        #: The last timeline that `one_moment` read, and the campaign's own last entry at the time.
        self._timeline: tuple[Entry, Timeline] | None = None

    @classmethod
    def open(cls, campaign: Location, **surroundings: Unpack[Surroundings]) -> Self:
        """Open a campaign file or a `postgresql://` URL. Nothing is ever created."""
        return cls(Store.open(campaign), **surroundings)

    def close(self) -> None:
        """Let go of the file or the connection."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def one_moment(self) -> Iterator[None]:
        """The reads in this block see the same entries, and share their work. It takes no write."""
        with self._view({}) as view:
            last = self._store.latest(self._store.campaign_id)
            if not self._timeline or self._timeline[0] != last:
                self._timeline = last, view.story.timeline
            view.story.timeline = self._timeline[1]
            outer, self._present = self._present, view
            try:
                yield
            finally:
                self._present = outer

    @contextmanager
    def _view(self, viewpoint: Viewpoint) -> Iterator[View]:
        with self._store.db.atomic():
            present = None if viewpoint else self._present
            yield present or resolve(self._store, viewpoint)

    def _meter(self, work: str, total: int) -> Callable[[int], None]:
        """A function to call with each further amount of work that is done."""
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            if self._progress:
                self._progress(work, min(done, total), total)

        return advance
