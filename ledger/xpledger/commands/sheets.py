"""How things stand at a viewpoint: sheets, the party, the rules and prices."""

from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.common_parameters import (
    Limit,
    Offset,
    ToLevel,
    Trait,
    Who,
)
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.character import Character, played_by
from xpledger.domain.features.players import PlayerSet
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import Parameter
from xpledger.projections.quote import ChanceView, Offers, Quote, chance_of, offers_of, quote_of
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.status import GameSession, Status, sessions_of, status_of
from xpledger.rules.model import Ruleset

Waiting = Annotated[bool, Parameter("As if the waiting requests were granted", sender="player")]


class Sheets(OpenCampaign):
    @read(players="own")
    def status(
        self, *, limit: Limit = 0, offset: Offset = 0, **viewpoint: Unpack[Viewpoint]
    ) -> Status:
        """The page before play: clock, balances, training, disputes."""
        with self._view(viewpoint) as view:
            return status_of(view, *checked_page(limit, offset))

    @read(players="any")
    def sheet(self, name: Who, **viewpoint: Unpack[Viewpoint]) -> Sheet:
        """A character sheet, now or at any past moment."""
        with self._view(viewpoint) as view:
            return sheet_of(view.existing(name), view.campaign, view.label)

    @read(players="own", gives="characters")
    def character_list(
        self,
        *,
        player: Annotated[str | None, Parameter("Only this player's", sender="player")] = None,
        limit: Limit = 0,
        offset: Offset = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Sheet]:
        """List everyone, the retired included. A player's name is matched whole."""
        with self._view(viewpoint) as view:
            limit, offset = checked_page(limit, offset)
            if player is None:
                page, _ = view.characters(limit=limit, offset=offset)
            else:
                own = view.with_fact(
                    played_by(limits.name(player, "A player's name")), 0, PlayerSet
                )
                page = [view.character(each.id) for each in page_of_list(own, limit, offset)]
            return [sheet_of(each, view.campaign, view.label) for each in page]

    @read(players="own", gives="sessions")
    def session_list(
        self, *, limit: Limit = 0, offset: Offset = 0, **viewpoint: Unpack[Viewpoint]
    ) -> list[GameSession]:
        """List the game sessions."""
        with self._view(viewpoint) as view:
            return page_of_list(sessions_of(view), limit, offset)

    @read(players="own")
    def rules_show(self, **viewpoint: Unpack[Viewpoint]) -> Ruleset:
        """Show the rules in force."""
        with self._view(viewpoint) as view:
            return view.campaign.rules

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
        subskill: Annotated[str, Parameter("Subskill", sender="player")],
        *,
        against: Annotated[
            int | None, Parameter("The level of the lock, robot or such", sender="player")
        ] = None,
        **viewpoint: Unpack[Viewpoint],
    ) -> ChanceView:
        """A subskill's chance of success, with its working."""
        with self._view(viewpoint) as view:
            return chance_of(view, view.existing(name), subskill, against)

    @read(gives="names")
    def character_names(self) -> list[str]:
        """Just the names, from the index: quick enough for shell completion."""
        return sorted(row.name for row in self._store.names() if row.is_current)


def buyer_named(view: View, name: str, waiting: bool) -> Character:
    if not waiting:
        return view.existing(name)
    from xpledger.projections.requests import after_requests

    return after_requests(view, view.existing(name))
