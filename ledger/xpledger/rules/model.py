"""A resolved ruleset. A campaign stores it whole, defaults included, so it never drifts."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from xpledger import names
from xpledger.lazy import lazy
from xpledger.rules.calendar import Calendar
from xpledger.rules.currencies import CREDITS, MOST_PLACES, XP, Amount, Currency
from xpledger.rules.lookup import Lookup
from xpledger.rules.parts import (
    Ability,
    Area,
    Awards,
    Breakdown,
    Chances,
    Creation,
    CurrencyRule,
    Group,
    Levels,
    Method,
    Part,
    PriceRule,
    Repair,
    Requests,
    Severity,
    Skill,
    Text,
    Trade,
    Training,
    Whole,
    Words,
)

__all__ = ["Method", "Price", "RulesSource", "Ruleset", "Severity", "Trade"]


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


_ANY_TRAIT, _NO_GROUP = Skill(), Group()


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
    def known_tariffs(self) -> dict[tuple[object, ...], Callable[[int], Price | None]]:
        """By trait and favour. An audit asks for the same few prices a great many times."""
        return {}

    @lazy
    def known_charges(self) -> dict[tuple[object, ...], dict[int, tuple[Amount, str]]]:
        """By level, for all the traits that are priced alike."""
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
        if typed is None or typed in self.all_currencies:
            return self.currency(typed or XP)
        known = self.all_currencies.values()
        others = [(label, each) for each in known for label in (each.key, each.unit)]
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

    @property
    def psa_word(self) -> str:
        return self.words.psa or "PSA"

    @property
    def skill_word(self) -> str:
        return self.words.skill or "skill"

    def level_at(self, earned: Amount) -> int | None:
        return bisect_right(self.thresholds, earned) if self.thresholds else None

    @lazy
    def lookup(self) -> Lookup:
        return Lookup(
            self.skills,
            self.areas,
            self.ability_names(),
            self.levels.any_trait,
            self.skill_word,
            self.psa_word,
        )

    @lazy
    def _traits(self) -> dict[str, Skill | None]:
        """Each check of an entry asks for its trait again."""
        return dict(self.skills)

    def trait(self, name: str) -> Skill | None:
        """The rule for a trait, by its full name."""
        if name not in self._traits:
            unlisted = _ANY_TRAIT if self.levels.any_trait else None
            self._traits[name] = self.skills.get(self.lookup.listed_as(name) or "", unlisted)
        return self._traits[name]

    @lazy
    def _favoured_as(self) -> dict[str, set[str]]:
        return {}

    def favoured_as(self, name: str) -> set[str]:
        """The keys of the names by which a trait can be favoured."""
        if name not in self._favoured_as:
            trait = self.trait(name)
            own = (name, self.lookup.listed_as(name) or name, *(trait.areas if trait else ()))
            self._favoured_as[name] = set(map(names.key, own))
        return self._favoured_as[name]

    def group_of(self, trait: Skill) -> Group:
        return self.groups.get(trait.group, _NO_GROUP)

    def called(self, name: str) -> str:
        """What these rules call the trait that entries know by a name."""
        return self.lookup.called(name)

    def skill_named(self, typed: str, known: Iterable[str] = ()) -> str:
        return self.lookup.trait(typed, known)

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
        trait = self.trait(skill)
        return (trait and (trait.top or self.group_of(trait).top)) or self.levels.top

    def is_granted(self, trait: Skill) -> bool:
        """Whether the rules withhold a price. A flaw keeps its own, for buying it off."""
        granted = trait.granted or (self.group_of(trait).granted and not trait.price)
        return granted and not trait.buy_off

    def price_rule(self, skill: str, favoured: Iterable[str | None] = ()) -> PriceRule | None:
        """Its own price, else a favoured area's, its group's, another area's, or the default."""
        own = self.trait(skill)
        if not own or self.is_granted(own):
            return None
        inside = (self.areas[area].price for area in favoured if area and area in own.areas)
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
