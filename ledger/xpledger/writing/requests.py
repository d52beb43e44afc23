"""Recording a request, and granting one."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.aggregate import new_id
from xpledger.domain.character import Character, asked_by
from xpledger.domain.entry import Entry
from xpledger.domain.features.requests import MOST_WAITING, RequestApproved, RequestMade, granting
from xpledger.errors import InputError
from xpledger.projections.findings import finding_of
from xpledger.projections.requests import RequestQueue
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import Refusal


def ask(
    batch: Batch, name: str | None, rehearse: Callable[[Iterable[Entry]], Batch], by_rule: bool
) -> None:
    """`rehearse` runs the command that is asked for, after some entries, in an unsaved batch.

    It is priced and checked as if the character's earlier requests had been granted. With no
    name, the command adds its own character.
    """
    if batch.remedies.ruling:
        raise InputError("usage", "A ruling goes with the approval, and not with the request.")
    character = batch.present(new_id()) if name is None else batch.character(name)
    number = batch.draft.next
    _check_room(batch)
    now = batch.situation(character)
    queue = RequestQueue(batch.story, character, batch.campaign, now.world)
    try:
        rehearsal = rehearse(queue.granted)
    except InputError as error:
        if error.code != "nothing-to-do" or not queue.granted:
            raise
        rehearse(())  # If this fails too, the waiting requests are not the cause.
        problem = f"{character.name} has already asked for that, and the request is waiting."
        raise InputError(error.code, problem) from None
    request = RequestMade.of(rehearsal.draft.pending)
    if newcomer := request.newcomer:
        character, name = batch.present(newcomer.originator_id), newcomer.name
        if clash := queue.clash(newcomer):
            raise clash
    if failing := queue.failing(request.entries, number):
        found = [
            finding_of(entry, fault, character.name or name, batch.campaign)
            for entry, faults in failing
            for fault in faults
        ]
        earlier = "That counts the requests that already wait." if character.requests else ""
        raise Refusal(found, len(found), [], number, earlier)
    batch.outcome.notices += rehearsal.outcome.notices
    request = batch.record(request, character)
    if by_rule and batch.rules.requests.auto_approve and _stands_alone(batch, request, character):
        grant(batch, request, granting(request, now), by_rule=True)
    else:
        batch.keep_redo_stack()


def grant(batch: Batch, request: RequestMade, entries: Iterable[Entry], *, by_rule: bool) -> None:
    approval = RequestApproved(target=request.origin, by_rule=by_rule)
    notes = {"note": ""} if by_rule else batch.notes
    batch.record(approval, batch.present(request.originator_id), **notes)
    if request.newcomer and request.newcomer.opening:
        batch.backdate(0)
    for entry in entries:
        batch.record(entry, *map(batch.state, entry.streams), note=request.own_note)
    if batch.is_backdated:
        batch.revise()


def _stands_alone(batch: Batch, request: RequestMade, character: Character) -> bool:
    """Whether it can be granted while the character's earlier requests still wait."""
    alone = replace(character, requests=None)
    queue = RequestQueue(batch.story, alone, batch.campaign, batch.situation(character).world)
    return queue.grant(request) is None


def _check_room(batch: Batch) -> None:
    author = batch.draft.by
    askers = map(batch.present, batch.store.with_fact(asked_by(author)))
    waiting = (wish for each in askers for wish in (each.requests or {}).values())
    if sum(names.key(wish.by) == names.key(author) for wish in waiting) >= MOST_WAITING:
        raise InputError(
            "too-many",
            f"{author} already has {MOST_WAITING} requests waiting, which is the most.",
            "Withdraw one, or wait for an answer.",
        )
