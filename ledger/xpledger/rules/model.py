"""A resolved ruleset. A campaign stores it whole, defaults included, so it never drifts."""

import os
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.lazy import lazy
from xpledger.rules.calendar import Calendar
from xpledger.rules.currencies import CREDITS, MOST_PLACES, XP, Amount, Currency
from xpledger.text import listed

Whole = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Cost = Whole | Decimal
Level = Annotated[int, Meta(ge=1, le=limits.LEVEL)]
Count = Annotated[int, Meta(ge=0, le=limits.LEVEL)]
Text = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]
Word = Annotated[str, Meta(max_length=30)]
Severity = Literal["minor", "major", "total"]


class Price(NamedTuple):
    #: The amount, which is XP unless `currency` says otherwise.
    xp: Amount
    #: What is priced, such as "Medical 2", and how its price comes about.
    subject: str
    reckoning: str
    currency: str = XP

    @property
    def working(self) -> str:
        return f"{self.subject}: {self.reckoning}"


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
    currency: str = XP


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
    #: Whether any name is a trait, which has no price unless the rules list it.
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


class Requests(Part, frozen=True):
    #: Whether a player's request that breaks no rule needs no word from the referee.
    auto_approve: bool = False


class Awards(Part, frozen=True):
    #: The most XP that a character may be awarded in one session.
    session_cap: Cost | None = None


_ANY_TRAIT, _NO_GROUP = Skill(granted=True), Group()


