"""Players ask, and referees answer."""

from collections.abc import Iterable
from functools import partial
from typing import Unpack

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import operation, write
from xpledger.commands.paging import page_of_list
from xpledger.domain.amendment import Changes, given
from xpledger.domain.character import Character, asked_by
from xpledger.domain.entry import Entry
from xpledger.domain.features.requests import (
    MOST_WAITING,
    Command,
    RequestApproved,
    RequestDeclined,
    RequestMade,
    RequestWithdrawn,
    ask,
    granting,
    may_be_approved_by_rule,
)
from xpledger.domain.learning import near_miss
from xpledger.errors import InputError
from xpledger.history.viewpoint import Viewpoint
from xpledger.projections.findings import finding_of
from xpledger.projections.requests import RequestQueue, RequestView, request_numbered, requests_of
from xpledger.rules.currencies import Amount
from xpledger.suggestions import Blank, suggest
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Outcome, Refusal


class Requests(CommandBase):
    @write
    def request_buy(
        self,
        name: str,
        skill: str,
        *,
        to: int | None = None,
        paid: Amount | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Ask for what `buy` does. It is checked as if the earlier requests were granted."""
        with self._batch(options) as batch:
            _ask(batch, name, "buy", given(skill=[skill], to=to, paid=paid))
        return batch.outcome

    @write
    def request_raise(
        self, name: str, ability: str, points: int, **options: Unpack[WriteOptions]
    ) -> Outcome:
        """Ask for what `raise_` does."""
        with self._batch(options) as batch:
            _ask(batch, name, "raise", given(skill=[ability], points=points))
        return batch.outcome

    @write
    def request_spend(
        self, xp: Amount, name: str, *, in_: str | None = None, **options: Unpack[WriteOptions]
    ) -> Outcome:
        """Ask for what `spend` does."""
        with self._batch(options) as batch:
            _ask(batch, name, "spend", Changes(amount=xp) | given(in_=in_))
        return batch.outcome

    @write
    def request_train(
        self,
        name: str,
        skill: str,
        *,
        method: str,
        to: int | None = None,
        teacher: str | None = None,
        teacher_level: int | None = None,
        takes: str | None = None,
        fee: Amount | None = None,
        paid: Amount | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Ask for what `train_start` does."""
        with self._batch(options) as batch:
            terms = given(skill=[skill], method=method, to=to, takes=takes, fee=fee, paid=paid)
            who = batch.person(teacher) if teacher else None
            _ask(batch, name, "train", terms | given(teacher=who, teacher_level=teacher_level))
        return batch.outcome

    @write
    def request_approve(self, *entries: int, **options: Unpack[WriteOptions]) -> Outcome:
        """Grant requests, each by its own command, if it is still what was asked for."""
        if not entries:
            raise InputError("usage", "Give the numbers of the requests.")
        with self._batch(options) as batch:
            requests = {each.origin: each for each in map(partial(_waiting, batch), entries)}
            for _, request in sorted(requests.items()):
                character = batch.present(request.originator_id)
                try:
                    granted = granting(request, batch.situation(character))
                except InputError as error:
                    error.suggestions.append(
                        suggest(
                            "To decline it",
                            "request_decline",
                            entry=request.shown_number,
                            reason=Blank.REASON,
                        )
                    )
                    raise
                _grant(batch, request, granted, by_rule=False)
        return batch.outcome

    @write
    def request_decline(self, entry: int, reason: str, **options: Unpack[WriteOptions]) -> Outcome:
        """Close a request, and say why it is not granted."""
        with self._batch(options) as batch:
            request = _waiting(batch, entry)
            batch.notes["note"] = limits.reason(reason, "The reason")
            character = batch.present(request.originator_id)
            batch.record(RequestDeclined(target=request.origin), character)
        return batch.outcome

    @write
    def request_withdraw(self, entry: int, **options: Unpack[WriteOptions]) -> Outcome:
        """Close a request that is no longer wanted."""
        with self._batch(options) as batch:
            request = _waiting(batch, entry)
            batch.record(
                RequestWithdrawn(target=request.origin), batch.present(request.originator_id)
            )
            batch.keep_redo_stack()
        return batch.outcome

    @operation
    def request_list(
        self,
        name: str | None = None,
        *,
        all: bool = False,
        private: bool = False,
        limit: int = 0,
        offset: int = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[RequestView]:
        """The requests that wait or, with `all`, every one. With `name`, only that character's."""
        with self._view(viewpoint) as view:
            stream = None if name is None else view.find(name)
            return page_of_list(
                requests_of(view, stream, closed_too=all, private=private), limit, offset
            )


def _ask(batch: Batch, name: str, command: Command, terms: Changes) -> None:
    if batch.remedies.ruling:
        raise InputError("usage", "A ruling goes with the approval, and not with the request.")
    character, number = batch.character(name), batch.draft.next
    _check_room(batch)
    now = batch.situation(character)
    queue = RequestQueue(batch.story, character, batch.campaign, now.world)
    request, entries = ask(queue.at, command, terms)
    if failing := queue.failing(entries, number):
        found = [
            finding_of(e, f, character.name, batch.campaign)
            for e, faults in failing
            for f in faults
        ]
        earlier = "That counts the requests that already wait." if character.requests else ""
        raise Refusal(found, len(found), [], number, earlier)
    if command in ("buy", "train"):
        batch.outcome.notices += near_miss(character, request.skill, batch.rules)
    request = batch.record(request, character)
    if may_be_approved_by_rule(request, batch.rules) and _stands_alone(batch, request, character):
        _grant(batch, request, granting(request, now), by_rule=True)
    else:
        batch.keep_redo_stack()


def _stands_alone(batch: Batch, request: RequestMade, character: Character) -> bool:
    """Whether it can be granted while the character's earlier requests still wait."""
    alone = replace(character, requests=None)
    queue = RequestQueue(batch.story, alone, batch.campaign, batch.situation(character).world)
    return queue.grant(request) is None


def _check_room(batch: Batch) -> None:
    author = batch.draft.by
    wishes = (
        w
        for s in batch.store.with_fact(asked_by(author))
        for w in (batch.present(s).requests or {}).values()
    )
    if sum(names.key(wish.by) == names.key(author) for wish in wishes) >= MOST_WAITING:
        raise InputError(
            "too-many",
            f"{author} already has {MOST_WAITING} requests waiting, which is the most.",
            "Withdraw one, or wait for an answer.",
        )


def _waiting(batch: Batch, number: int) -> RequestMade:
    request = request_numbered(batch.story, number)
    if request.origin not in (batch.present(request.originator_id).requests or ()):
        raise InputError(
            "nothing-to-do",
            f"Request {number} is no longer waiting.",
            suggest("To see what became of it", "show", entry=number),
        )
    return request


def _grant(batch: Batch, request: RequestMade, entries: Iterable[Entry], *, by_rule: bool) -> None:
    character, answer = (
        batch.present(request.originator_id),
        {"note": ""} if by_rule else batch.notes,
    )
    batch.record(RequestApproved(target=request.origin, by_rule=by_rule), character, **answer)
    for entry in entries:
        batch.record(entry, character, note=request.own_note)
