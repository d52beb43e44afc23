"""Putting in a forgotten game session, taking out an extra one, and giving one another number."""

from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.place import Place, session_end, session_start
from xpledger.errors import InputError
from xpledger.history.session_shifts import session_before, shift
from xpledger.history.viewpoint import check_session
from xpledger.suggestions import suggest
from xpledger.writing.advancing import refuse_inside_advance
from xpledger.writing.batch import Batch


def split(batch: Batch, started: SessionStarted, first: Entry) -> None:
    story, draft = batch.story, batch.draft
    if first.origin == 1:
        raise InputError("usage", "Nothing can come before entry 1, the campaign's start.")
    refuse_inside_advance(story, first.place)
    # Before another start, the new game session takes that one's number, and is empty.
    session = first.session + (not isinstance(first, SessionStarted))
    if session > draft.session + 1 or (session == first.session and not story.stands(first)):
        raise InputError(
            "not-standing", f"Entry {first.shown_number} is void, and so is its game session."
        )
    draft.session += 1
    draft.add(started, [batch.campaign.id], session_start(session), **batch.notes)
    shift(story, draft, first.place, lambda place: (place[0] + 1, *place[1:]))
    batch.outcome.renumbered = 1
    batch.revise()


def merge(batch: Batch, session: int) -> None:
    story, draft = batch.story, batch.draft
    starts = story.timeline.starts
    if check_session(session, story.last_session) not in starts:
        raise InputError(
            "nothing-to-do",
            f"Game session {session} has no start to take out.",
            suggest("To see the game sessions", "session_list"),
        )
    into = session_before(story, session)
    head = _merged_head(batch, into, session)

    def lowered(place: Place) -> Place:
        return (*head, *place[1:]) if place[0] == session else (place[0] - 1, *place[1:])

    draft.session = into if session == draft.session else draft.session - 1
    draft.void(starts[session], **batch.notes)
    shift(story, draft, (*session_start(session), 0), lowered)
    batch.outcome.renumbered = -1
    batch.revise()


def renumber(batch: Batch, start: Entry, by: int) -> None:
    batch.draft.session += by
    shift(batch.story, batch.draft, (*start.place, 0), lambda place: (place[0] + by, *place[1:]))
    batch.outcome.renumbered = by


def _merged_head(batch: Batch, into: int, session: int) -> Place:
    """The prefix for the places of a merged game session, to sort them after those of `into`.

    An entry that was backdated to `into` has a high number, and would otherwise overtake them.
    """
    placed = batch.store.placed
    last = next(placed(session_start(into), session_end(into), backwards=True))
    first = next(placed((*session_start(session), 0), session_end(session)), None)
    overtakes = first is not None and last.place[1] >= first.place[1]
    return (into, batch.draft.first) if overtakes else (into,)
