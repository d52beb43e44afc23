"""A resolved ruleset. A campaign stores it whole, defaults included, so it never drifts."""

import os
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.json import decode, encode

from xpledger import names
from xpledger.lazy import lazy
from xpledger.rules.calendar import Calendar
from xpledger.rules.currencies import CREDITS, MOST_PLACES, XP, Amount, Currency
from xpledger.rules.formulas import readings_of
from xpledger.rules.lookup import Lookup
from xpledger.rules.parts import (
    Ability,
    Adjustment,
    Area,
    Awards,
    Breakdown,
    Chances,
    Cost,
    Creation,
    CurrencyRule,
    Group,
    Levels,
    Part,
    PriceRule,
    Repair,
    Requests,
    Requirement,
    Skill,
    Text,
    Trade,
    Training,
    Whole,
    Words,
)
from xpledger.rules.traits import TraitIndex, TraitRules


class Price(Struct, frozen=True):
    #: The amount, which is XP unless `currency` says otherwise.
    xp: Amount
    #: What is priced, such as "Medical 2", and how its price comes about.
    subject: str
    reckoning: str
    currency: str = XP
    #: The reckoning up to its equals sign, from which an adjustment goes on.
    terms: str = ""
    #: The words of the adjustments in it.
    remarks: tuple[str, ...] = ()

    @property
    def working(self) -> str:
        return f"{self.subject}: {self.reckoning}"


#: That of today's shipped rulesets. Those of edition 1 are in `shipped/superseded`.
EDITION = 2
_NO_GROUP = Group()