class Ruleset(Part, frozen=True, dict=True):
    name: str = "house rules"
    description: Text = ""
    words: Words = Words()
    currencies: dict[str, CurrencyRule] = {}
    #: The XP earned at which a character reaches level 1, 2 and so on.
    thresholds: tuple[Whole, ...] = ()
    calendar: Calendar = Calendar()
    creation: Creation = Creation()
    levels: Levels = Levels()
    chances: Chances = Chances()
    areas: dict[str, Area] = {}
    groups: dict[str, Group] = {}
    skills: dict[str, Skill] = {}
    abilities: dict[str, Ability] = {}
    training: Training = Training()
    repair: Repair = Repair()
    breakdown: Breakdown | None = None
    requests: Requests = Requests()
    awards: Awards = Awards()

    @lazy
    def known_prices(self) -> dict[tuple[object, ...], Price | None]:
        """By trait, level and favour. An audit asks for the same few a great many times."""
        return {}

    @lazy
    def all_currencies(self) -> dict[str, Currency]:
        words = {
            XP: (self.words.xp or "XP",) * 2,
            CREDITS: (self.words.credits or "Credits", self.words.credits or "Cr"),
        }
        found = {}
        for key in dict.fromkeys([XP, CREDITS, *self.currencies]):
            title, unit = words.get(key, (key, key))
            places = self.currencies.get(key, CurrencyRule()).places
            found[key] = Currency(key, title[:1].upper() + title[1:], unit, places)
        return found

    def currency(self, key: str) -> Currency:
        """Even one that these rules have dropped, since old entries still speak of it."""
        return self.all_currencies.get(key) or Currency(key, key.capitalize(), key, MOST_PLACES)

    def currency_named(self, typed: str | None) -> Currency:
        """XP, if none is named."""
        if typed is None:
            return self.currency(XP)
        known = self.all_currencies.values()
        others = [(label, each) for each in known for label in (each.key, each.unit)]
        return names.match(typed, "currency", [(each.title, each) for each in known], others)

    @property
    def psa_word(self) -> str:
        return self.words.psa or "PSA"

    @property
    def skill_word(self) -> str:
        return self.words.skill or "skill"

    def level_at(self, earned: Amount) -> int | None:
        return bisect_right(self.thresholds, earned) if self.thresholds else None

    def trait(self, name: str) -> Skill | None:
        """The rule for a trait, by its full name."""
        if name in self.skills:
            return self.skills[name]
        family = self.skills.get(name.partition(" (")[0])
        return family if family and family.open else _ANY_TRAIT if self.levels.any_trait else None

    def group_of(self, trait: Skill) -> Group:
        return self.groups.get(trait.group, _NO_GROUP)

    def called(self, name: str) -> str:
        """What these rules call the trait that entries know by a name."""
        if not self._renames:
            return name
        family, bracket, words = (name, "", "") if name in self.skills else name.partition(" (")
        return self._renames.get(family, family) + bracket + words

    @lazy
    def _renames(self) -> dict[str, str]:
        return {name: skill.called for name, skill in self.skills.items() if skill.called}

    def skill_named(self, typed: str, known: Iterable[str] = ()) -> str:
        """The full name of a trait. An open one takes the spelling that it has among `known`."""
        listed_names = [(self.called(name), name) for name in self.skills]
        wanted, spellings = (
            names.key(typed),
            [*listed_names, *((new, new) for new in self._renames)],
        )
        exact = next((name for label, name in spellings if names.key(label) == wanted), None)
        bracketed = re.fullmatch(r"(?s)([^(]+)\((.*\S.*)\)\s*", typed[: 2 * limits.NAME_LENGTH])
        families = [(label, name) for label, name in listed_names if self.skills[name].open]
        if exact and not self.skills[exact].open:
            return exact
        if self.levels.any_trait and not (bracketed and families):
            name = limits.name(typed, f"A {self.skill_word}'s name")
        elif bracketed and families:
            family = names.match(bracketed[1], f"open {self.skill_word}", families)
            name = f"{family} ({limits.name(bracketed[2], 'The words in brackets')})"
        else:
            return self._listed(typed, listed_names)
        return next((each for each in known if names.key(each) == names.key(name)), name)

    def _listed(self, typed: str, listed_names: list[tuple[str, str]]) -> str:
        try:
            name = names.match(typed, self.skill_word, listed_names)
        except InputError as error:
            if error.code == "unknown-name" and (hint := self._other_meaning(names.key(typed))):
                raise InputError(error.code, error.message, hint) from None
            raise
        if self.skills[name].open:
            problem = f"{self.called(name)} is not one {self.skill_word}, but many."
            raise InputError(
                "open-trait", problem, f'Say which in brackets: "{self.called(name)} (...)".'
            )
        return name

    def _other_meaning(self, wanted: str) -> str | None:
        """What a name is, if it is not a skill's."""
        for label, ability in self.ability_names():
            if names.key(label) == wanted:
                return f"{ability} is an ability, which is raised by points and not bought."
        owners = [n for n, s in self.skills.items() if wanted in map(names.key, s.subskills)]
        return f"It is a subskill, which comes with {listed(owners)}." if owners else None

    def favour_named(self, typed: str, known: Iterable[str] = ()) -> str:
        """An area, a single trait, or all the traits of an open kind."""
        if "(" not in typed and not self.levels.any_trait:
            choices = [*((a, a) for a in self.areas), *((self.called(s), s) for s in self.skills)]
            return names.match(typed, f"{self.psa_word} or {self.skill_word}", choices)
        return self.skill_named(typed, known)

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
        trait = self.trait(skill)
        return (trait and (trait.top or self.group_of(trait).top)) or self.levels.top

    def price_rule(self, skill: str, favoured: Collection[str | None] = ()) -> PriceRule | None:
        """Its own price, else a favoured area's, its group's, another area's, or the default."""
        own = self.trait(skill) or _ANY_TRAIT
        if own.granted or (self.group_of(own).granted and not own.price):
            return None
        inside = (self.areas[area].price for area in own.areas if area in favoured)
        others = (self.areas[area].price for area in own.areas)
        prices = (own.price, *inside, self.group_of(own).price, *others, self.levels.price)
        return next(filter(None, prices), None)

    def item_kinds(self) -> list[str]:
        return list(dict.fromkeys([*self.repair.kinds, *self.repair.other_kinds]))

    def trade(self, kind: str) -> Trade | None:
        """What repairs a kind of item, under rules that roll for repairs."""
        kinds = self.repair.kinds
        return kinds.get(kind, kinds.get(self.repair.others_as)) if self.repair.rolls else None


#: A shipped name, the path of a TOML file, or rules that are already resolved.
RulesSource = str | os.PathLike[str] | Ruleset
