"""Answering what players ask. Each request is declared beside the write that it asks for."""

from functools import partial
from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, Limit, Offset, Private, Reason, Who
from xpledger.commands.operation import read, write
from xpledger.commands.paging import page_of_list
from xpledger.domain.features.requests import (
    RequestDeclined,
    RequestMade,
    RequestWithdrawn,
    granting,
)
from xpledger.domain.outdated import ask_about_request
from xpledger.errors import InputError
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import PLAYER
from xpledger.projections.requests import RequestView, request_numbered, requests_of
from xpledger.suggestions import Blank, suggest
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.requests import grant


class Requests(CommandBase):
    @write("Approve requests", "Approve")
    def request_approve(
        self, *entries: Annotated[EntryNumber, "Requests"], **options: Unpack[WriteOptions]
    ) -> Outcome:
        """Grant requests, if they are still what was asked for."""
        if not entries:
            raise InputError("usage", "Give the numbers of the requests.").at("entries")
        with self._batch(options) as batch:
            requests = {each.origin: each for each in map(partial(_waiting, batch), entries)}
            for _, request in sorted(requests.items()):
                now = batch.situation(batch.present(request.originator_id))
                try:
                    granted = granting(request, now)
                    ask_about_request(granted, now)
                except InputError as error:
                    declining = {"entry": request.shown_number, "reason": Blank.REASON}
                    error.suggestions += [suggest("To decline it", "request_decline", **declining)]
                    raise
                grant(batch, request, granted, by_rule=False)
        return batch.outcome

    @write("Decline a request", "Decline", note=None)
    def request_decline(
        self, entry: EntryNumber, reason: Reason, **options: Unpack[WriteOptions]
    ) -> Outcome:
        """Close a request without granting it."""
        with self._batch(options) as batch:
            request = _waiting(batch, entry)
            batch.notes["note"] = limits.reason(reason, "The reason")
            character = batch.present(request.originator_id)
            batch.record(RequestDeclined(target=request.origin), character)
        return batch.outcome

    @write("Withdraw a request", "Withdraw", players="own")
    def request_withdraw(self, entry: EntryNumber, **options: Unpack[WriteOptions]) -> Outcome:
        """Take back a request."""
        with self._batch(options) as batch:
            request = _waiting(batch, entry)
            character = batch.present(request.originator_id)
            batch.record(RequestWithdrawn(target=request.origin), character)
            batch.keep_redo_stack()
        return batch.outcome

    @read(players="own", gives="requests")
    def request_list(
        self,
        name: Who | None = None,
        *,
        all: Annotated[bool, "Those that were answered too", PLAYER] = False,
        private: Private = False,
        limit: Limit = 0,
        offset: Offset = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[RequestView]:
        """List the requests that wait."""
        with self._view(viewpoint) as view:
            stream = None if name is None else view.find(name)
            found = requests_of(view, stream, closed_too=all, private=private)
            return page_of_list(found, limit, offset)


def _waiting(batch: Batch, number: int) -> RequestMade:
    request = request_numbered(batch.story, number)
    if request.origin not in (batch.present(request.originator_id).requests or ()):
        raise InputError(
            "nothing-to-do",
            f"Request {number} is no longer waiting.",
            suggest("To see what became of it", "show", entry=number),
        )
    return request
