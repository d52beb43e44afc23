"""Game sessions: starting one, putting in a forgotten start, and taking out an extra one."""

import datetime
from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted, titled
from xpledger.domain.place import Place, session_end, session_start
from xpledger.errors import InputError
from xpledger.history.ranges import trail_named
from xpledger.history.shifting import session_before, shift
from xpledger.history.viewpoint import check_session
from xpledger.store.chain import Receipt
from xpledger.suggestions import suggest
from xpledger.writing.advancing import refuse_inside_advance
from xpledger.writing.batch import Batch
from xpledger.writing.options import CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Outcome


class Sessions(CommandBase):
    @write
    def session_start(
        self,
        title: str | None = None,
        *,
        number: int | None = None,
        before: int | None = None,
        date: datetime.date | str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """`date` is the day of play. The outcome's `receipt` is for the game session that ends.

        With `before`, it begins just before that entry, and the rest of the story moves up by one.
        """
        if number is not None and before is not None:
            raise InputError("usage", "Give a number or an entry to go before, not both.")
        with self._batch(options) as batch:
            following = batch.campaign.session + 1
            number = following if number is None else number
            limits.whole(number, "The next game session", limits.SESSION, least=following)
            first = None if before is None else trail_named(batch.story, before)
            # A forgotten start belongs to the day on which its first entry was recorded.
            today = (first.versions[0].at if first else batch.draft.at).astimezone()
            started = titled(SessionStarted(), given(title=title, date=date or today))
            if first:
                _split(batch, started, first.latest)
            else:
                batch.start_session(number, started)
                batch.outcome.receipt = str(Receipt.of(batch.campaign.id, batch.head))
        return batch.outcome

    @write
    def session_merge(self, session: int, **options: Unpack[CorrectionOptions]) -> Outcome:
        """Make a game session part of the one before it. The later ones move down by one."""
        with self._batch(options, CorrectionOptions) as batch:
            story, draft = batch.story, batch.draft
            starts = {start.session: start for start in story.timeline.sessions}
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
        return batch.outcome


def _split(batch: Batch, started: SessionStarted, first: Entry) -> None:
    story, draft = batch.story, batch.draft
    if first.origin == 1:
        raise InputError("usage", "Nothing can come before entry 1, the campaign's start.")
    refuse_inside_advance(story, first.place)
    # Before another start, the new game session takes that one's number, and is empty.
    session = first.session + (not isinstance(first, SessionStarted))
    if session > draft.session + 1 or (session == first.session and not story.stands(first)):
        raise InputError(
            "not-standing", f"Entry {first.shown} is void, and so is its game session."
        )
    draft.session += 1
    draft.add(started, [batch.campaign.id], session_start(session), **batch.notes)
    shift(story, draft, first.place, lambda place: (place[0] + 1, *place[1:]))
    batch.outcome.renumbered = 1
    batch.revise()


def _merged_head(batch: Batch, into: int, session: int) -> Place:
    """How the places of a merged game session begin, so that they follow all those of `into`.

    An entry that was backdated to `into` has a high number, and would otherwise overtake them.
    """
    placed = batch.store.placed
    last = next(placed(session_start(into), session_end(into), backwards=True))
    first = next(placed((*session_start(session), 0), session_end(session)), None)
    overtakes = first is not None and last.place[1] >= first.place[1]
    return (into, batch.draft.first) if overtakes else (into,)
