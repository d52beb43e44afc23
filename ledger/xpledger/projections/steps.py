"""A character at the end of each game session, on both time axes, in one pass along the stream."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import by_place, catch_up, fold, recorded_by, story_of
from xpledger.domain.place import START, Place, session_end
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.history.viewpoint import as_it_ended
from xpledger.lazy import lazy


@dataclass(frozen=True)
class Step:
    """The end of a game session, or the viewpoint if that comes sooner."""

    session: int
    until: Place
    story: Story

    @lazy
    def then(self) -> tuple[int, Place]:
        """The last entry recorded when the game session ended, and this step's place by then.

        Found only when asked for, so that a page with too many steps is refused quickly.
        """
        story, end = as_it_ended(self.story, self.session)
        return story.recorded, end if self.until == session_end(self.session) else self.until


def steps_of(view: View, first: int, also: Iterable[int]) -> list[Step]:
    """Game sessions from `first` on. `also` names any that were skipped and yet hold entries."""
    starts, last = view.story.timeline.sessions, view.campaign.session
    begun = [start.session for start in starts]
    return [
        Step(session, min(session_end(session), view.until), view.story)
        for session in sorted({0, last, *begun, *also})
        if first <= session <= last
    ]


def campaign_after(view: View, session: int) -> Campaign:
    """As a game session ends, but never past the viewpoint."""
    end = session_end(session)
    return view.campaign if end >= view.until else view.story.timeline.campaign_at(end)


def campaigns_as_recorded(view: View, steps: Sequence[Step]) -> Iterator[Campaign]:
    events = view.story.events(view.records.campaign_id)
    story = story_of(events)
    for step in steps:
        recorded, until = step.then
        then = story_of(recorded_by(events, recorded))
        if _until(then, until) == _until(story, step.until):
            yield campaign_after(view, step.session)
        else:
            yield View(Story(view.records, recorded), until, "", True).campaign


def as_corrected(stream: str, events: list[Entry], steps: Iterable[Step]) -> Iterator[Character]:
    """Each character that this gives is good only until the next is asked for."""
    story, character, done = story_of(events), Character(id=stream), 0
    for step in steps:
        reached = bisect_right(story, step.until, key=by_place)
        yield fold(character, story[done:reached])
        done = reached


def as_recorded(stream: str, events: list[Entry], steps: Iterable[Step]) -> Iterator[Character]:
    """Like `as_corrected`. Only a game session that corrects or backdates costs a refold."""
    character, done, whole, reached = Character(id=stream), 0, True, START
    for step in steps:
        recorded, until = step.then
        known = recorded_by(events, recorded)
        new = known[done:]
        onward = whole and done <= len(known) and reached <= until
        if not (onward and all(e.place <= until for e in new) and catch_up(character, new)):
            story = story_of(known)
            character = fold(Character(id=stream), story, until)
            whole = not story or story[-1].place <= until
        done, reached = len(known), until
        yield character


def _until(story: list[Entry], until: Place) -> list[Entry]:
    return story[: bisect_right(story, until, key=by_place)]
