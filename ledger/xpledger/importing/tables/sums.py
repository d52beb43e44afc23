"""The rows that sum a log up. Each is checked, unless it is the only word of some spending."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from xpledger.importing.problems import Problems
from xpledger.importing.questions import leaving_out, mapping, setting
from xpledger.importing.rows import BALANCE, SPENDING, TOTAL_SPENT, Cell, size
from xpledger.importing.tables.figure_columns import FigureColumn, Tally, together
from xpledger.rules.currencies import Amount

RUNNING_TOTALS = setting("If each figure is the total so far", running_totals=True)


@dataclass
class Claim:
    """A figure in such a row. `who` is empty if it is of everyone."""

    field: str
    column: FigureColumn
    who: str
    figure: Amount
    cell: Cell
    label: str
    #: What the referee can call its row.
    reference: str
    #: Whether it is spending to record, even if the rows above tell of other spending.
    is_recorded: bool = False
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
        above, account = together([column.tally(who)]), self.account(who, column.currency)
        claim.above = (above, above.less(column.closed.get(who, Tally())), account)
        column.closed[who] = above
        self.claims.append(claim)

    def settle(self, *, is_whole_log: bool) -> Iterator[tuple[Claim, str]]:
        """Once all is read. Gives the claims that become rows, each with its kind of row."""
        checked = [each for each in self.claims if each.field not in ("spent", TOTAL_SPENT)]
        for claim in sorted(self.claims, key=lambda each: each.field):
            if claim.field in ("spent", TOTAL_SPENT):
                claim.figure, key = size(claim.figure), (claim.who, claim.column.currency)
                has_parts = claim.field == TOTAL_SPENT and self._spent[key]
                is_told = has_parts or self.account(*key).spent
                if (is_told and not claim.is_recorded) or not claim.who:
                    checked.append(claim)
                elif claim.figure:
                    self._spent[key] += claim.figure
                    self._spent["", claim.column.currency] += claim.figure
                    yield claim, SPENDING
        for claim in checked:
            expected = self._expected(claim)
            if not claim.column.cells.is_sound:
                continue
            is_balance = claim.who and (claim.field == BALANCE or claim.column.is_running)
            if claim.figure in expected:
                if is_whole_log and is_balance and claim.figure == expected[0]:
                    yield claim, BALANCE  # The sheet must come to it too.
            elif is_balance:
                yield claim, BALANCE  # It may count what they had before, which the ledger knows.
            else:
                self._refuse(claim, expected[0])

    def left(self, column: FigureColumn, who: str) -> Amount:
        """What the rows so far leave to spend, with the footers that tell of spending."""
        account = self.account(who, column.currency)
        spending = [each for each in self.claims if each.field == "spent" and each.who == who]
        footed = sum(size(c.figure) for c in spending if c.column.currency == column.currency)
        return account.earned - (account.spent or footed)

    def _refuse(self, claim: Claim, expected: Amount) -> None:
        could_run = claim.column.field == "xp" and claim.figure == claim.above[0].last
        self._problems.mismatch(
            claim.cell,
            f"The total is {claim.figure}, but the column adds up to {expected}.",
            *[RUNNING_TOTALS] * could_run,
            mapping("If it holds new awards", "counted", claim.reference),
            mapping("If it holds spending", "spent", claim.reference),
            leaving_out("the totals that are off", claim.reference),
        )

    def account(self, who: str, currency: str) -> Tally:
        """Every change of a character, or of everyone."""
        columns = [*self._owned[""], *self._owned[who]] if who else self._changes
        return together(column.tally(who) for column in columns if column.currency == currency)

    def _expected(self, claim: Claim) -> list[Amount]:
        """Each figure that would be right, the likeliest first."""
        column, (above, since, account) = claim.column, claim.above
        whole, all_told = column.tally(claim.who), self.account(claim.who, column.currency)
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
