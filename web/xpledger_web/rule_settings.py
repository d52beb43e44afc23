"""A ruleset as the Rules screen edits it: its prices, its house rules, and what a change does."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import msgspec

from xpledger import Ledger, Ruleset, Setting, price_list

#: The tables that hold a rule for a price, and the keys of theirs that hold its figures.
_PRICE_RULES = {"price", "outside_price", "other_prices"}
_FIGURES = {"table", "rate", "first", "plus", "formula"}
_PRICES = {*_PRICE_RULES, "outside_multiplier", "area_fees", "thresholds"}
_NO_MULTIPLIER = ("levels.outside_multiplier", 1)
_UNSAID = ("description", "edition", "keeps_edition", "name")


class RuleChange(NamedTuple):
    what: str
    before: str
    after: str


def settings_of(rules: Ruleset) -> dict[str, Setting]:
    table = msgspec.to_builtins(rules, builtin_types=[Decimal])
    found = (each for part in table if part not in _UNSAID for each in _leaves(part, table[part]))
    return {key: Setting.of(key, value, rules) for key, value in found}


def is_price(setting: Setting) -> bool:
    """Whether it is a figure or a formula that sets a price."""
    is_figure = setting.path[-1] in _FIGURES or not _is_of_a_price_rule(setting)
    is_unset = setting.value in (None, "", (), []) or (setting.key, setting.value) == _NO_MULTIPLIER
    return bool(_PRICES & {*setting.path}) and is_figure and not is_unset


def price_settings(trait: str, rules: Ruleset) -> dict[str, str]:
    """Those that would give a trait its present price as its own."""
    rule = rules.price_rule(trait)
    table = msgspec.to_builtins(rule, builtin_types=[Decimal]) if rule else {"rate": 1}
    usual = {"times": "new", "currency": "xp", "from_level": 1}
    own = {name: v for name, v in table.items() if v not in (None, "", (), [], usual.get(name))}
    found = _leaves(dotted("skills", trait, "price"), own)
    return {key: Setting.of(key, value, rules).typed for key, value in found}


def house_rules(rules: Ruleset) -> list[tuple[RuleChange, dict[str, str]]]:
    """Each setting that differs from the shipped game's, with those that would put it back."""
    if not (shipped := _shipped(rules.name)):
        return []
    usual, differences = settings_of(shipped), list(_differences(shipped, rules))
    found = []
    for was, now in differences:
        is_detail = _is_of_a_price_rule(now) and not (is_price(now) or (was.value and now.value))
        is_saved_area = rules.creation.own_areas and now.key.endswith(".favours")
        if is_detail or is_saved_area:
            continue
        back, table = {was.key: was.typed}, _table_of(was)
        if _is_of_a_price_rule(now) and not was.value:  # It may have taken the place of another.
            others = (old for old, _ in differences if _table_of(old) == table and old.value)
            back = {each.key: each.typed for each in others} or back
        if table in usual:  # The shipped game has no such table at all.
            back = {table: "none"}
        found.append((RuleChange(now.title, was.shown, now.shown), back))
    return found


def rule_changes(old: Ruleset, new: Ruleset) -> tuple[list[RuleChange], list[RuleChange]]:
    """The settings that differ, and the prices. Traits whose prices change alike share a line."""
    settings = [RuleChange(now.title, was.shown, now.shown) for was, now in _differences(old, new)]
    added = (each for key, each in new.own_currencies.items() if key not in old.own_currencies)
    settings += (RuleChange("A currency", "none", each.title) for each in added)
    before, after = _prices(old), _prices(new)
    alike: dict[tuple[str, str], list[str]] = {}
    for trait in before | after:
        alike.setdefault((before.get(trait, "none"), after.get(trait, "none")), []).append(trait)
    prices = [RuleChange(", ".join(traits), *pair) for pair, traits in alike.items()]
    return settings, [each for each in prices if each.before != each.after]


def dotted(*path: str) -> str:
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
            yield from _leaves(f"{key}.{dotted(part)}", each)
    else:
        yield key, value


def _table_of(setting: Setting) -> str:
    return dotted(*setting.path[:-1])


def _is_of_a_price_rule(setting: Setting) -> bool:
    return bool(_PRICE_RULES & {*setting.path[:-1]})
