"""The statement of one character's balance."""

from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.common_parameters import InCurrency, Limit, Offset, Private, Who
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.commands.paging import checked_page
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import PLAYER
from xpledger.projections.statement import Statement, statement_of
from xpledger.rules.currencies import Amount


class Statements(OpenCampaign):
    @read(players="any")
    def statement(
        self,
        name: Who,
        *,
        in_: InCurrency = None,
        claim: Annotated[Amount | None, "The player's own figure, to be explained", PLAYER] = None,
        party_only: Annotated[bool, "Keep others' own awards out of the explanation"] = False,
        limit: Limit = 0,
        offset: Offset = 0,
        private: Private = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Statement:
        """Every movement of a character's XP, to end an argument."""
        with self._view(viewpoint) as view:
            currency = view.campaign.rules.currency_named(in_)
            if claim is not None:
                claim = currency.amount(claim, "A claim", -limits.AMOUNT)
            stream, page = view.existing(name).id, checked_page(limit, offset)
            return statement_of(view, stream, currency.key, claim, private, *page, not party_only)
