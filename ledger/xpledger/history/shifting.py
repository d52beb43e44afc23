"""Moving the rest of the story into other game sessions, in the order that it has."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from xpledger.domain.events.base import Entry
from xpledger.domain.events.campaign import SessionStarted
from xpledger.domain.place import END, Place
from xpledger.history.draft import Draft
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered


def shift_note(cause: int) -> str:
    """The reason on each amendment of a shift. Entry `cause` says who made it, and when."""
    return f"Moved after entry {cause}"


def shift(story: Story, draft: Draft, start: Place, new_place: Callable[[Place], Place]) -> None:
    """Amend the place of every entry from `start` on. What it says is still its author's word.

    Void entries move too, and stay void, so that a restore finds them among their neighbours.
    """
    note = shift_note(draft.first)
    for old in _latest_versions(story, start):
        new = replace(old, place=new_place(old.place))
        draft.amend(old, new, note=note, private=old.private, by=old.by, at=old.at)
        # An undo holds out only the versions of its own batch, and this one is new.
        if not story.stands(old) and old.origin not in story.corrections(old.originator_id).void:
            draft.void(replace(new, number=draft.last, amends=old.origin), note=note)


def recorded_by_end_of(story: Story, session: int) -> int:
    """The last entry that had been recorded when a game session ended at the table."""
    later = [start.origin for start in story.timeline.sessions if start.session > session]
    if later and later[0] < story.recorded:
        start, following = (entry_numbered(story, later[0] + step) for step in (0, 1))
        # A start that was put in afterwards dates from the first entry that it moved.
        if following.batch == start.batch and following.amends:
            later.append(following.origin)
    return min(later, default=story.recorded + 1) - 1


def _latest_versions(story: Story, start: Place) -> Iterator[Entry]:
    for event in story.records.placed(start, END):
        if event.corrects or event.is_copy:
            continue
        if story.stands(event) or (
            not isinstance(event, SessionStarted)
            and Trail(story, event).latest.number == event.number
        ):
            yield event
