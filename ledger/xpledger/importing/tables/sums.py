"""The rows that sum a log up. Each is checked, unless it is the only word of some spending."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from xpledger.errors import InputError
from xpledger.importing.choices import RUNNING_TOTALS, Way
from xpledger.importing.problems import Problems
from xpledger.importing.rows import BALANCE, SPENDING, TOTAL_SPENT, Cell, size
from xpledger.importing.tables.accounts import FigureColumn, Tally, together
from xpledger.rules.currencies import Amount


@dataclass
class Claim:
    """A figure in such a row. `who` is empty if it is of everyone."""

    field: str
    column: FigureColumn
    who: str
    figure: Amount
    cell: Cell
    #: Empty where nothing says that the row is a sum. A wrong one is then no mere warning.
    label: str
    ways: tuple[Way, ...]
    #: The column since the top and since the last total, and the whole account since the top.
    above: tuple[Tally, ...] = ()


class Sums:
    def __init__(self, columns: list[FigureColumn], problems: Problems) -> None:
        self._problems = problems
        #: The columns of changes: all of them, and by each character whose own they are.
        self._changes = [column for column in columns if column.is_change]
        self._owned: dict[str, list[FigureColumn]] = defaultdict(list)
        for column in self._changes:
            for who in column.owners or [""]:
                self._owned[who].append(column)
        self.claims: list[Claim] = []
        #: By character, or "" for everyone, and currency: the spending that only these rows give.
        self._spent: dict[tuple[str, str], Amount] = defaultdict(int)

    def claim(self, claim: Claim) -> None:
        column, who = claim.column, claim.who
        above = column.tally(who)
        claim.above = (above, above.less(column.closed.get(who, Tally())), self._account(claim))
        column.closed[who] = above
        self.claims.append(claim)

    def settle(self) -> Iterator[tuple[Claim, str]]:
        """Once all is read. Gives the claims that become rows, each with its kind of row."""
        checked = [each for each in self.claims if each.field not in ("spent", TOTAL_SPENT)]
        for claim in sorted(self.claims, key=lambda each: each.field):
            if claim.field in ("spent", TOTAL_SPENT):
                claim.figure, key = size(claim.figure), (claim.who, claim.column.currency)
                has_parts = claim.field == TOTAL_SPENT and self._spent[key]
                if has_parts or self._account(claim).spent or not claim.who:
                    checked.append(claim)
                elif claim.figure:
                    self._spent[key] += claim.figure
                    self._spent["", claim.column.currency] += claim.figure
                    yield claim, SPENDING
        for claim in checked:
            expected = self._expected(claim)
            if claim.figure in expected or not claim.column.cells.is_sound:
                continue
            adds_up = f"the column adds up to {expected[0]}"
            if (claim.field == BALANCE or claim.column.is_running) and claim.who:
                yield claim, BALANCE  # It may count what they had before, which the ledger knows.
            elif claim.label:
                message = f"The total is {claim.figure}, but {adds_up}."
                could_run = claim.column.field == "xp" and claim.figure == claim.above[0].last
                self._problems.mismatch(
                    claim.cell, message, *[RUNNING_TOTALS] * could_run, *claim.ways
                )
            else:
                error = InputError("ambiguous-row", f"{claim.figure} has no label, and {adds_up}.")
                self._problems.add(claim.cell, error, *claim.ways)

    def _account(self, claim: Claim) -> Tally:
        """Every change of the character whom a claim is about, or of everyone."""
        who, currency = claim.who, claim.column.currency
        columns = [*self._owned[""], *self._owned[who]] if who else self._changes
        return together(column.tally(who) for column in columns if column.currency == currency)

    def _expected(self, claim: Claim) -> list[Amount]:
        """Each figure that would be right, the likeliest first."""
        column, (above, since, account) = claim.column, claim.above
        whole, all_told = column.tally(claim.who), self._account(claim)
        footed = self._spent[claim.who, column.currency]
        if column.is_running:
            return [above.last - footed, above.last, whole.last]
        if claim.field in ("spent", TOTAL_SPENT):
            return [all_told.spent + footed, account.spent, since.spent]
        left = [each.earned - each.spent - footed for each in (all_told, account)]
        last = [] if column.is_change else [above.last, whole.last]
        if claim.field == BALANCE:
            return [*left, *last]
        runs = (above, since, whole, account, all_told) if above.count else (whole, all_told)
        return [runs[0].written, *(figure for each in runs for figure in each.sums), *left, *last]
