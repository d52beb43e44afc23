"""What characters earn and spend. Amounts are exact: whole numbers or decimals, never floats."""

import re
from decimal import Context, Decimal

from msgspec import Struct

from xpledger import limits
from xpledger.errors import InputError
from xpledger.text import after, counted, listed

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
    #: Each sign, with what that coin is worth.
    coins: tuple[tuple[str, int], ...] = ()

    def amount(self, typed: Amount | float | str, what: str = "", least: int = 1) -> Amount:
        """What was typed, if it is an amount of this currency. It is never rounded.

        With a `least` of 1, it must be above nothing.
        """
        what = what or self.title
        if isinstance(typed, str):
            typed = self._counted_out(typed, what)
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

    @property
    def heading(self) -> str:
        """What heads amounts that are `shown`."""
        return "Money" if self.coins and self.key == CREDITS else self.title

    def shown(self, amount: Amount) -> str:
        """Under a heading, and so with no unit."""
        return self.in_coins(amount) or figure(amount)

    def signed(self, amount: Amount) -> str:
        return "+" * (amount >= 0) + self.shown(amount)

    def written(self, amount: Amount) -> str:
        return self.in_coins(amount) or f"{figure(amount)} {self.unit}"

    def in_coins(self, amount: Amount) -> str:
        """Such as "2GC 3/6". It is empty for an amount that takes no coin."""
        if not self.coins:
            return ""
        parts, rest = list[str](), max(amount, -amount)
        for sign, worth in sorted(self.coins, key=lambda coin: -coin[1]):
            count, rest = rest // worth, rest % worth
            if count and sign == "/":
                parts.append(f"{figure(count)}/{figure(rest) if rest else '-'}")
                rest = 0
            elif count:
                parts.append(f"{figure(count)}{sign}")
        left = [figure(rest)] if parts and rest else []
        return "-" * bool(parts and amount < 0) + " ".join([*parts, *left])

    def _counted_out(self, typed: str, what: str) -> int:
        """A figure with no sign after it is of the currency's own unit, as the 6 of 3/6 is."""
        worths = {sign.casefold(): worth for sign, worth in self.coins} | {"": 1}
        text = typed.casefold().strip().replace("/-", "/")
        coin = r"([0-9]{1,10}+)\s*+(/|[^\s0-9/]*+)\s*+"
        coins = re.findall(coin, text) if re.fullmatch(f"(?:{coin})+", text) else []
        found = [worths.get(sign) for _, sign in coins]
        if not (found and self.coins) or None in found or len(set(found)) < len(found):
            signs = [sign for sign, _ in self.coins]
            problem = f"{what} must be a number" + after(
                ", or coins marked ", signs and listed(signs, "or")
            )
            raise InputError("bad-amount", f'{problem}, not "{typed[:40]}".').about(typed)
        return sum(int(count) * worths[sign] for count, sign in coins)


def figure(amount: Amount) -> str:
    return str(amount) if type(amount) is int and -1000 < amount < 1000 else f"{tidy(amount):,}"


def tidy(amount: Amount) -> Amount:
    """Without decimal places that are zero."""
    if type(amount) is int:
        return amount
    return int(amount) if amount == int(amount) else EXACT.normalize(amount)
