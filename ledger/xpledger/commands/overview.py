"""The campaign at a glance: the page before play, and the game sessions."""

from typing import Unpack

from xpledger.commands.common_parameters import Limit, Offset
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.history.viewpoint import Viewpoint
from xpledger.projections.status import GameSession, Status, sessions_of, status_of


class Overview(OpenCampaign):
    @read(players="own")
    def status(
        self, *, limit: Limit = 0, offset: Offset = 0, **viewpoint: Unpack[Viewpoint]
    ) -> Status:
        """The page before play: clock, balances, training, disputes."""
        with self._view(viewpoint) as view:
            return status_of(view, *checked_page(limit, offset))

    @read(players="own", gives="sessions")
    def session_list(
        self, *, limit: Limit = 0, offset: Offset = 0, **viewpoint: Unpack[Viewpoint]
    ) -> list[GameSession]:
        """List the game sessions."""
        with self._view(viewpoint) as view:
            return page_of_list(sessions_of(view), limit, offset)
