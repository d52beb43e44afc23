"""A long story, cut into one stretch for each core."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.place import START, Place, session_end, session_start
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.store.parallel import Advance, cores_for, share_out, unwatched
from xpledger.store.store import Store

T = TypeVar("T")


class Stretch(Struct, frozen=True):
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
    def outset(self) -> View:
        """The campaign just before it."""
        return View(self.view.story, session_end(self.first - 1) if self.first else START, "", True)

    def opening(self, stream: str) -> Character:
        return self.outset.character(stream) if self.first else Character(id=stream)


def by_stretches(
    whole: Stretch, tell: Callable[[Stretch], Iterable[T]], opening: float = 0
) -> Iterator[T]:
    """All that `tell` gives for each stretch in turn. It, and what it gives, must pickle.

    `opening` is the part of the whole work that goes on folding the sheets with which a later
    stretch opens. The first has none to fold, so it is longer by that much.
    """
    view, store = whole.view, whole.store
    firsts = [whole.first]
    if cores_for(view.story.recorded) > 1:
        count = store.indexes.count_placed(whole.start, whole.until)
        cores = cores_for(count)
        cuts = (int(count * (opening + (1 - opening) * n / cores)) for n in range(1, cores))
        sessions = (store.indexes.place_after(whole.start, cut)[0] for cut in cuts if cut)
        firsts = sorted({whole.first, *sessions})
    if len(firsts) == 1:
        return iter(tell(whole))
    ends = [*(session_end(following - 1) for following in firsts[1:]), whole.until]
    clock = view.campaign.clock
    seen_from = (view.story.recorded, view.until, view.label, view.as_recorded, clock)
    jobs = [partial(_told, tell, seen_from, *bounds) for bounds in zip(firsts, ends, strict=True)]
    return share_out(store, jobs, whole.advance)


def _told(
    tell: Callable[[Stretch], Iterable[T]],
    seen_from: tuple[int, Place, str, bool, int],
    first: int,
    until: Place,
    store: Store,
    advance: Advance,
) -> Iterable[T]:
    view = View(Story(store, seen_from[0]), *seen_from[1:])
    return tell(Stretch(view, first, until, advance))
