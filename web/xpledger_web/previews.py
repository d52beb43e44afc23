"""Seeing what a change will do, and recording it only if it still does just that."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from xpledger import EntryDetail, EntryView, InputError, Ledger, Outcome
from xpledger_web.access.gate import Gate
from xpledger_web.calls import Arguments
from xpledger_web.rule_settings import RuleChange, rule_changes

_MOST_TRIES, _MOST_REPLACED = 20, 60
_NO_TIME = datetime.min.replace(tzinfo=UTC)


class Preview(NamedTuple):
    outcome: Outcome
    #: The entries that it would amend, as they stand.
    replaced: list[EntryView]
    #: For a change of rules: the settings that would differ, and the prices.
    rules: tuple[list[RuleChange], list[RuleChange]] | None
    #: The campaign as the preview found it.
    receipt: str

    @property
    def digest(self) -> str:
        """Of all that it shows, but for the new entries' own numbers and times."""
        outcome = self.outcome
        entries = [replace(e, number=0, cause=0, recorded_at=_NO_TIME) for e in outcome.entries]
        taken = [(each.number, each.status) for each in (*outcome.reversed, *self.replaced)]
        waived = [each.message for each in outcome.waived]
        shown = (outcome.count, entries, outcome.changes, taken, waived, self.rules)
        return sha256(msgspec.json.encode(shown)).hexdigest()


def preview(gate: Gate, operation: str, arguments: Arguments) -> Preview:
    """The receipt is taken first: if anything is recorded meanwhile, confirming will look again."""
    receipt = gate("receipt")
    outcome: Outcome = gate(operation, **arguments | {"dry_run": True})
    amended = [each.amends for each in outcome.entries if each.amends and not each.stands_for]
    versions = (standing_version(gate("show", entry=each)) for each in amended[:_MOST_REPLACED])
    rules = _rule_changes(gate, arguments) if operation == "rules_adopt" else None
    return Preview(outcome, [*filter(None, versions)], rules, receipt)


def _rule_changes(
    gate: Gate, arguments: Arguments
) -> tuple[list[RuleChange], list[RuleChange]] | None:
    """Only where the present rules are changed. Another game would differ in everything."""
    if arguments.keys() & {"rules", "session", "before"}:
        return None
    old = gate("rules_show")
    return rule_changes(old, Ledger.rules_check(old, arguments["settings"]))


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
