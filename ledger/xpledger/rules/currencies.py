"""What characters earn and spend. Amounts are exact: whole numbers or decimals, never floats."""

from decimal import Decimal
from typing import NamedTuple

from xpledger import limits

Amount = int | Decimal
#: Every game has these two, whatever it calls them.
XP, CREDITS = "xp", "credits"


class Currency(NamedTuple):
    key: str
    #: What heads a column of it.
    title: str
    #: What follows a figure.
    unit: str

    def amount(self, typed: Amount, what: str = "", least: int = 1) -> Amount:
        """What was typed, if it is an amount of this currency."""
        return limits.whole(typed, what or self.title, least=least)  # type: ignore[arg-type]

    def written(self, amount: Amount) -> str:
        return f"{amount:,} {self.unit}"
