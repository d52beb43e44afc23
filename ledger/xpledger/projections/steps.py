"""A character at the end of each game session, on both time axes, in one pass along the stream."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry
from xpledger.domain.place import Place, session_end
from xpledger.domain.story import by_number, by_place, catch_up, fold, story_of
from xpledger.history.story import Story
from xpledger.history.view import View


class Step(Struct, frozen=True):
    """The end of a game session, or the viewpoint if that comes sooner."""

    session: int
    until: Place
    #: The last entry that had been recorded when the game session ended.
    recorded: int


def steps_of(view: View, first: int, also: Iterable[int]) -> list[Step]:
    """Game sessions from `first` on. `also` names any that were skipped and yet hold entries."""
    starts, last = view.story.timeline.sessions, view.campaign.session
    begun = [start.session for start in starts]
    ended = [*(start.number - 1 for start in starts), view.story.recorded]
    return [
        Step(session, min(session_end(session), view.until), ended[bisect_right(begun, session)])
        for session in sorted({0, last, *begun, *also})
        if first <= session <= last
    ]


def campaign_after(view: View, session: int) -> Campaign:
    """As a game session ends, but never past the viewpoint."""
    end = session_end(session)
    return view.campaign if end >= view.until else View(view.story, end, "", True).campaign


def campaigns_as_recorded(view: View, steps: Sequence[Step]) -> Iterator[Campaign]:
    events = view.story.events(view.records.campaign_id)
    story = story_of(events)
    for step in steps:
        then = story_of(_recorded_by(events, step))
        if _until(then, step) == _until(story, step):
            yield campaign_after(view, step.session)
        else:
            yield View(Story(view.records, step.recorded), step.until, "", True).campaign


def as_corrected(stream: str, events: list[Entry], steps: Iterable[Step]) -> Iterator[Character]:
    """Each character that this gives is good only until the next is asked for."""
    story, character, done = story_of(events), Character(id=stream), 0
    for step in steps:
        reached = bisect_right(story, step.until, key=by_place)
        yield fold(character, story[done:reached])
        done = reached


def as_recorded(stream: str, events: list[Entry], steps: Iterable[Step]) -> Iterator[Character]:
    """Like `as_corrected`. Only a game session that corrects or backdates costs a refold."""
    character, done, whole = Character(id=stream), 0, True
    for step in steps:
        known = _recorded_by(events, step)
        new = known[done:]
        onward = whole and done <= len(known) and all(e.place <= step.until for e in new)
        if not (onward and catch_up(character, new)):
            story = story_of(known)
            character = fold(Character(id=stream), story, step.until)
            whole = not story or story[-1].place <= step.until
        done = len(known)
        yield character


def _recorded_by(events: list[Entry], step: Step) -> list[Entry]:
    return events[: bisect_right(events, step.recorded, key=by_number)]


def _until(story: list[Entry], step: Step) -> list[Entry]:
    return story[: bisect_right(story, step.until, key=by_place)]
