"""Moving the rest of the story into other game sessions, without changing its order."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import subject_of
from xpledger.domain.place import END, START, Place, session_end
from xpledger.history.draft import Draft
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, trail_of


def shift(story: Story, draft: Draft, start: Place, new_place: Callable[[Place], Place]) -> None:
    """Amend the place of every entry from `start` on, and nothing else about it.

    Void entries move too, and stay void, so that a restore finds them among their neighbours.
    """
    for old in _latest_versions(story, start):
        amend_unseen(story, draft, old, replace(old, place=new_place(old.place)))


def amend_unseen(story: Story, draft: Draft, old: Entry, new: Entry) -> None:
    """An automatic amendment, after which an entry that did not stand still does not."""
    draft.amend_automatically(old, new)
    # An undo does not cover this new version, so an undone entry has to be voided.
    if not story.stands(old) and old.origin not in story.corrections(old.originator_id).void:
        moved = replace(new, number=draft.last, amends=old.origin, stands_for=old.shown_number)
        draft.void(moved, follows=draft.first, stands_for=old.shown_number)


def session_before(story: Story, session: int) -> int:
    """The latest earlier game session with any standing entry."""
    earlier = story.records.placed(START, session_end(session - 1), backwards=True)
    return next(filter(story.stands, earlier)).session


def recorded_by_end_of(story: Story, session: int) -> int:
    """The last entry that had been recorded when a game session ended at the table."""
    later = [*(story.timeline.started_after(session) or ())]
    if later and later[0] < story.recorded:
        start, following = (entry_numbered(story, later[0] + step) for step in (0, 1))
        # A start that was put in afterwards dates from the first entry that it moved.
        if following.batch == start.batch and following.amends:
            later.append(following.origin)
    return min(later, default=story.recorded + 1) - 1


def session_of_recording(story: Story, entry: int) -> int:
    """The game session that was being played when an entry was recorded."""
    sessions = [0, *(start.session for start in story.timeline.sessions)]
    return sessions[bisect_left(sessions, entry, key=partial(recorded_by_end_of, story))]


def renumbers(story: Story, first: Entry) -> bool:
    """Whether the batch that begins with an entry moved others to another game session."""
    subject = entry_numbered(story, subject_of(first)) if first.corrects else first
    if not isinstance(subject, SessionStarted) or first.number == story.recorded:
        return False
    following = entry_numbered(story, first.number + 1)
    return following.batch == first.batch and following.amends > 0


def _latest_versions(story: Story, start: Place) -> Iterator[Entry]:
    for event in story.records.placed(start, END):
        if event.corrects or event.is_copy:
            continue
        if story.stands(event) or (
            not isinstance(event, SessionStarted)
            and trail_of(story, event).latest.number == event.number
        ):
            yield event