class Ruleset(Part, frozen=True, dict=True):
    name: str = "house rules"
    description: Text = ""
    #: That of the shipped rulesets when these were read, and whether the table stays with it.
    edition: Whole = 1
    keeps_edition: bool = False
    words: Words = Words()
    currencies: dict[str, CurrencyRule] = {}
    #: The XP earned at which a character reaches level 1, 2 and so on.
    thresholds: tuple[Whole, ...] = ()
    calendar: Calendar = Calendar()
    creation: Creation = Creation()
    levels: Levels = Levels()
    chances: Chances = Chances()
    areas: dict[str, Area] = {}
    #: What a change of area can cost, by the words for each case.
    area_fees: dict[str, Cost] = {}
    groups: dict[str, Group] = {}
    skills: dict[str, Skill] = {}
    adjustments: dict[str, Adjustment] = {}
    requirements: dict[str, Requirement] = {}
    abilities: dict[str, Ability] = {}
    training: Training = Training()
    repair: Repair = Repair()
    breakdown: Breakdown | None = None
    requests: Requests = Requests()
    awards: Awards = Awards()

    @lazy
    def all_currencies(self) -> dict[str, Currency]:
        words = {
            XP: (self.words.xp or "XP",) * 2,
            CREDITS: (self.words.credits or "Credits", self.words.credits or "Cr"),
        }
        found = {}
        for key in dict.fromkeys([XP, CREDITS, *self.currencies]):
            title, unit = words.get(key, (key, key))
            rule, title = self.currencies.get(key, CurrencyRule()), title[:1].upper() + title[1:]
            found[key] = Currency(key, title, unit, rule.places, tuple(rule.coins.items()))
        return found

    def currency(self, key: str) -> Currency:
        """Even one that these rules have dropped, since old entries still speak of it."""
        return self.all_currencies.get(key) or Currency(key, key.capitalize(), key, MOST_PLACES)

    def currency_named(self, typed: str | None) -> Currency:
        """XP, if none is named."""
        if typed is None or typed in self.all_currencies:
            return self.currency(typed or XP)
        known = self.all_currencies.values()
        others = [(label, each) for each in known for label in (each.key, each.unit, each.heading)]
        return names.match(typed, "currency", [(each.title, each) for each in known], others)

    def currency_kept(self, key: str) -> Currency:
        """That of an entry which is decided again. No other may be taken for it."""
        if key not in self.all_currencies:
            titles = [each.title for each in self.all_currencies.values()]
            raise names.unknown(key, "currency", titles)
        return self.all_currencies[key]

    @property
    def has_downtime(self) -> bool:
        return bool(self.training.methods or self.repair.rolls)

    @property
    def has_money(self) -> bool:
        """Whether a sheet shows credits even to a character who has never had any."""
        return self.has_downtime or CREDITS in self.currencies

    @lazy
    def own_currencies(self) -> dict[str, Currency]:
        """Without those that are left from earlier rules."""
        former = [key for key, rule in self.currencies.items() if rule.former]
        return {key: each for key, each in self.all_currencies.items() if key not in former}

    def is_never_spent(self, currency: str) -> bool:
        return currency in self.currencies and self.currencies[currency].never_spent

    @property
    def psa_word(self) -> str:
        return self.words.psa or "PSA"

    @property
    def skill_word(self) -> str:
        return self.words.skill or "skill"

    @property
    def race_word(self) -> str:
        return self.words.race or "race"

    def level_at(self, earned: Amount) -> int | None:
        return bisect_right(self.thresholds, earned) if self.thresholds else None

    @lazy
    def index(self) -> TraitIndex:
        """Each command reads the rules afresh, so equal ones share what has been worked out."""
        return _index_of(encode(self))

    @lazy
    def lookup(self) -> Lookup:
        return self.index.lookup

    @lazy
    def trait(self) -> Callable[[str], Skill | None]:
        """The rule for a trait, by its full name."""
        return self.index.listed

    @lazy
    def for_trait(self) -> Callable[[str], TraitRules]:
        """That, together with all else that the rules say of it."""
        return self.index.gathered

    @lazy
    def sorts_with_free_ones(self) -> set[str]:
        """The keys of those whose free traits an adjustment counts."""
        readings = (r for each in self.adjustments.values() for r in readings_of(each.formula))
        return {self.lookup.sort_key(sort) for reading, sort in readings if reading == "free"}

    @lazy
    def reads_other_traits(self) -> bool:
        """Whether any price depends on more than the trait's own level and the favour."""
        terms: tuple[Skill | Group, ...] = (*self.skills.values(), *self.groups.values())
        own = (price for each in terms for price in (each.price, each.outside_price))
        prices = (self.levels.price, *own, *(area.price for area in self.areas.values()))
        return bool(
            self.adjustments
            or any(price and price.formula for price in prices)
            or any(each.once or each.everyone or each.start_top for each in terms)
            or any(each.members for each in self.skills.values())
        )

    @lazy
    def _areas_by_key(self) -> dict[str, str]:
        return {names.key(area): area for area in self.areas}

    def saved_area(self, name: str | None) -> str | None:
        """As the rules spell it. A character may have been given it before it was saved."""
        return self._areas_by_key.get(names.key(name or ""))

    def favoured_by(self, area: str | None) -> list[str]:
        """What an area lists as its favourites, by the names that entries know them by."""
        saved = self.saved_area(area)
        return [self.lookup.whole(n) or n for n in self.areas[saved].favours] if saved else []

    def all_favoured_by(self, area: str) -> list[str]:
        """Those, and the traits that list the area, as these rules call them."""
        listing_it = (name for name, trait in self.skills.items() if area in trait.areas)
        return list(dict.fromkeys(map(self.called, [*self.favoured_by(area), *listing_it])))

    def group_of(self, trait: Skill) -> Group:
        return self.groups.get(trait.group, _NO_GROUP)

    def called(self, name: str) -> str:
        """What these rules call the trait that entries know by a name."""
        return self.lookup.called(name)

    def skill_named(self, typed: str, known: Iterable[str] = ()) -> str:
        return self.lookup.trait(typed, known)

    def skill_kept(self, name: str, known: Iterable[str] = (), others: Container[str] = ()) -> str:
        """That of an entry which is decided again, unless it is one of `others`, such as an area.

        No other trait may be taken for it. One with several names goes by that among `known`.
        """
        if name in others:
            return name
        if not self.trait(name):
            raise names.unknown(name, self.skill_word, list(map(self.called, self.skills)))
        return self.skill_named(name, known) if self.for_trait(name).keys[1:] else name

    def favour_named(self, typed: str, known: Iterable[str] = ()) -> str:
        return self.lookup.favourite(typed, known)

    def ability_names(self) -> list[tuple[str, str]]:
        """Each way to call an ability, with its short name."""
        return [
            (label, name)
            for name, ability in self.abilities.items()
            for label in filter(None, (ability.title, name))
        ]

    def ability_named(self, typed: str) -> str:
        return self.lookup.ability(typed)

    def top_level(self, skill: str) -> int | None:
        return self.for_trait(skill).top

    def is_granted(self, trait: Skill) -> bool:
        """Whether the rules withhold a price. A flaw keeps its own, for buying it off."""
        granted = trait.granted or (self.group_of(trait).granted and not trait.price)
        return granted and not trait.buy_off

    def price_rule(self, skill: str, favoured: Iterable[str | None] = ()) -> PriceRule | None:
        """Its own price, else a favoured area's, its group's, another area's, or the default."""
        own = self.trait(skill)
        if not own or self.is_granted(own):
            return None
        areas = self.for_trait(skill).areas
        inside = (self.areas[area].price for area in favoured if area and area in areas)
        others = (self.areas[area].price for area in areas)
        prices = (own.price, *inside, self.group_of(own).price, *others, self.levels.price)
        return next(filter(None, prices), None)

    def item_kinds(self) -> list[str]:
        return list(dict.fromkeys([*self.repair.kinds, *self.repair.other_kinds]))

    def trade(self, kind: str) -> Trade | None:
        """What repairs a kind of item, under rules that roll for repairs."""
        kinds = self.repair.kinds
        return kinds.get(kind, kinds.get(self.repair.others_as)) if self.repair.rolls else None


@lru_cache(maxsize=8)
def _index_of(encoded: bytes) -> TraitIndex:
    return TraitIndex(decode(encoded, type=Ruleset))


#: A shipped name, the path of a TOML file, or rules that are already resolved.
RulesSource = str | os.PathLike[str] | Ruleset
