"""What a purchase would cost, and what chance a character has."""

from typing import Annotated, Unpack

from xpledger.commands.common_parameters import ToLevel, Trait, Who
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.domain.character import Character
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import PLAYER
from xpledger.projections.chance import ChanceView, chance_of
from xpledger.projections.offers import Offers, offers_of
from xpledger.projections.quote import Quote, quote_of

Waiting = Annotated[bool, "As if the waiting requests were granted", PLAYER]


class Quotes(OpenCampaign):
    @read(players="own")
    def quote(
        self,
        name: Who,
        skill: Trait,
        *,
        to: ToLevel = None,
        waiting: Waiting = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Quote:
        """A price with its working, and the ways to learn. It never refuses for lack of XP."""
        with self._view(viewpoint) as view:
            return quote_of(view, buyer_named(view, name, waiting), skill, to)

    @read(players="own")
    def quote_all(
        self, name: Who, *, waiting: Waiting = False, **viewpoint: Unpack[Viewpoint]
    ) -> Offers:
        """All that a character can afford."""
        with self._view(viewpoint) as view:
            return offers_of(view, buyer_named(view, name, waiting))

    @read(players="any")
    def chance(
        self,
        name: Who,
        subskill: Annotated[str, "Subskill", PLAYER],
        *,
        against: Annotated[int | None, "The level of the lock, robot or such", PLAYER] = None,
        **viewpoint: Unpack[Viewpoint],
    ) -> ChanceView:
        """A subskill's chance of success, with its working."""
        with self._view(viewpoint) as view:
            return chance_of(view, view.existing(name), subskill, against)


def buyer_named(view: View, name: str, waiting: bool) -> Character:
    if not waiting:
        return view.existing(name)
    from xpledger.projections.requests import after_requests

    return after_requests(view, view.existing(name))
