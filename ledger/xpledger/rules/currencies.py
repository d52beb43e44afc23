"""What characters earn and spend. Amounts are exact: whole numbers or decimals, never floats."""

from decimal import Context, Decimal
from functools import lru_cache

from msgspec import Struct

from xpledger import limits
from xpledger.errors import InputError
from xpledger.text import counted

Amount = int | Decimal
#: Every game has these two, whatever it calls them.
XP, CREDITS = "xp", "credits"
MOST_PLACES = 6
#: Wide enough for any sum. Python's own context is as the calling program has set it.
EXACT = Context(prec=60)


class Currency(Struct, frozen=True):
    key: str
    #: What heads a column of it.
    title: str
    #: What follows a figure.
    unit: str
    places: int = 0

    def amount(self, typed: Amount | float, what: str = "", least: int = 1) -> Amount:
        """What was typed, if it is an amount of this currency. It is never rounded.

        With a `least` of 1, it must be above nothing.
        """
        what = what or self.title
        if isinstance(typed, float) and self.places:
            typed = Decimal(repr(typed))
        if not isinstance(typed, Decimal):
            return limits.whole(typed, what, least=least)  # type: ignore[arg-type]
        in_range = typed.is_finite() and (typed > 0 if least == 1 else typed >= least)
        if not in_range or typed > limits.AMOUNT:
            lowest = "above 0" if least == 1 else f"at least {least:,}"
            problem = f"{what} must be {lowest} and at most {limits.AMOUNT:,}"
        elif not self.fits(typed):
            places = counted(self.places, "decimal place")
            problem = (
                f"{what} can have {places} at most"
                if self.places
                else f"{what} must be a whole number"
            )
        else:
            return tidy(typed)
        raise InputError("bad-amount", f"{problem}, not {str(typed)[:40]}.")

    def fits(self, amount: Amount) -> bool:
        return amount == self.rounded_down(amount)

    def rounded_down(self, amount: Amount, among: int = 1) -> Amount:
        """One of some equal shares."""
        units = EXACT.divide_int(Decimal(amount).scaleb(self.places, EXACT), among)
        return tidy(units.scaleb(-self.places, EXACT))

    def written(self, amount: Amount) -> str:
        return f"{figure(amount)} {self.unit}"


@lru_cache(maxsize=8192)
def figure(amount: Amount) -> str:
    return f"{tidy(amount):,}"


def tidy(amount: Amount) -> Amount:
    """Without decimal places that are zero."""
    if type(amount) is int:
        return amount
    return int(amount) if amount == int(amount) else EXACT.normalize(amount)
