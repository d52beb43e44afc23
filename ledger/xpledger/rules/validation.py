"""Refusing a faulty ruleset, with the key and the reason."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import Any, get_args, get_origin

import msgspec

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.rules.model import PriceRule, Ruleset, Severity


def fault(key: str, reason: str) -> InputError:
    return InputError("bad-rules", f"The rules are faulty at {key}: {reason.rstrip('.')}.")


def validated(table: dict[str, Any]) -> Ruleset:
    _check_shape(table, Ruleset, "")
    rules = msgspec.convert(table, Ruleset)
    _check_name("name", rules.name)
    _check_figure("levels.outside_multiplier", rules.levels.outside_multiplier)
    _check_skills(rules)
    _check_downtime(rules)
    return rules


def _check_shape(value: object, expected: Any, key: str) -> None:
    """Convert from the leaves up, because msgspec's own errors leave out a mapping's keys."""
    options = (expected, *get_args(expected))
    struct = next((each for each in options if hasattr(each, "__struct_fields__")), None)
    if isinstance(value, dict) and get_origin(expected) is dict:
        for name, inner in value.items():
            _check_name(f"{key}.{name}", name)
            _check_shape(inner, get_args(expected)[1], f"{key}.{name}")
        if len(set(map(names.key, value))) < len(value):
            raise fault(key, "two of its names differ only in case or accents")
    elif isinstance(value, dict) and struct:
        fields = {field.name: field.type for field in msgspec.structs.fields(struct)}
        for name, inner in value.items():
            inner_key = f"{key}.{name}".lstrip(".")
            if name not in fields:
                known = [*fields] if key else [*fields, "extends", "remove"]
                near = names.listed(names.nearest(name, known) or known, "or")
                raise fault(inner_key, f"there is no such key; try {near}")
            _check_shape(inner, fields[name], inner_key)
    try:
        msgspec.json.encode(msgspec.convert(value, expected))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise fault(key, _in_plain_words(str(error))) from error


def _in_plain_words(message: str) -> str:
    words = {
        "int": "a whole number",
        "decimal": "a number",
        "str": "text",
        "bool": "true or false",
        "array": "a list",
        "object": "a table",
    }
    message = re.sub(r" - at .*| \| null", "", message).replace("enum value", "choice")
    message = re.sub(r"`(\w+)`", lambda found: words.get(found[1], found[1]), message)
    return message[:1].lower() + message[1:]


def _check_skills(rules: Ruleset) -> None:
    if not rules.skills:
        raise fault("skills", "there must be at least one skill, or an `extends`")
    if both := sorted(set(map(names.key, rules.skills)) & set(map(names.key, rules.abilities))):
        raise fault(f"abilities.{both[0]}", "a skill has the same name")
    if rules.creation.from_psa and not rules.areas:
        raise fault("creation.from_psa", "the rules have no areas")
    if rules.creation.skills is not None and rules.creation.from_psa > rules.creation.skills:
        raise fault("creation.from_psa", "it is more than creation.skills")
    for name, area in rules.areas.items():
        _check_price(f"areas.{name}.price", area.price)
    for name, skill in rules.skills.items():
        key = f"skills.{name}"
        _check_known(f"{key}.areas", skill.areas, rules.areas)
        _check_known(f"{key}.prerequisites", skill.prerequisites, rules.skills)
        _check_price(f"{key}.price", skill.price)
        _check_price(f"{key}.outside_price", skill.outside_price)
        for subskill, rule in skill.subskills.items():
            _check_known(f"{key}.subskills.{subskill}.half_of", rule.half_of, rules.abilities)
        if name in skill.prerequisites:
            raise fault(f"{key}.prerequisites", "a skill cannot need itself")
        if not rules.price_rule(name):
            raise fault(f"{key}.price", "the skill needs a price, or an area that has one")
        top = rules.top_level(name)
        for price in filter(None, (rules.price_rule(name), skill.outside_price)):
            if price.table and (top is None or top > len(price.table)):
                limit = f"the top level is {top}" if top else "there is no top level (levels.top)"
                raise fault(key, f"its price table ends at level {len(price.table)}, but {limit}")


def _check_downtime(rules: Ruleset) -> None:
    repair = rules.repair
    durations = {
        **{f"training.methods.{name}.takes": m.takes for name, m in rules.training.methods.items()},
        **{f"repair.times.{severity}": time for severity, time in repair.times.items()},
        "breakdown.period": rules.breakdown.period if rules.breakdown else None,
    }
    for key, duration in durations.items():
        try:
            if duration is not None:
                rules.calendar.minutes(duration)
        except InputError as error:
            raise fault(key, str(error)) from error
    if rules.training.required and not rules.training.methods:
        raise fault("training.required", "there are no training.methods")
    if repair.rolls:
        if missing := [each for each in get_args(Severity) if each not in repair.times]:
            raise fault("repair.times", f"it needs a time for {names.listed(missing)}")
        _check_known("repair.others_as", [repair.others_as], repair.kinds)
        for kind, trade in repair.kinds.items():
            _check_known(f"repair.kinds.{kind}.skill", [trade.skill], rules.skills)
            subskills = rules.skills[trade.skill].subskills
            _check_known(f"repair.kinds.{kind}.subskill", [trade.subskill], subskills)
            if subskills[trade.subskill].half_of:
                raise fault(f"repair.kinds.{kind}.subskill", "it cannot rest on an ability score")


def _check_price(key: str, price: PriceRule | None) -> None:
    if price is None:
        return
    if bool(price.table) == (price.rate is not None):
        raise fault(key, "give either a table or a rate")
    if price.rate is not None:
        _check_figure(f"{key}.rate", price.rate)
        if price.times == "current" and price.first is None:
            raise fault(f"{key}.first", "a rate on the current level needs a price for level 1")


def _check_figure(key: str, figure: Decimal) -> None:
    """Within these bounds every product fits Decimal's 28 digits, so none is ever rounded."""
    if not (figure.is_finite() and 0 < figure <= 100_000 and figure == round(figure, 6)):
        raise fault(key, "it must be above 0 and at most 100,000, with at most 6 decimal places")


def _check_known(key: str, used: Collection[str], known: Collection[str]) -> None:
    for name in used:
        if name not in known:
            near = names.nearest(name, known)
            hint = f"; try {names.listed(near, 'or')}" if near else ""
            raise fault(key, f'the rules have no "{name}"{hint}')


def _check_name(key: str, name: str) -> None:
    try:
        limits.name(name)
    except InputError as error:
        raise fault(key[:200], error.message) from error
