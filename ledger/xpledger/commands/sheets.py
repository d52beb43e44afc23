"""How things stand at a viewpoint: sheets, the party, the rules and prices."""

from typing import Unpack

from xpledger import limits
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import operation
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.character import played_by
from xpledger.domain.features.players import PlayerSet
from xpledger.history.viewpoint import Viewpoint
from xpledger.projections.quote import ChanceView, Offers, Quote, chance_of, offers_of, quote_of
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.status import GameSession, Status, sessions_of, status_of
from xpledger.rules.model import Ruleset


class Sheets(OpenCampaign):
    @operation
    def status(self, *, limit: int = 0, offset: int = 0, **viewpoint: Unpack[Viewpoint]) -> Status:
        """The clock, the open disputes, and the party or a page of it: `limit` after `offset`."""
        with self._view(viewpoint) as view:
            return status_of(view, *checked_page(limit, offset))

    @operation
    def sheet(self, name: str, **viewpoint: Unpack[Viewpoint]) -> Sheet:
        """A character sheet. Here and everywhere, an id can take the place of a name."""
        with self._view(viewpoint) as view:
            return sheet_of(view.existing(name), view.campaign, view.label)

    @operation
    def character_list(
        self,
        *,
        player: str | None = None,
        limit: int = 0,
        offset: int = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Sheet]:
        """Everyone, the retired included, or only one player's. That name is matched whole."""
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

    @operation
    def session_list(
        self, *, limit: int = 0, offset: int = 0, **viewpoint: Unpack[Viewpoint]
    ) -> list[GameSession]:
        """The game sessions, from the first."""
        with self._view(viewpoint) as view:
            return page_of_list(sessions_of(view), limit, offset)

    @operation
    def rules_show(self, **viewpoint: Unpack[Viewpoint]) -> Ruleset:
        """The rules in force."""
        with self._view(viewpoint) as view:
            return view.campaign.rules

    @operation
    def quote(
        self, name: str, skill: str, *, to: int | None = None, **viewpoint: Unpack[Viewpoint]
    ) -> Quote:
        """A price with its working, and the ways to learn. It never refuses for lack of XP."""
        with self._view(viewpoint) as view:
            return quote_of(view, view.existing(name), skill, to)

    @operation
    def quote_all(self, name: str, **viewpoint: Unpack[Viewpoint]) -> Offers:
        """All that a character can afford."""
        with self._view(viewpoint) as view:
            return offers_of(view, view.existing(name))

    @operation
    def chance(
        self,
        name: str,
        subskill: str,
        *,
        against: int | None = None,
        **viewpoint: Unpack[Viewpoint],
    ) -> ChanceView:
        """A subskill's chance of success, with its working."""
        with self._view(viewpoint) as view:
            return chance_of(view, view.existing(name), subskill, against)

    def character_names(self) -> list[str]:
        """Just the names, from the index: quick enough for shell completion."""
        return sorted(row.name for row in self._store.names() if row.is_current)
