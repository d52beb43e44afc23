"""One row in which a player's own list differs from the ledger, as a dispute keeps it."""

from msgspec import Struct

from xpledger.rules.currencies import Amount


class DisputedRow(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    #: What the row does to the balance by each account, or else the two ratings of `trait`.
    ledger: Amount = 0
    theirs: Amount = 0
    is_rating: bool = False
    #: Whether it is about earning, and not spending.
    is_earned: bool = False
    #: The ledger's side of it.
    entries: tuple[int, ...] = ()
    session: int | None = None
    #: The player's own words, and what they say that they bought.
    note: str = ""
    trait: str = ""
    level: int = 0
