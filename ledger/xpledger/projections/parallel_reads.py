"""Reading a long story on every core, each with its own range of game sessions."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from msgspec import Struct

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.place import START, Place, session_end, session_start
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.store.parallel import Advance, cores_for, share_out, unwatched
from xpledger.store.store import Store

T = TypeVar("T")
_Work = Callable[[View, Advance], Iterable[T]]


class SessionRange(Struct, frozen=True):
    """Whole game sessions of a view: from the start of `first`, as far as the place `until`."""

    view: View
    first: int
    until: Place
    advance: Advance = unwatched

    @property
    def store(self) -> Store:
        assert isinstance(self.view.records, Store)
        return self.view.records

    @property
    def start(self) -> Place:
        return session_start(self.first)

    @property
    def view_before(self) -> View:
        """The campaign just before it."""
        return View(self.view.story, session_end(self.first - 1) if self.first else START, "", True)

    def opening(self, stream: str) -> Character:
        return self.view_before.character(stream) if self.first else Character(id=stream)


def map_session_ranges(
    whole: SessionRange, work: Callable[[SessionRange], Iterable[T]], opening: float = 0
) -> Iterator[T]:
    """The results of `work` on each range in turn. It and its results must pickle.

    Each range but the first must fold its opening sheets. `opening` is that cost, as a fraction
    of the whole work, and the first range is made longer by that much.
    """
    view, store = whole.view, whole.store
    firsts = [whole.first]
    if cores_for(view.story.recorded) > 1:
        count = store.count_placed(whole.start, whole.until)
        cores = cores_for(count)
        cuts = (int(count * (opening + (1 - opening) * n / cores)) for n in range(1, cores))
        sessions = (store.place_after(whole.start, cut)[0] for cut in cuts if cut)
        firsts = sorted({whole.first, *sessions})
    if len(firsts) == 1:
        return iter(work(whole))
    ends = [*(session_end(following - 1) for following in firsts[1:]), whole.until]
    works = [partial(_work_on_range, work, *bounds) for bounds in zip(firsts, ends, strict=True)]
    return run_on_view_copies(view, works, whole.advance)


def _work_on_range(
    work: Callable[[SessionRange], Iterable[T]],
    first: int,
    until: Place,
    view: View,
    advance: Advance,
) -> Iterable[T]:
    return work(SessionRange(view, first, until, advance))


def run_on_view_copies(view: View, works: Iterable[_Work[T]], advance: Advance) -> Iterator[T]:
    """`share_out`, for jobs that each read their own copy of a view."""
    assert isinstance(view.records, Store)
    viewpoint = (view.until, view.label, view.as_recorded)
    jobs = [partial(_on_copy, w, view.story.recorded, viewpoint, view.campaign) for w in works]
    return share_out(view.records, jobs, advance)


def _on_copy(
    work: _Work[T],
    recorded: int,
    viewpoint: tuple[Place, str, bool],
    campaign: Campaign,
    store: Store,
    advance: Advance,
) -> Iterable[T]:
    view = View(Story(store, recorded), *viewpoint)
    view.campaign = campaign  # The present may have moved on.
    return work(view, advance)
