"""A resolved ruleset. A campaign stores it whole, defaults included, so it never drifts."""

import os
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.lazy import lazy
from xpledger.rules.calendar import Calendar
from xpledger.rules.currencies import CREDITS, XP, Currency
from xpledger.text import listed

Whole = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Level = Annotated[int, Meta(ge=1, le=limits.LEVEL)]
Count = Annotated[int, Meta(ge=0, le=limits.LEVEL)]
Text = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]
Severity = Literal["minor", "major", "total"]


class Price(NamedTuple):
    xp: int
    #: What is priced, such as "Medical 2", and how its price comes about.
    subject: str
    reckoning: str

    @property
    def working(self) -> str:
        return f"{self.subject}: {self.reckoning}"


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class PriceRule(Part, frozen=True):
    """Either a table of prices, or a rate on the new or the current level."""

    table: tuple[Whole, ...] = ()
    rate: Decimal | None = None
    times: Literal["new", "current"] = "new"
    first: Whole | None = None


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


class Ability(Part, frozen=True):
    title: Text = ""
    price: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    top: Level | None = None
    race: Text = ""
    start: Level | None = None

    def suits(self, race: str | None) -> bool:
        return not self.race or names.key(self.race) == names.key(race or "")


class Creation(Part, frozen=True):
    skills: Count | None = None
    from_psa: Count = 0
    level: Level = 1


class Levels(Part, frozen=True):
    price: PriceRule | None = None
    top: Level | None = None
    one_at_a_time: bool = False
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
    fee: Whole | None = None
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


class Ruleset(Part, frozen=True, dict=True):
    name: str = "house rules"
    description: Text = ""
    calendar: Calendar = Calendar()
    creation: Creation = Creation()
    levels: Levels = Levels()
    chances: Chances = Chances()
    areas: dict[str, Area] = {}
    skills: dict[str, Skill] = {}
    abilities: dict[str, Ability] = {}
    training: Training = Training()
    repair: Repair = Repair()
    breakdown: Breakdown | None = None

    @lazy
    def known_prices(self) -> dict[tuple[str, int, str | None], Price]:
        """By skill, level and PSA. An audit asks for the same few a great many times."""
        return {}

    @lazy
    def all_currencies(self) -> dict[str, Currency]:
        return {XP: Currency(XP, "XP", "XP"), CREDITS: Currency(CREDITS, "Credits", "Cr")}

    def currency(self, key: str) -> Currency:
        return self.all_currencies[key]

    def skill_named(self, typed: str) -> str:
        try:
            return names.pick(typed, "skill", self.skills)
        except InputError as error:
            if error.code == "unknown-name" and (hint := self._other_meaning(names.key(typed))):
                raise InputError(error.code, error.message, hint) from None
            raise

    def _other_meaning(self, wanted: str) -> str | None:
        """What a name is, if it is not a skill's."""
        for label, ability in self.ability_names():
            if names.key(label) == wanted:
                return f"{ability} is an ability, which is raised by points and not bought."
        owners = [n for n, s in self.skills.items() if wanted in map(names.key, s.subskills)]
        return f"It is a subskill, which comes with {listed(owners)}." if owners else None

    def ability_names(self) -> list[tuple[str, str]]:
        """Each way to call an ability, with its short name."""
        return [
            (label, name)
            for name, ability in self.abilities.items()
            for label in filter(None, (ability.title, name))
        ]

    def ability_named(self, typed: str) -> str:
        return names.match(typed, "ability", self.ability_names())

    def top_level(self, skill: str) -> int | None:
        own = self.skills[skill].top if skill in self.skills else None
        return own or self.levels.top

    def price_rule(self, skill: str, psa: str | None = None) -> PriceRule | None:
        """A skill's own price, else that of one of its areas (the PSA first), else the default."""
        own = self.skills[skill]
        areas = sorted(own.areas, key=lambda area: area != psa)
        prices = (own.price, *(self.areas[area].price for area in areas), self.levels.price)
        return next(filter(None, prices), None)

    def item_kinds(self) -> list[str]:
        return list(dict.fromkeys([*self.repair.kinds, *self.repair.other_kinds]))

    def trade(self, kind: str) -> Trade | None:
        """What repairs a kind of item, under rules that roll for repairs."""
        kinds = self.repair.kinds
        return kinds.get(kind, kinds.get(self.repair.others_as)) if self.repair.rolls else None


#: A shipped name, the path of a TOML file, or rules that are already resolved.
RulesSource = str | os.PathLike[str] | Ruleset
