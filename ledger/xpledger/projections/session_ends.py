"""Sheets at the end of each game session, as corrected and as recorded, in one pass a stream."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple, TypeVar

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import BatchCorrection
from xpledger.domain.fold import by_number, by_place, fold, story_of, subject_of
from xpledger.domain.place import END, LAST, Place, session_end
from xpledger.history.session_shifts import recorded_by_end_of
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.history.viewpoint import end_as_recorded

A = TypeVar("A", Character, Campaign)


class SessionEnd(NamedTuple):
    """The end of a game session, or the viewpoint if that comes sooner."""

    session: int
    until: Place


class RecordedEnd(NamedTuple):
    """The last entry recorded when a game session ended, and the place of its end at that time."""

    recorded: int
    until: Place


def session_ends(view: View, first: int, also: Iterable[int]) -> list[SessionEnd]:
    """Game sessions from `first` on. `also` names any that were skipped and yet hold entries."""
    last = view.campaign.session
    return [
        SessionEnd(session, min(session_end(session), view.until))
        for session in sorted({0, last, *view.story.timeline.starts, *also})
        if first <= session <= last
    ]


def campaign_after(view: View, session: int) -> Campaign:
    """As a game session ends, but never past the viewpoint."""
    place = session_end(session)
    return view.campaign if place >= view.until else view.story.timeline.campaign_at(place)


def session_ends_as_recorded(
    view: View, ends: Sequence[SessionEnd]
) -> Iterator[tuple[RecordedEnd, Campaign]]:
    story, stream = view.story, view.records.campaign_id
    recorded_ends = [RecordedEnd(recorded_by_end_of(story, end.session), END) for end in ends]
    campaigns = as_recorded(Campaign(id=stream), story.events(stream), recorded_ends)
    for (session, until), (recorded, _), campaign in zip(
        ends, recorded_ends, campaigns, strict=True
    ):
        if until == session_end(session):
            yield RecordedEnd(recorded, end_as_recorded(session, campaign.session)), campaign
        else:  # The viewpoint may lie inside an advance, where only a timeline knows the clock.
            now, then = (
                s.timeline.campaign_at(until) for s in (story, Story(view.records, recorded))
            )
            yield RecordedEnd(recorded, until), view.campaign if then == now else then


def as_corrected(
    stream: str, story: list[Entry], ends: Iterable[SessionEnd]
) -> Iterator[Character]:
    """The character at each end. It is one object, which changes as you iterate."""
    character, done = Character(id=stream), 0
    for end in ends:
        reached = bisect_right(story, end.until, key=by_place)
        yield fold(character, story[done:reached])
        done = reached


def as_recorded(empty: A, events: list[Entry], ends: Iterable[RecordedEnd]) -> Iterator[A]:
    """The aggregate as recorded at each end.

    Each is folded on from the latest earlier one that no correction has reached since.
    """
    # How many events were folded, and what they came to.
    intact: list[tuple[int, A]] = [(0, empty)]
    seen = 0
    for recorded, until in ends:
        known = bisect_right(events, recorded, key=by_number)
        new: list[Entry] = events[seen:known]
        oldest = min(map(_reaches_back_to, new), default=LAST)
        earliest = min([until, *(event.place for event in new if not event.corrects)])
        done, state = intact[-1]
        while done and (
            done > known or events[done - 1].number >= oldest or state.place > earliest
        ):
            intact.pop()
            done, state = intact[-1]
        story = story_of(events[done:known])
        state = fold(state.copy() if isinstance(state, Character) else copy(state), story, until)
        if not story or story[-1].place <= until:
            intact.append((known, state))
        seen = known
        yield state


def _reaches_back_to(event: Entry) -> int:
    if isinstance(event, BatchCorrection):
        return event.first
    return subject_of(event) if event.corrects else event.origin
