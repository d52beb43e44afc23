"""Seeing what a change will do, and recording it only if it still does just that."""

from hashlib import sha256
from typing import NamedTuple

import msgspec

from xpledger import InputError, Outcome
from xpledger_web.access.gate import Gate
from xpledger_web.calls import Arguments

_MOST_TRIES = 20


class Preview(NamedTuple):
    outcome: Outcome
    #: The campaign as the preview found it.
    receipt: str

    @property
    def digest(self) -> str:
        return digest_of(self.outcome)


def digest_of(outcome: Outcome) -> str:
    """Of all that a preview shows, but for the new entries' own numbers and times."""
    entries = [
        (e.kind, e.character_id, e.session, e.summary, e.working, e.rolls, e.amends, e.note)
        for e in outcome.entries
    ]
    taken = [(each.number, each.status) for each in outcome.reversed]
    waived = [each.message for each in outcome.waived]
    shown = (outcome.count, entries, outcome.changes, taken, waived)
    return sha256(msgspec.json.encode(shown)).hexdigest()


def preview(gate: Gate, operation: str, arguments: Arguments) -> Preview:
    """The receipt is taken first: if anything is recorded meanwhile, confirming will look again."""
    receipt = gate("receipt")
    return Preview(gate(operation, **arguments | {"dry_run": True}), receipt)


def confirm(
    gate: Gate, operation: str, arguments: Arguments, key: str, receipt: str, seen: str
) -> Outcome | Preview:
    """The outcome, or a fresh preview if the change would no longer do what was `seen`.

    What others record meanwhile mostly has no bearing on it, and then is no reason to ask again.
    """
    for _ in range(_MOST_TRIES):
        try:
            outcome: Outcome = gate(operation, **arguments, key=key, expect=receipt)
            return outcome
        except InputError as error:
            if error.code != "changed":
                raise
        fresh = preview(gate, operation, arguments)
        if fresh.digest != seen:
            break
        receipt = fresh.receipt
    return fresh
