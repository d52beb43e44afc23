"""A ruleset's settings in words, so that a referee can read and change them without their keys."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import msgspec

from xpledger import Ledger, Ruleset, in_game_words, price_list
from xpledger_web.json import encode

_PRICES = {
    "price",
    "outside_price",
    "outside_multiplier",
    "other_prices",
    "area_fees",
    "thresholds",
}
_FIGURES = {"table", "rate", "first", "plus", "formula"}
_NO_MULTIPLIER = ("levels.outside_multiplier", 1)
#: These tables are known by the name that follows them.
_NAMED = ("abilities", "areas", "groups", "skills")
_UNSAID = ("description", "edition", "keeps_edition", "name")
_WORDS = {
    "area_fees": "A change of {psa}",
    "auto_approve": "need no approval within the rules",
    "band": "levels at each price",
    "favours": "favoured",
    "first": "for the first level",
    "formula": "by a formula",
    "levels": "Any {skill}",
    "month_cap": "the most in one month",
    "other_prices": "if",
    "outside_multiplier": "times the price, where not favoured",
    "outside_price": "price where not favoured",
    "plus": "as a fixed sum for each level",
    "rate": "times the level",
    "session_cap": "the most in one game session",
    "table": "for each level in turn",
    "thresholds": "{Xp} for each level",
    "top": "highest level",
    "week_cap": "the most in one week",
}


class Setting(NamedTuple):
    key: str
    #: What it is about, and which of that thing's settings it is.
    subject: str
    label: str
    value: Any

    @property
    def title(self) -> str:
        return f"{self.subject}: {self.label}" if self.label else self.subject

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list | tuple)

    @property
    def typed(self) -> str:
        """As `rules_adopt` takes it."""
        if self.is_list:
            return encode(self.value).decode()
        return self.value if isinstance(self.value, str) else str(self.value).lower()

    @property
    def shown(self) -> str:
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        items = self.value if self.is_list else [] if self.value is None else [self.value]
        return ", ".join(map(str, items)) or "none"

    @property
    def table(self) -> str:
        return key_of(*_path(self.key)[:-1])

    @property
    def is_of_a_price_rule(self) -> bool:
        return bool({"price", "outside_price", "other_prices"} & {*_path(self.table)})

    @property
    def is_price(self) -> bool:
        """A figure or a formula that sets a price."""
        path = _path(self.key)
        is_figure = path[-1] in _FIGURES or not self.is_of_a_price_rule
        is_unset = self.value in (None, "", (), []) or (self.key, self.value) == _NO_MULTIPLIER
        return bool(_PRICES & {*path} and is_figure and not is_unset)


class RuleChange(NamedTuple):
    what: str
    before: str
    after: str


def settings_of(rules: Ruleset) -> dict[str, Setting]:
    table = msgspec.to_builtins(rules, builtin_types=[Decimal])
    found = (each for part in table if part not in _UNSAID for each in _leaves(part, table[part]))
    settings = {key: setting(key, value, rules) for key, value in found}
    for key, each in settings.items():  # A price's other settings say which levels it is for.
        times, band = (settings.get(f"{each.table}.{name}") for name in ("times", "band"))
        if times and key.endswith(".rate"):
            settings[key] = each._replace(label=each.label.replace("level", f"{times.value} level"))
        elif band and band.value and key.endswith(".table"):
            settings[key] = each._replace(label=each.label.replace("level", f"{band.value} levels"))
    return settings


def setting(key: str, value: Any, rules: Ruleset) -> Setting:
    path = _path(key)
    words = [in_game_words(_WORDS[e], rules) if e in _WORDS else e.replace("_", " ") for e in path]
    if path[0] in _NAMED and path[1:]:
        words = [rules.called(path[1]), *words[2:]]
    subject = words[0][:1].upper() + words[0][1:]
    return Setting(key, subject, ", ".join(words[1:]).replace("if, ", "if "), value)


def price_settings(trait: str, rules: Ruleset) -> dict[str, str]:
    """Those that would give a trait its present price as its own."""
    rule = rules.price_rule(trait)
    table = msgspec.to_builtins(rule, builtin_types=[Decimal]) if rule else {"rate": 1}
    usual = {"times": "new", "currency": "xp", "from_level": 1}
    own = {name: v for name, v in table.items() if v not in (None, "", (), [], usual.get(name))}
    found = _leaves(key_of("skills", trait, "price"), own)
    return {key: setting(key, value, rules).typed for key, value in found}


def house_rules(rules: Ruleset) -> list[tuple[RuleChange, dict[str, str]]]:
    """Each setting that differs from the shipped game's, with those that would put it back."""
    if not (shipped := _shipped(rules.name)):
        return []
    usual, differences = settings_of(shipped), list(_differences(shipped, rules))
    found = []
    for was, now in differences:
        is_detail = now.is_of_a_price_rule and not (now.is_price or (was.value and now.value))
        is_saved_area = rules.creation.own_areas and now.key.endswith(".favours")
        if is_detail or is_saved_area:
            continue
        back = {was.key: was.typed}
        if now.is_of_a_price_rule and not was.value:  # It may have taken the place of another.
            others = (old for old, _ in differences if old.table == was.table and old.value)
            back = {each.key: each.typed for each in others} or back
        if was.table in usual:  # The shipped game has no such table at all.
            back = {was.table: "none"}
        found.append((RuleChange(now.title, was.shown, now.shown), back))
    return found


def rule_changes(old: Ruleset, new: Ruleset) -> tuple[list[RuleChange], list[RuleChange]]:
    """The settings that differ, and the prices. Traits whose prices change alike share a line."""
    settings = [RuleChange(now.title, was.shown, now.shown) for was, now in _differences(old, new)]
    before, after = _prices(old), _prices(new)
    alike: dict[tuple[str, str], list[str]] = {}
    for trait in before | after:
        alike.setdefault((before.get(trait, "none"), after.get(trait, "none")), []).append(trait)
    prices = [RuleChange(", ".join(traits), *pair) for pair, traits in alike.items()]
    return settings, [each for each in prices if each.before != each.after]


def key_of(*path: str) -> str:
    return ".".join(f'"{part}"' if "." in part else part for part in path)


def _prices(rules: Ruleset) -> dict[str, str]:
    return {each.trait: "; ".join([each.prices, *each.terms]) for each in price_list(rules)}


def _differences(old: Ruleset, new: Ruleset) -> Iterator[tuple[Setting, Setting]]:
    before, after = settings_of(old), settings_of(new)
    for key, each in (before | after).items():
        was, now = (side.get(key, each._replace(value=None)) for side in (before, after))
        if was.value != now.value and (was.value or now.value or key in before.keys() & after):
            yield was, now


@cache
def _shipped(name: str) -> Ruleset | None:
    is_shipped = name in (each.name for each in Ledger.rules_list())
    return Ledger.rules_check(name) if is_shipped else None


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for part, each in value.items():
            yield from _leaves(f"{key}.{key_of(part)}", each)
    else:
        yield key, value


def _path(key: str) -> list[str]:
    return ["".join(part) for part in re.findall(r'"([^"]*)"|([^."]+)', key)] or [key]
