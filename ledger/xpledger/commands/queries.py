"""Reports. None of them writes, and most take a viewpoint."""

from collections.abc import Iterable
from datetime import date
from typing import Unpack

from xpledger import limits, names
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import operation
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.character import played_by
from xpledger.domain.features.players import PlayerSet
from xpledger.domain.kinds import KINDS
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint, check_session
from xpledger.projections.audit import Audit, audit_of
from xpledger.projections.log import Dispute, EntryDetail, Log, detail_of, disputes_of, log_of
from xpledger.projections.quote import ChanceView, Offers, Quote, chance_of, offers_of, quote_of
from xpledger.projections.replay import Replay
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.statement import Statement, statement_of
from xpledger.projections.status import GameSession, Status, sessions_of, status_of
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset


class LedgerReader(OpenCampaign):
    """The part of `Ledger` that gives sheets and history. Alone, it is quicker to import."""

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
                own = view.having(played_by(limits.name(player, "A player's name")), 0, PlayerSet)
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

    @operation
    def log(
        self,
        name: str | None = None,
        *,
        all: bool = False,
        kind: str | Iterable[str] = (),
        by: str | None = None,
        from_: int = 0,
        to: int | None = None,
        limit: int = 50,
        offset: int = 0,
        private: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Log:
        """The last `limit` entries (0 for no limit) of the story or, with `all`, of everything.

        `offset` passes over the very last. `from_` and `to` are game sessions.
        """
        if to is not None:
            if viewpoint.get("session") is not None:
                raise InputError("usage", "Give the last game session only once.")
            viewpoint["session"] = to
        limit, offset = checked_page(limit, offset)
        typed = [kind] if isinstance(kind, str) else kind
        with self._view(viewpoint) as view:
            return log_of(
                view,
                None if name is None else view.find(name),
                everything=all,
                kinds=[names.pick(each, "kind of entry", KINDS) for each in typed],
                authors=[limits.name(by, "An author's name")] if by else [],
                first=self._first_session(view, from_),
                limit=limit,
                offset=offset,
                private=private,
            )

    @operation
    def show(self, entry: int, *, private: bool = False) -> EntryDetail:
        """One entry in full, with all that was recorded about it."""
        with self._view({}) as view:
            return detail_of(view, entry, private)

    @operation
    def replay(
        self,
        name: str | None = None,
        *,
        from_: int = 0,
        to: int | None = None,
        as_recorded: int | date | str | None = None,
        private: bool = False,
    ) -> Replay:
        """Game sessions `from_` to `to`, one chapter each."""
        with self._view({"session": to, "as_recorded": as_recorded}) as view:
            self._first_session(view, from_)
            return Replay(view, None if name is None else view.find(name), from_, private)

    @operation
    def statement(
        self,
        name: str,
        *,
        in_: str | None = None,
        claim: Amount | None = None,
        limit: int = 0,
        offset: int = 0,
        private: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Statement:
        """Every movement of XP, or of the currency `in_`.

        With `claim`, what would explain a player's own figure.
        """
        with self._view(viewpoint) as view:
            currency = view.campaign.rules.currency_named(in_)
            if claim is not None:
                claim = currency.amount(claim, "A claim", -limits.AMOUNT)
            stream = view.existing(name).id
            return statement_of(
                view, stream, currency.key, claim, private, *checked_page(limit, offset)
            )

    @operation
    def audit(self, name: str | None = None, **viewpoint: Unpack[Viewpoint]) -> Audit:
        """Check the whole story, or one character's, against the rules then in force."""
        with self._view(viewpoint) as view:
            advance = self._meter("Auditing", view.story.recorded)
            return audit_of(view, None if name is None else view.find(name), advance)

    @operation
    def dispute_list(
        self,
        *,
        private: bool = False,
        limit: int = 0,
        offset: int = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Dispute]:
        """The disputes, open and settled, from the first."""
        with self._view(viewpoint) as view:
            return page_of_list(disputes_of(view, private=private), limit, offset)

    def character_names(self) -> list[str]:
        """Just the names, from the index: quick enough for shell completion."""
        return sorted(row.name for row in self._store.names() if row.is_current)

    def _first_session(self, view: View, session: int) -> int:
        if session and check_session(session, self._store.campaign().session) > view.until[0]:
            raise InputError("usage", "The first game session cannot be later than the last.")
        return session
