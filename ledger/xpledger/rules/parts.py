"""The tables of a ruleset file: each key, with its type and its default."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

from xpledger import limits, names
from xpledger.rules.currencies import MOST_PLACES, XP

Whole = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Cost = Whole | Decimal
Level = Annotated[int, Meta(ge=1, le=limits.LEVEL)]
Count = Annotated[int, Meta(ge=0, le=limits.LEVEL)]
Text = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]
Word = Annotated[str, Meta(max_length=30)]
Severity = Literal["minor", "major", "total"]


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class PriceRule(Part, frozen=True):
    """A table of prices or a rate on the level, and `plus` on top. `plus` alone is a flat price.

    A formula takes the place of all those, and its `words` are shown in the working.
    """

    table: tuple[Cost, ...] = ()
    #: How many levels each price of the table covers. The last then goes on for ever.
    band: Level | None = None
    rate: Decimal | None = None
    times: Literal["new", "current"] = "new"
    first: Cost | None = None
    plus: Cost | None = None
    #: Any of the currency's names.
    currency: Text = XP
    formula: str = ""
    words: Text = ""
    #: The levels below it have no price.
    from_level: Level = 1


class Adjustment(Part, frozen=True):
    """Turns one price into another. Its name is shown in the working."""

    #: Traits, open kinds and groups.
    traits: tuple[str, ...] = ()
    formula: str = ""
    #: If any are listed, it is only for a character who has one of these traits.
    comes_with: tuple[str, ...] = ()


class Requirement(Part, frozen=True):
    """What must be true for a level to be gained. `words` say what is needed."""

    traits: tuple[str, ...] = ()
    formula: str = ""
    words: Text = ""


class Words(Part, frozen=True):
    """What the game calls things. Where one is empty, the word is Star Frontiers' own."""

    xp: Word = ""
    credits: Word = ""
    psa: Word = ""
    skill: Word = ""
    race: Word = ""


class CurrencyRule(Part, frozen=True):
    places: Annotated[int, Meta(ge=0, le=MOST_PLACES)] = 0
    #: Each coin's sign, with its worth. Of several signs for one coin, the first is written.
    coins: dict[str, Annotated[int, Meta(ge=1, le=limits.AMOUNT)]] = {}
    never_spent: bool = False
    #: Whether it is left from earlier rules, and so is shown only to those who have it.
    former: bool = False


class TraitTerms(Part, frozen=True):
    """The keys that a trait can have for itself, or from its group."""

    #: Whether it is bought whole, at a level that must be stated, as a ritual is.
    once: bool = False
    #: Whether such a trait can be bought again, for a further rank.
    ranked: bool = False
    #: Whether everyone has a rating in it, so that none on record does not mean 0.
    everyone: bool = False
    #: A starting rating above this is taken for a slip.
    start_top: Level | None = None
    #: What the game calls one of its levels, such as "advance".
    level_word: Word = ""


class Group(TraitTerms, frozen=True):
    """What the traits of one kind share. Those that are not favoured pay any outside price."""

    price: PriceRule | None = None
    outside_price: PriceRule | None = None
    outside_multiplier: Decimal | None = None
    top: Level | None = None
    granted: bool = False


class Area(Part, frozen=True):
    price: PriceRule | None = None
    #: The traits that it favours, besides those that list it.
    favours: tuple[str, ...] = ()


class Subskill(Part, frozen=True):
    base: Annotated[int, Meta(ge=-1000, le=1000)] = 0
    half_of: tuple[str, ...] = ()
    against: Text = ""
    flat: bool = False


class Skill(TraitTerms, frozen=True):
    areas: tuple[str, ...] = ()
    group: Text = ""
    price: PriceRule | None = None
    outside_price: PriceRule | None = None
    top: Level | None = None
    prerequisites: dict[str, Level] = {}
    equipment: Text = ""
    taught_to: Count = 0
    subskills: dict[str, Subskill] = {}
    assumed: Text = ""
    #: A new name for it. Entries keep the name that it is listed under, so no level is lost.
    called: Text = ""
    #: A longer name that it also answers to.
    title: Text = ""
    #: Whether words in brackets make traits of their own, as in Lore (Taxes).
    open: bool = False
    #: Whether it has no price, and so is granted, or bought at whatever the referee names.
    granted: bool = False
    #: Whether its price is for lowering it, as for a flaw.
    buy_off: bool = False
    #: The traits that each count as at least this one's level.
    members: tuple[str, ...] = ()
    #: The trait that this one's levels are added to, for the score on the sheet.
    base: Text = ""
    #: Prices that some of its kind have in place of the usual one, by the words for the case.
    other_prices: dict[str, PriceRule] = {}


class Ability(Part, frozen=True):
    title: Text = ""
    price: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    top: Level | None = None
    race: Text = ""
    start: Level | None = None

    def suits(self, race: str | None) -> bool:
        return not self.race or names.key(self.race) == names.key(race or "")


class Creation(Part, frozen=True):
    #: Whether a character may start with any ratings at all.
    free: bool = False
    skills: Count | None = None
    from_psa: Count = 0
    level: Level = 1
    #: Whether the areas are the table's to save, so that one which is not listed can be named.
    own_areas: bool = False


class Levels(Part, frozen=True):
    price: PriceRule | None = None
    top: Level | None = None
    one_at_a_time: bool = False
    #: Whether any name is a trait, at `price` if there is one.
    any_trait: bool = False
    outside_multiplier: Decimal = Decimal(1)
    #: A formula for a character's own top, which counts where it is above `top`.
    raised_top: str = ""
    round_up: bool = False


class Chances(Part, frozen=True):
    per_level: Count = 10
    per_level_against: Count = 10


class Teacher(Part, frozen=True):
    least_level: Count = 0
    levels_above: Count = 0
    counted_from: Literal["current", "target"] = "current"


class Method(Part, frozen=True):
    """A way to train. Where `takes` or `fee` is absent, the referee names it."""

    takes: str | None = None
    fee: Cost | None = None
    fee_required: bool = False
    usual_fee: Text = ""
    teacher: Teacher | None = None
    taught: bool = True
    up_to: Level | None = None
    needs_equipment: bool = False


class Training(Part, frozen=True):
    required: bool = False
    one_course: bool = True
    refund_fee: bool = False
    methods: dict[str, Method] = {}


class Trade(Part, frozen=True):
    """The subskill that repairs one kind of item."""

    skill: str
    subskill: str


class Repair(Part, frozen=True):
    rolls: bool = False
    kinds: dict[str, Trade] = {}
    other_kinds: tuple[str, ...] = ("weapon", "gear")
    others_as: str = "machine"
    time_die: Level = 10
    times: dict[Severity, str] = {}
    always_fails_from: Annotated[int, Meta(ge=2, le=101)] = 101
    needs_toolkit: bool = False
    patched_severity: Severity = "minor"
    patch_again: bool = False
    shop_chance: Annotated[int, Meta(ge=1, le=100)] | None = None


class Breakdown(Part, frozen=True):
    period: str = "1d"
    first: Annotated[int, Meta(ge=1, le=100)] = 10
    step: Annotated[int, Meta(ge=0, le=100)] = 10


class Requests(Part, frozen=True):
    #: Whether a player's request that breaks no rule needs no word from the referee.
    auto_approve: bool = False


class Awards(Part, frozen=True):
    #: The most XP that a character may be awarded in one game session.
    session_cap: Cost | None = None
    #: The same for a calendar week, from Monday, and for a calendar month.
    week_cap: Cost | None = None
    month_cap: Cost | None = None

    @property
    def count_days(self) -> bool:
        return self.week_cap is not None or self.month_cap is not None
