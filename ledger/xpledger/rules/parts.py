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
    """A table of prices or a rate on the level, and `plus` on top. `plus` alone is a flat price."""

    table: tuple[Cost, ...] = ()
    #: How many levels each price of the table covers. The last then goes on for ever.
    band: Level | None = None
    rate: Decimal | None = None
    times: Literal["new", "current"] = "new"
    first: Cost | None = None
    plus: Cost | None = None
    #: Any of the currency's names.
    currency: Text = XP


class Words(Part, frozen=True):
    """What the game calls things. Where one is empty, the word is Star Frontiers' own."""

    xp: Word = ""
    credits: Word = ""
    psa: Word = ""
    skill: Word = ""


class CurrencyRule(Part, frozen=True):
    places: Annotated[int, Meta(ge=0, le=MOST_PLACES)] = 0


class Group(Part, frozen=True):
    """What the traits of one kind share. Those that are not favoured pay any outside price."""

    price: PriceRule | None = None
    outside_price: PriceRule | None = None
    outside_multiplier: Decimal | None = None
    top: Level | None = None
    granted: bool = False


class Area(Part, frozen=True):
    price: PriceRule | None = None


class Subskill(Part, frozen=True):
    base: Annotated[int, Meta(ge=-1000, le=1000)] = 0
    half_of: tuple[str, ...] = ()
    against: Text = ""
    flat: bool = False


class Skill(Part, frozen=True):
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


class Levels(Part, frozen=True):
    price: PriceRule | None = None
    top: Level | None = None
    one_at_a_time: bool = False
    #: Whether any name is a trait, at `price` if there is one.
    any_trait: bool = False
    outside_multiplier: Decimal = Decimal(1)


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
