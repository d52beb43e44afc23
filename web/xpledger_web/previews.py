"""Seeing what a change will do, and recording it only if it still does just that."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from xpledger import EntryDetail, EntryView, InputError, Outcome
from xpledger_web.access.gate import Gate
from xpledger_web.calls import Arguments

_MOST_TRIES, _MOST_REPLACED = 20, 60
_NO_TIME = datetime.min.replace(tzinfo=UTC)


class Preview(NamedTuple):
    outcome: Outcome
    #: The entries that it would amend, as they stand.
    replaced: list[EntryView]
    #: The campaign as the preview found it.
    receipt: str

    @property
    def digest(self) -> str:
        return digest_of(self.outcome, self.replaced)


def digest_of(outcome: Outcome, replaced: Iterable[EntryView] = ()) -> str:
    """Of all that a preview shows, but for the new entries' own numbers and times."""
    entries = [replace(e, number=0, cause=0, recorded_at=_NO_TIME) for e in outcome.entries]
    taken = [(each.number, each.status) for each in (*outcome.reversed, *replaced)]
    waived = [each.message for each in outcome.waived]
    shown = (outcome.count, entries, outcome.changes, taken, waived)
    return sha256(msgspec.json.encode(shown)).hexdigest()


def preview(gate: Gate, operation: str, arguments: Arguments) -> Preview:
    """The receipt is taken first: if anything is recorded meanwhile, confirming will look again."""
    receipt = gate("receipt")
    outcome: Outcome = gate(operation, **arguments | {"dry_run": True})
    amended = [each.amends for each in outcome.entries if each.amends and not each.stands_for]
    versions = (standing_version(gate("show", entry=each)) for each in amended[:_MOST_REPLACED])
    return Preview(outcome, [*filter(None, versions)], receipt)


def standing_version(detail: EntryDetail) -> EntryView | None:
    origin = detail.amends or detail.number
    versions = (e for e in (detail, *detail.history) if (e.amends or e.number) == origin)
    return next((each for each in versions if each.status == "standing"), None)


def confirm(
    gate: Gate, operation: str, arguments: Arguments, key: str, receipt: str, seen: str | None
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
