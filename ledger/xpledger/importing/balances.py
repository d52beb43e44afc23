"""Checking the balances that a file states, as its rows are recorded."""

from collections import defaultdict

from xpledger.domain.character import Balance
from xpledger.importing.choices import Way, leaving_out
from xpledger.importing.openings import Opening, measures
from xpledger.importing.problems import Problems
from xpledger.importing.rows import AWARD, COST, TOTAL_SPENT, Row
from xpledger.rules.currencies import Amount, tidy


class Balances:
    """A balance holds if it agrees with the ledger, or follows from the file's last one.

    So one slip is reported once, and a correction made since does not stop a grown log.
    """

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        #: By character and currency: what the file's rows have added up to so far.
        self.moved: dict[tuple[str, str], Balance] = defaultdict(Balance)
        #: And by the kind of check: what the last one said, less each thing that it might count.
        self._offsets: dict[tuple[str, str, str], list[Amount]] = {}

    def follow(self, row: Row) -> None:
        if row.kind == AWARD:
            self.moved[row.who, row.currency].earned += row.amount
        else:
            self.moved[row.who, row.currency].spent += row.amount * COST[row.kind]

    def check(self, row: Row, kind: str, ledger: Balance | None) -> None:
        """With no `ledger`, the figure was checked when it was first imported."""
        own = self.moved.get((row.who, row.currency), Balance())
        offsets = [row.amount - each for each in measures(kind, own)]
        before = self._offsets.get((row.who, row.currency, kind), [])
        self._offsets[row.who, row.currency, kind] = offsets
        if ledger is None or any(a == b for a, b in zip(offsets, before, strict=False)):
            return
        if row.amount not in measures(kind, ledger) and row.who not in self._problems.incomplete:
            ways = [Way("If it is a new award", "counted", row.reference)] * bool(row.reference)
            self._problems.mismatch(row.cell, _differing(row.who, kind, row.amount, ledger), *ways)

    def check_roster(self, opening: Opening, ledger: dict[str, Balance], has_logs: bool) -> None:
        who = opening.member.who
        for figure in opening.unexplained if who not in self._problems.incomplete else ():
            balance = ledger.get(figure.currency, Balance())
            if figure.amount not in measures(figure.field, balance):
                is_early = has_logs and not opening.balances.get(figure.currency, Balance()).earned
                ways = [Way("If it is from before the log", "opening", figure.reference)] * is_early
                message = _differing(who, figure.field, figure.amount, balance)
                self._problems.mismatch(figure.cell, message, *ways, leaving_out(figure.reference))


def _differing(who: str, kind: str, written: Amount, ledger: Balance) -> str:
    if kind == TOTAL_SPENT:
        return f"The spending is {written}, but {who} has spent {tidy(ledger.spent)}."
    return f"The balance is {written}, but {who}'s running balance is {tidy(ledger.available)}."
