"""Game sessions: starting one, putting in a forgotten start, and taking out an extra one."""

import datetime
from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.domain.features.sessions import SessionStarted, titled
from xpledger.errors import InputError
from xpledger.history.entry_ranges import trail_of_number
from xpledger.store.chain import Receipt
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

    @write
    def session_merge(self, session: int, **options: Unpack[CorrectionOptions]) -> Outcome:
        """Make a game session part of the one before it. The later ones move down by one."""
        from xpledger.writing.renumbering import merge

        with self._batch(options, CorrectionOptions) as batch:
            merge(batch, session)
        return batch.outcome
