"""Sheets and the rules, as they stand at a viewpoint."""

from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.common_parameters import Limit, Offset, Who
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.character import Character, played_by
from xpledger.domain.features.players import PlayerSet
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import PLAYER
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.rules.model import Ruleset

OfPlayer = Annotated[str | None, "Only this player's", PLAYER]


class Sheets(OpenCampaign):
    @read(players="any")
    def sheet(self, name: Who, **viewpoint: Unpack[Viewpoint]) -> Sheet:
        """A character sheet, now or at any past moment."""
        with self._view(viewpoint) as view:
            return sheet_of(view.existing(name), view.campaign, view.label)

    @read(players="own", gives="characters")
    def character_list(
        self,
        *,
        player: OfPlayer = None,
        limit: Limit = 0,
        offset: Offset = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Sheet]:
        """List everyone, the retired included. A player's name is matched whole."""
        with self._view(viewpoint) as view:
            if player is None:
                limit, offset = checked_page(limit, offset)
                page, _ = view.characters(limit=limit, offset=offset)
                return [sheet_of(each, view.campaign, view.label) for each in page]
            own = [
                each.id for each in _played_by(view, player) if each.exists and not each.is_account
            ]
            return _sheets(view, page_of_list(own, limit, offset))

    @read(players="own", gives="accounts")
    def account_list(
        self,
        *,
        player: OfPlayer = None,
        limit: Limit = 0,
        offset: Offset = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Sheet]:
        """List the accounts. A player's name is matched whole."""
        with self._view(viewpoint) as view:
            if player is None:
                accounts = view.accounts()
            else:
                accounts = [each.id for each in _played_by(view, player) if each.is_account]
            return _sheets(view, page_of_list(accounts, limit, offset))

    @read(players="own")
    def rules_show(self, **viewpoint: Unpack[Viewpoint]) -> Ruleset:
        """Show the rules in force."""
        with self._view(viewpoint) as view:
            return view.campaign.rules

    @read(gives="names")
    def character_names(self) -> list[str]:
        """Just the names, from the index: quick enough for shell completion."""
        return sorted(row.name for row in self._store.names() if row.is_current)


def _played_by(view: View, player: str) -> list[Character]:
    return view.all_with_fact(played_by(limits.name(player, "A player's name")), 0, PlayerSet)


def _sheets(view: View, streams: list[str]) -> list[Sheet]:
    return [sheet_of(view.character(each), view.campaign, view.label) for each in streams]
