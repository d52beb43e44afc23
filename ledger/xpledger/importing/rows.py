"""The one long form in which every reader gives a file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from xpledger.domain.character import Balance
from xpledger.rules.currencies import XP, Amount

#: The kinds of row that become entries. Entries store these letters.
AWARD, PURCHASE, SPENDING, REFUND = "a", "p", "s", "r"
#: What each does to the sum that was spent.
COST = {PURCHASE: 1, SPENDING: 1, REFUND: -1}
#: A figure that is the total so far. What it adds to the one before it is recorded.
RUNNING = "running"
#: The kinds that are only checked. A total is of all that was earned, or of all that is left.
BALANCE, TOTAL, TOTAL_SPENT = CHECKS = "balance", "total", "total spent"

#: The roles of a row. A share of what the whole party got:
SHARE = "share"
#: What a character began with, or a first running total. Either includes what they had before.
OPENING, FIRST_TOTAL = "opening", "first total"
#: A refund of what was spent before play began, which the ledger never saw spent.
FROM_CREATION = "from creation"
#: A figure under the table, which follows all its rows.
FOOTER = "footer"
#: The note on what an unfinished character takes into play. Entries are known again by it.
CARRIED = "Left over from making the character"


class Cell(NamedTuple):
    """Where something is, as the referee sees it. The row may be 0, and the rest empty."""

    sheet: str
    row: int
    column: str


NOWHERE = Cell("", 0, "")


def size(amount: Amount) -> Amount:
    return -amount if amount < 0 else amount


def measures(kind: str, balance: Balance) -> tuple[Amount, ...]:
    """What a figure that is only checked may be."""
    if kind == TOTAL_SPENT:
        return (balance.spent,)
    return (balance.available, balance.earned) if kind == TOTAL else (balance.available,)


class Row(Struct, array_like=True, gc=False):
    """One figure of one character."""

    #: Counts along the log, and is shared by the figures that were written side by side.
    line: int
    sheet: str
    row: int
    column: str
    who: str
    #: What the file says of its time: a game session, else a day, else nothing.
    when: str
    session: int
    day: str
    kind: str
    amount: Amount
    currency: str = XP
    note: str = ""
    #: Of its game session.
    title: str = ""
    role: str = ""
    skill: str = ""
    #: 0 stands for the next one.
    level: int = 0
    #: What the referee can call a row that may be a starting balance, if they have not said.
    reference: str = ""
    #: Given by the spool.
    number: int = 0

    @property
    def cell(self) -> Cell:
        return Cell(self.sheet, self.row, self.column)

    @property
    def change(self) -> Amount:
        """What it does to what is available."""
        return self.amount if self.kind == AWARD else -self.amount * COST[self.kind]

    def add_to(self, balance: Balance) -> None:
        if self.kind == AWARD:
            balance.earned += self.amount
        elif self.kind in COST:
            balance.spent += self.amount * COST[self.kind]


class Figure(NamedTuple):
    """What a roster says of a character's balance: `field` is "opening", "spent" and so on."""

    field: str
    currency: str
    amount: Amount
    cell: Cell
    reference: str = ""


@dataclass
class Member:
    """A character who is already in play."""

    name: str
    cell: Cell
    reference: str = ""
    psa: str | None = None
    race: str | None = None
    player: str | None = None
    skills: dict[str, int | None] = field(default_factory=dict)
    abilities: dict[str, int] = field(default_factory=dict)
    note: str = ""
    figures: list[Figure] = field(default_factory=list)
    #: The name that the rows call them by, which is another if they were renamed.
    who: str = ""

    @property
    def is_described(self) -> bool:
        """By more than a name and balances."""
        return bool(self.psa or self.race or self.player or self.skills or self.abilities)


class SavedSheet(NamedTuple):
    """The ratings in a save of one character."""

    who: str
    levels: dict[str, int]
    #: The traits that it has, and whose ratings are not known.
    left_off: list[str]


@dataclass
class Extent:
    """What a file speaks for. An earlier row can have gone only from within it."""

    sessions: set[int] = field(default_factory=set)
    days: set[str] = field(default_factory=set)
    #: The characters who have a column or a sheet, even an empty one.
    named: set[str] = field(default_factory=set)
    #: Where each log is one character's, those characters.
    characters: set[str] | None = None
    #: The sheets that the file has, and that were not read.
    unread: set[str] = field(default_factory=set)
    #: The sheets that were read, if the referee chose some.
    chosen: tuple[str, ...] = ()
    #: The tables that the referee has left out: the sheet and the rows of each.
    left_out: list[tuple[str, range]] = field(default_factory=list)
    #: Where the file is a save of someone who is already in the campaign.
    saved: SavedSheet | None = None


class Order(NamedTuple):
    """How a log's rows are put in the order of the story, after their game sessions."""

    is_kept: bool = True
    backwards: bool = False
    by_day: bool = False
