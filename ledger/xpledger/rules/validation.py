"""Refusing a ruleset whose parts do not fit together, with the key and the reason."""

from collections.abc import Collection
from decimal import Context, Decimal
from graphlib import CycleError, TopologicalSorter
from typing import Any, get_args

from xpledger import names
from xpledger.errors import InputError
from xpledger.rules.model import PriceRule, Ruleset, Severity, Skill
from xpledger.rules.shape import check_name, faulty, shaped
from xpledger.text import listed


def validated(table: dict[str, Any]) -> Ruleset:
    rules = shaped(table)
    check_name("name", rules.name)
    _check_figure("levels.outside_multiplier", rules.levels.outside_multiplier)
    _check_price("levels.price", rules.levels.price)
    for name, area in rules.areas.items():
        _check_price(f"areas.{name}.price", area.price)
    for name, group in rules.groups.items():
        _check_price(f"groups.{name}.price", group.price)
        _check_price(f"groups.{name}.outside_price", group.outside_price)
        if group.outside_multiplier is not None:
            _check_figure(f"groups.{name}.outside_multiplier", group.outside_multiplier)
    if not ("skills" in table or rules.thresholds or rules.levels.any_trait):
        raise faulty("skills", "there must be at least one skill, or an `extends`")
    for name, skill in rules.skills.items():
        _check_skill(rules, name, skill)
    _check_prerequisites(rules)
    _check_abilities(rules)
    _check_creation(rules)
    _check_downtime(rules)
    return rules


def _check_skill(rules: Ruleset, name: str, skill: Skill) -> None:
    key = f"skills.{name}"
    _check_known(f"{key}.areas", skill.areas, rules.areas)
    _check_known(f"{key}.prerequisites", skill.prerequisites, rules.skills)
    _check_price(f"{key}.price", skill.price)
    _check_price(f"{key}.outside_price", skill.outside_price)
    for subskill, rule in skill.subskills.items():
        _check_known(f"{key}.subskills.{subskill}.half_of", rule.half_of, rules.abilities)
        if rule.flat and (rule.half_of or rule.against):
            raise faulty(f"{key}.subskills.{subskill}", "a flat chance has no half_of or against")
    if not (rules.price_rule(name) or skill.granted or rules.group_of(skill).granted):
        raise faulty(f"{key}.price", "the skill needs a price: its own, an area's or levels.price")
    if skill.outside_price and not (skill.areas or skill.group in rules.groups):
        raise faulty(f"{key}.outside_price", "a skill of no area is never outside the PSA")
    if skill.taught_to and not any(method.taught for method in rules.training.methods.values()):
        raise faulty(f"{key}.taught_to", "none of the training.methods is taught")
    top = rules.top_level(name)
    prices = (rules.price_rule(name), *(rules.areas[area].price for area in skill.areas))
    for price in filter(None, (*(prices[:1] if skill.price else prices), skill.outside_price)):
        if price.table and not price.band and (top is None or top > len(price.table)):
            limit = f"the top level is {top}" if top else "there is no top level (levels.top)"
            raise faulty(key, f"its price table ends at level {len(price.table)}, but {limit}")


def _check_prerequisites(rules: Ruleset) -> None:
    try:
        TopologicalSorter({name: s.prerequisites for name, s in rules.skills.items()}).prepare()
    except CycleError as error:
        first, *others = error.args[1][:-1]
        through = f", through {listed(others)}" if others else ""
        raise faulty(f"skills.{first}.prerequisites", f"the skill needs itself{through}") from error


def _check_abilities(rules: Ruleset) -> None:
    skills = set(map(names.key, rules.skills))
    for name, ability in rules.abilities.items():
        if names.key(name) in skills:
            raise faulty(f"abilities.{name}", "a skill has the same name")
        if ability.start and ability.top and ability.start > ability.top:
            raise faulty(f"abilities.{name}.start", f"it is above the top of {ability.top}")


def _check_creation(rules: Ruleset) -> None:
    creation, top = rules.creation, rules.levels.top
    if creation.from_psa and not rules.areas:
        raise faulty("creation.from_psa", "the rules have no areas")
    if creation.skills is not None and creation.from_psa > creation.skills:
        raise faulty("creation.from_psa", "it is more than creation.skills")
    if (creation.skills or 0) > len(rules.skills):
        raise faulty("creation.skills", f"the rules have only {len(rules.skills)}")
    if top and creation.level > top:
        raise faulty("creation.level", f"it is above the top level of {top}")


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
            raise faulty(key, str(error)) from error
    if rules.training.required and not rules.training.methods:
        raise faulty("training.required", "there are no training.methods")
    for kind in repair.other_kinds:
        check_name("repair.other_kinds", kind)
    if repair.rolls:
        if missing := [each for each in get_args(Severity) if each not in repair.times]:
            raise faulty("repair.times", f"it needs a time for {listed(missing)}")
        _check_known("repair.others_as", [repair.others_as], repair.kinds)
        for kind, trade in repair.kinds.items():
            _check_known(f"repair.kinds.{kind}.skill", [trade.skill], rules.skills)
            subskills = rules.skills[trade.skill].subskills
            _check_known(f"repair.kinds.{kind}.subskill", [trade.subskill], subskills)
            if subskills[trade.subskill].half_of:
                raise faulty(f"repair.kinds.{kind}.subskill", "it cannot rest on an ability score")


def _check_price(key: str, price: PriceRule | None) -> None:
    if price is None:
        return
    if (price.table and price.rate is not None) or not (
        price.table or price.rate is not None or price.plus is not None
    ):
        raise faulty(key, "give either a table or a rate")
    if price.rate is not None:
        _check_figure(f"{key}.rate", price.rate)
        if price.times == "current" and price.first is None:
            raise faulty(f"{key}.first", "a rate on the current level needs a price for level 1")


def _check_figure(key: str, figure: Decimal) -> None:
    in_range = figure.is_finite() and 0 < figure <= 100_000 and len(str(figure)) <= 20
    if not in_range or figure != figure.quantize(Decimal("1e-6"), context=Context(prec=20)):
        raise faulty(key, "it must be above 0 and at most 100,000, with at most 6 decimal places")


def _check_known(key: str, used: Collection[str], known: Collection[str]) -> None:
    for name in used:
        if name not in known:
            near = names.nearest(name[:200], known)
            hint = f"; try {listed(near, 'or')}" if near else ""
            raise faulty(key, f'the rules have no "{name[:200]}"{hint}')
