"""Game sessions: starting one, putting in a forgotten start, and taking out an extra one."""

from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.events.campaign import SessionStarted
from xpledger.domain.place import Place, minutes_into, session_end, session_start
from xpledger.errors import InputError
from xpledger.history.ranges import trail_named
from xpledger.history.shifting import shift
from xpledger.history.viewpoint import check_session
from xpledger.store.chain import Receipt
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
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """The outcome's `receipt` is for the game session that ends.

        With `before`, it begins just before that entry, and the rest of the story moves up by one.
        """
        if number is not None and before is not None:
            raise InputError("usage", "Give --number or --before, not both.")
        with self._batch(options) as batch:
            following = batch.campaign.session + 1
            number = following if number is None else number
            limits.whole(number, "The next game session", limits.SESSION, least=following)
            started = SessionStarted(title=limits.name(title, "A title") if title else "")
            if before is None:
                batch.start_session(number, started)
                batch.outcome.receipt = str(Receipt.of(batch.campaign.id, batch.head))
            else:
                _split(batch, started, before)
        # What a shift voids was already out of the story.
        batch.outcome.reversed = []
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
                    "See the game sessions with: xpledger session list",
                )
            into = max((each for each in starts if each < session), default=0)
            head = _merged_head(batch, into, session)

            def lowered(place: Place) -> Place:
                return (*head, *place[1:]) if place[0] == session else (place[0] - 1, *place[1:])

            draft.session = into if session == draft.session else draft.session - 1
            draft.void(starts[session], **batch.notes)
            shift(story, draft, (*session_start(session), 0), lowered)
            batch.revise()
        del batch.outcome.reversed[1:]
        return batch.outcome


def _split(batch: Batch, started: SessionStarted, before: int) -> None:
    story, draft = batch.story, batch.draft
    first = trail_named(story, before).latest
    if first.number == 1:
        raise InputError("usage", "Nothing can come before entry 1, the campaign's start.")
    for advance in story.timeline.advances:
        if minutes_into(advance.place, first.place) is not None:
            raise InputError(
                "usage",
                f"Entry {before} happened during an advance, which cannot be cut in two.",
                f"To begin before the advance: xpledger session start --before {advance.number}",
            )
    # Before another start, the new game session takes that one's number, and is empty.
    session = first.session + (not isinstance(first, SessionStarted))
    if session > draft.session + 1 or (session == first.session and not story.stands(first)):
        raise InputError("not-standing", f"Entry {before} is void, and so is its game session.")
    draft.session += 1
    draft.add(started, [batch.campaign.id], session_start(session), **batch.notes)
    shift(story, draft, first.place, lambda place: (place[0] + 1, *place[1:]))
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
