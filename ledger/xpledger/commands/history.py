"""How things came about: the log, the replay, statements, the audit and disputes."""

from collections.abc import Iterable
from datetime import date
from typing import Unpack

from xpledger import limits, names
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import operation
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.kinds import KINDS
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint, check_session
from xpledger.projections.audit import Audit, audit_of
from xpledger.projections.log import Dispute, EntryDetail, Log, detail_of, disputes_of, log_of
from xpledger.projections.replay import Replay
from xpledger.projections.statement import Statement, statement_of
from xpledger.rules.currencies import Amount


class History(OpenCampaign):
    @operation
    def log(
        self,
        name: str | None = None,
        *,
        all: bool = False,
        kind: str | Iterable[str] = (),
        by: str | None = None,
        words: str = "",
        from_: int = 0,
        to: int | None = None,
        limit: int = 50,
        offset: int = 0,
        private: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Log:
        """The last `limit` entries (0 for no limit) of the story or, with `all`, of everything.

        `offset` passes over the very last. `from_` and `to` are game sessions. `words` are
        looked for in notes and titles.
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
                words=limits.note(words, "A search"),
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
        party_only: bool = False,
        limit: int = 0,
        offset: int = 0,
        private: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Statement:
        """Every movement of XP, or of the currency `in_`.

        With `claim`, what would explain a player's own figure. With `party_only`, that tells
        nothing of what other characters were awarded by name.
        """
        with self._view(viewpoint) as view:
            currency = view.campaign.rules.currency_named(in_)
            if claim is not None:
                claim = currency.amount(claim, "A claim", -limits.AMOUNT)
            stream = view.existing(name).id
            return statement_of(
                view,
                stream,
                currency.key,
                claim,
                private,
                *checked_page(limit, offset),
                not party_only,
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

    def _first_session(self, view: View, session: int) -> int:
        if session and check_session(session, self._store.campaign().session) > view.until[0]:
            raise InputError("usage", "The first game session cannot be later than the last.")
        return session
