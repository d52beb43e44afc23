"""Game sessions: starting one, putting in a forgotten start, and taking out an extra one."""

from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Day
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.domain.features.sessions import SessionStarted, titled
from xpledger.errors import InputError
from xpledger.history.entry_ranges import trail_of_number
from xpledger.parameters import FOLDED, amended_as, naming
from xpledger.store.chain import Receipt
from xpledger.writing.options import CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Outcome


class Sessions(CommandBase):
    @write("Start a game session", "Start")
    def session_start(
        self,
        title: Annotated[str | None, "Title"] = None,
        *,
        number: Annotated[
            int | None, "Number", "To skip ahead, in a campaign under way.", FOLDED
        ] = None,
        before: Annotated[
            int | None,
            "Just before entry",
            "For a start that was forgotten. The rest of the story moves up by one.",
            naming("entry"),
            FOLDED,
            amended_as(),
        ] = None,
        date: Day = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Open the next game session, with a receipt for the last."""
        from xpledger.writing.renumbering import split

        if number is not None and before is not None:
            raise InputError("usage", "Give a number or an entry to go before, not both.")
        with self._batch(options) as batch:
            following = batch.campaign.session + 1
            number = following if number is None else number
            limits.whole(number, "The next game session", limits.SESSION, least=following)
            first = None if before is None else trail_of_number(batch.story, before)
            # A forgotten start belongs to the day on which its first entry was recorded.
            today = (first.versions[0].at if first else batch.draft.at).astimezone()
            started = titled(SessionStarted(), given(title=title, date=date or today))
            if first:
                split(batch, started, first.latest)
            else:
                batch.start_session(number, started)
                batch.outcome.receipt = str(Receipt.of(batch.campaign.id, batch.head))
        return batch.outcome

    @write("Merge a game session", "Merge", "It becomes part of the one before it.", corrects=True)
    def session_merge(
        self,
        session: Annotated[int, "Game session", naming("session")],
        **options: Unpack[CorrectionOptions],
    ) -> Outcome:
        """Make a game session part of the one before it. The later ones move down by one."""
        from xpledger.writing.renumbering import merge

        with self._batch(options, CorrectionOptions) as batch:
            merge(batch, session)
        return batch.outcome
