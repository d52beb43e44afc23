"""A log's columns of figures, what they add up to, and the rows that state their sums."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.importing.problems import Problems
from xpledger.importing.questions import leaving_out, mapping, setting
from xpledger.importing.rows import AWARD, BALANCE, COST, SPENDING, TOTAL, TOTAL_SPENT, Cell, size
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.meanings import AMOUNTS, CHANGES, COUNTED, PARTY
from xpledger.importing.tables.owners import Owners, everyone
from xpledger.rules.currencies import XP, Amount

RUNNING_TOTALS = setting("If each figure is the total so far", running_totals=True)
#: In place of a character's name.
EVERYONE = ""


class Tally(Struct, gc=False):
    """Of some figures. `written` is what a spreadsheet's SUM would give."""

    written: Amount = 0
    earned: Amount = 0
    spent: Amount = 0
    count: int = 0
    rises: int = 0
    falls: int = 0
    #: The last figure, and its game session or date.
    last: Amount = 0
    when: str = ""

    def add(self, figure: Amount, kind: str, amount: Amount, when: str) -> None:
        if self.count:
            self.rises += figure > self.last
            self.falls += figure < self.last
        if kind == AWARD:
            self.earned += amount
        elif kind in COST:
            self.spent += amount * COST[kind]
        self.written += figure
        self.count += 1
        self.last, self.when = figure, when

    def plus(self, other: "Tally", sign: int = 1) -> "Tally":
        return replace(
            self,
            written=self.written + sign * other.written,
            earned=self.earned + sign * other.earned,
            spent=self.spent + sign * other.spent,
            count=self.count + sign * other.count,
        )

    @property
    def sums(self) -> tuple[Amount, ...]:
        """What a row called Total might say."""
        return self.written, self.earned - self.spent, self.earned or self.spent


class FigureColumn:
    def __init__(self, body: Body, index: int, is_first: bool) -> None:
        """`is_first` if no earlier column holds figures of the same owner and currency."""
        reading, self.index = body.reading, index
        self.field, self.currency, owner = reading.meanings[index]
        self.cells, self.title = body.amounts(index), reading.cell(index).column
        #: Empty if each row says whose it is.
        self.owners: Owners = ()
        if owner := owner or reading.owner:
            self.owners = everyone(body.vocabulary) if owner == PARTY else (owner,)
        #: Whether it holds totals, and is all that is said of someone's account.
        self.stands_alone = is_first and self.field in (TOTAL, BALANCE)
        self.stands_alone &= bool(owner) or reading.has("character")
        could_run = self.stands_alone or (self.field, self.currency) == ("xp", XP)
        self.is_running = could_run and bool(body.choices.running_totals)
        self.is_change = self.field in CHANGES or self.is_running
        #: For each character and for everyone: the figures so far, and as far as the last total.
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.closed: dict[str, Tally] = {}

    def runs(self, who: str) -> tuple[Tally, Tally]:
        """The figures above, from the top and from the last total."""
        above = self.tallies[who]
        return above, above.plus(self.closed[who], -1) if who in self.closed else above

    def adds_up_to(self, figure: Amount, who: str) -> int:
        """How many figures above add up to this one."""
        above, since = self.runs(who)
        return above.count if figure in above.sums else since.count if figure in since.sums else 0


Written = tuple[FigureColumn, Amount]


def figure_columns(body: Body) -> Iterator[FigureColumn]:
    """A grid is several logs side by side. In each, awards come before spending."""
    meanings, seen = body.reading.meanings, set()

    def order(index: int) -> tuple[object, ...]:
        field, currency, owner = meanings[index]
        return not owner, names.key(owner), currency != XP, currency, AMOUNTS.index(field)

    for index in sorted(body.reading.columns(*AMOUNTS), key=order):
        yield FigureColumn(body, index, is_first=meanings[index][1:] not in seen)
        seen.add(meanings[index][1:])


def written_in(cells: list[str], columns: Iterable[FigureColumn]) -> list[Written]:
    return [(each, figure) for each in columns if (figure := each.cells.of(cells)) is not None]


