"""A log's columns of figures, and what they have added up to so far."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.importing.rows import AWARD, BALANCE, COST, TOTAL
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.fields import CHANGES, EACH, PARTY
from xpledger.importing.tables.owners import Owners, everyone
from xpledger.importing.tables.reshape import Account, unpivot
from xpledger.rules.currencies import XP, Amount


class Tally(Struct, gc=False):
    """Of some of a column's figures. `written` is what a spreadsheet's SUM would give."""

    written: Amount = 0
    earned: Amount = 0
    spent: Amount = 0
    count: int = 0
    rises: int = 0
    falls: int = 0
    last: Amount = 0

    def add(self, figure: Amount, kind: str = "", amount: Amount = 0) -> None:
        if figure > self.last:
            self.rises += self.count > 0
        elif figure < self.last:
            self.falls += self.count > 0
        if kind == AWARD:
            self.earned += amount
        elif kind in COST:
            self.spent += amount * COST[kind]
        self.last = figure
        self.written += figure
        self.count += 1

    def less(self, other: "Tally") -> "Tally":
        return replace(
            self,
            written=self.written - other.written,
            earned=self.earned - other.earned,
            spent=self.spent - other.spent,
            count=self.count - other.count,
        )

    @property
    def sums(self) -> set[Amount]:
        """What a row called Total might say."""
        return {self.written, self.earned - self.spent, self.earned or self.spent}


def together(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for each in tallies:
        total.written += each.written
        total.earned += each.earned
        total.spent += each.spent
        total.count += each.count
        total.last += each.last
    return total


class FigureColumn:
    def __init__(self, body: Body, account: Account, index: int) -> None:
        self.account, self.index, self.field = account, index, account.fields[index]
        self.currency, self.cells = account.currency, body.amounts(index)
        self.title = body.cell(index).column
        #: Empty if each row says whose it is.
        self.owners: Owners = (account.owner,) if account.owner else ()
        if account.owner == PARTY:
            self.owners = everyone(body.vocabulary)
        #: Whether it holds totals, and is all that is said of someone's account.
        self.stands_alone = (
            self.field in (TOTAL, BALANCE)
            and index == next(iter(account.fields))
            and (bool(self.owners) or body.reading.has("character"))
        )
        could_run = self.stands_alone or (self.field, self.currency) == ("xp", XP)
        self.is_running = could_run and bool(body.choices.running_totals)
        self.is_change = (self.field in CHANGES and self.field != EACH) or self.is_running
        self.tallies: dict[Owners, Tally] = defaultdict(Tally)
        #: The keys of `tallies` that have several characters.
        self.shared: set[Owners] = set()
        #: How things stood at the last total, for everyone and for each character.
        self.closed: dict[str, Tally] = {}

    def tally(self, who: str) -> Tally:
        """Of one character, or of everyone."""
        if not self.shared and (own := self.tallies.get(self.owners or (who,))):
            return own
        if not who or self.owners:
            return together(self.tallies.values())
        keys = [(who,), *(each for each in self.shared if who in each)]
        return together(self.tallies[key] for key in keys if key in self.tallies)

    def adds_up_to(self, figure: Amount, who: str) -> int:
        """How many figures above add up to this one, from the top or from the last total."""
        above = self.tally(who)
        runs = (above, above.less(self.closed[who])) if who in self.closed else (above,)
        return max((each.count for each in runs if figure in each.sums), default=0)


class Written(NamedTuple):
    column: FigureColumn
    figure: Amount


def figure_columns(body: Body) -> Iterator[FigureColumn]:
    accounts = unpivot(body.reading.meanings, body.reading.owner)
    for account in sorted(accounts, key=lambda each: (not each.owner, names.key(each.owner))):
        for index in account.fields:
            yield FigureColumn(body, account, index)


def written_in(cells: list[str], columns: Iterable[FigureColumn]) -> list[Written]:
    return [
        Written(column, figure)
        for column in columns
        if (figure := column.cells.of(cells)) is not None
    ]
