"""How things came about: the log, the replay, the audit and disputes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Unpack

from xpledger import limits, names
from xpledger.commands.common_parameters import (
    EntryNumber,
    FromSession,
    Limit,
    Offset,
    Private,
    Who,
)
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.commands.paging import checked_page, page_of_list
from xpledger.domain.kinds import KINDS
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.history.viewpoint import AsRecorded, Viewpoint, check_session
from xpledger.parameters import PLAYER, naming
from xpledger.projections.log import Dispute, EntryDetail, Log, detail_of, disputes_of, log_of
from xpledger.projections.replay import Replay

if TYPE_CHECKING:
    from xpledger.projections.audit import Audit

ToSession = Annotated[int | None, "The last game session", naming("session"), PLAYER]


class History(OpenCampaign):
    @read(players="any")
    def log(
        self,
        name: Who | None = None,
        *,
        all: Annotated[bool, "Everything in recorded order, corrections included", PLAYER] = False,
        kind: Annotated[str | Iterable[str], "Only this kind, such as xp-awarded", PLAYER] = (),
        by: Annotated[str | None, "Only this author's entries", PLAYER] = None,
        words: Annotated[str, "Only notes and titles with these words"] = "",
        from_: FromSession = 0,
        to: ToSession = None,
        limit: Annotated[Limit, "The last N (50), or 0 for all"] = 50,
        offset: Offset = 0,
        private: Private = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> Log:
        """List the entries of the story."""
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

    @read(players="own")
    def show(self, entry: EntryNumber, *, private: Private = False) -> EntryDetail:
        """One entry in full, with its corrections and disputes."""
        with self._view({}) as view:
            return detail_of(view, entry, private)

    @read(players="any")
    def replay(
        self,
        name: Who | None = None,
        *,
        from_: FromSession = 0,
        to: ToSession = None,
        as_recorded: AsRecorded = None,
        private: Private = False,
    ) -> Replay:
        """Tell the history, game session by game session."""
        with self._view({"session": to, "as_recorded": as_recorded}) as view:
            self._first_session(view, from_)
            return Replay(view, None if name is None else view.find(name), from_, private)

    @read()
    def audit(self, name: Who | None = None, **viewpoint: Unpack[Viewpoint]) -> "Audit":
        """Check the whole story, or one character's, against the rules then in force."""
        from xpledger.projections.audit import audit_of

        with self._view(viewpoint) as view:
            advance = self._meter("Auditing", view.story.recorded)
            return audit_of(view, None if name is None else view.find(name), advance)

    @read(players="own", gives="disputes")
    def dispute_list(
        self,
        *,
        private: Private = False,
        limit: Limit = 0,
        offset: Offset = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[Dispute]:
        """List the disputes, open and settled."""
        with self._view(viewpoint) as view:
            return page_of_list(disputes_of(view, private=private), limit, offset)

    def _first_session(self, view: View, session: int) -> int:
        if session and check_session(session, self._store.campaign().session) > view.until[0]:
            raise InputError("usage", "The first game session cannot be later than the last.")
        return session