@dataclass
class Claim:
    """A figure in a row that sums up others."""

    field: str
    column: FigureColumn
    who: str
    figure: Amount
    cell: Cell
    label: str
    #: What the referee can call its row.
    reference: str
    #: Whether it is spending to record, even if the rows above tell of other spending.
    is_recorded: bool
    #: The column since the top and since the last total, and the whole account since the top.
    above: tuple[Tally, ...] = ()


class Sums:
    """Each claim is checked, unless it is the only word of some spending."""

    def __init__(self, changes: list[FigureColumn], problems: Problems) -> None:
        self._problems = problems
        #: The columns that can hold the awards and spending of each character, and of everyone.
        self._columns: dict[str, list[FigureColumn]] = defaultdict(list, {EVERYONE: changes})
        self._shared = [column for column in changes if not column.owners]
        for column in changes:
            for who in column.owners:
                self._columns[who].append(column)
        self.claims: list[Claim] = []
        #: By character and currency: the spending that only these rows give.
        self._spent: dict[tuple[str, str], Amount] = defaultdict(int)

    def account(self, who: str, currency: str) -> Tally:
        total = Tally()
        for column in {*self._columns[who], *self._shared}:
            total = total.plus(column.tallies[who]) if column.currency == currency else total
        return total

    def claim(self, claim: Claim) -> None:
        column, who = claim.column, claim.who
        claim.above = (*map(replace, column.runs(who)), self.account(who, column.currency))
        column.closed[who] = claim.above[0]
        self.claims.append(claim)

    def left(self, column: FigureColumn, who: str) -> Amount:
        """What the rows so far leave to spend, with the footers that tell of spending."""
        account = self.account(who, column.currency)
        spending = [each for each in self.claims if each.field == "spent" and each.who == who]
        footed = sum(size(c.figure) for c in spending if c.column.currency == column.currency)
        return account.earned - (account.spent or footed)

    def settle(self, *, is_whole_log: bool) -> Iterator[tuple[Claim, str]]:
        """Once all is read. Gives the claims that become rows, each with its kind of row."""
        checked = [each for each in self.claims if each.field not in ("spent", TOTAL_SPENT)]
        for claim in sorted(self.claims, key=lambda each: each.field):
            if claim.field in ("spent", TOTAL_SPENT):
                claim.figure, key = size(claim.figure), (claim.who, claim.column.currency)
                has_parts = claim.field == TOTAL_SPENT and self._spent[key]
                is_told = has_parts or self.account(*key).spent
                if (is_told and not claim.is_recorded) or claim.who == EVERYONE:
                    checked.append(claim)
                elif claim.figure:
                    self._spent[key] += claim.figure
                    self._spent[EVERYONE, claim.column.currency] += claim.figure
                    yield claim, SPENDING
        for claim in (each for each in checked if each.column.cells.is_sound):
            expected = self._expected(claim)
            if not (claim.who and (claim.field == BALANCE or claim.column.is_running)):
                if claim.figure not in expected:
                    self._refuse(claim, expected[0])
            # The sheet must come to it too. If it is off, it may count what they had before.
            elif claim.figure not in expected or (is_whole_log and claim.figure == expected[0]):
                yield claim, BALANCE

    def _expected(self, claim: Claim) -> list[Amount]:
        """Each figure that would be right, the likeliest first."""
        column, (above, since, account) = claim.column, claim.above
        whole, all_told = column.tallies[claim.who], self.account(claim.who, column.currency)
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
        return [*(figure for each in runs for figure in each.sums), *left, *last]

    def _refuse(self, claim: Claim, expected: Amount) -> None:
        could_run = claim.column.field == "xp" and claim.figure == claim.above[0].last
        self._problems.mismatch(
            claim.cell,
            f"The total is {claim.figure}, but the column adds up to {expected}.",
            *([RUNNING_TOTALS] if could_run else []),
            mapping("If it holds new awards", COUNTED, claim.reference),
            mapping("If it holds spending", "spent", claim.reference),
            leaving_out("the totals that are off", claim.reference),
        )
