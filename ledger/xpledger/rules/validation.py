"""Refusing a ruleset whose parts do not fit together, with the key and the reason."""

from collections.abc import Collection, Iterable
from decimal import Context, Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, get_args

from msgspec.structs import asdict

from xpledger import names
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Group, PriceRule, Severity, Skill
from xpledger.rules.references import check_formula, check_references
from xpledger.rules.shape import check_name, faulty, shaped
from xpledger.text import listed

#: A file with none of these describes no game, and has most likely lost its `extends`.
_GAME = {"skills", "thresholds", "words", "currencies"}


def validated(table: dict[str, Any]) -> Ruleset:
    rules = shaped(table)
    check_name("name", rules.name)
    _check_currencies(rules)
    _check_figure("levels.outside_multiplier", rules.levels.outside_multiplier)
    _check_price(rules, "levels.price", rules.levels.price)
    for name, area in rules.areas.items():
        _check_price(rules, f"areas.{name}.price", area.price)
    for name, group in rules.groups.items():
        _check_group(rules, name, group)
    if rules.levels.any_trait:
        _check_reach("levels.price", [rules.levels.price], rules.levels.top)
    elif _GAME.isdisjoint(table):
        raise faulty("skills", "there must be at least one skill, or an `extends`")
    _check_trait_names(rules)
    for name, skill in rules.skills.items():
        _check_skill(rules, name, skill)
        _check_skill_prices(rules, name, skill)
    _check_prerequisites(rules)
    check_references(rules)
    _check_abilities(rules)
    _check_creation(rules)
    _check_downtime(rules)
    return rules


def _check_currencies(rules: Ruleset) -> None:
    for name, word in asdict(rules.words).items():
        if word:
            check_name(f"words.{name}", word)
    owners = {XP: XP, CREDITS: CREDITS}
    for key, currency in rules.all_currencies.items():
        for label in (currency.title, currency.unit):
            if (owner := owners.setdefault(names.key(label), key)) != key:
                raise faulty(
                    f"words.{key}" if key in (XP, CREDITS) else f"currencies.{key}",
                    f'"{currency.unit}" is already a name of currencies.{owner}',
                )
    for lower, higher in pairwise(rules.thresholds):
        if higher <= lower:
            raise faulty("thresholds", f"each must be above the last, and {higher:,} is not")
    for key, rule in rules.currencies.items():
        for sign in rule.coins:
            if not (sign == "/" or sign.isalpha()):
                raise faulty(f"currencies.{key}.coins.{sign}", "a coin's sign is letters, or /")
    for case, fee in rules.area_fees.items():
        _check_amount(f"area_fees.{case}", fee, rules.currency(XP))
    for cap in rules.awards.__struct_fields__:
        _check_amount(f"awards.{cap}", getattr(rules.awards, cap), rules.currency(XP))


def _check_group(rules: Ruleset, name: str, group: Group) -> None:
    key = f"groups.{name}"
    _check_price(rules, f"{key}.price", group.price)
    _check_price(rules, f"{key}.outside_price", group.outside_price)
    if group.outside_multiplier is not None:
        _check_figure(f"{key}.outside_multiplier", group.outside_multiplier)
        if group.outside_price:
            raise faulty(key, "give either an outside_price or an outside_multiplier")
    if group.granted and group.price:
        raise faulty(key, "what is granted has no price")
    # A misspelt group would change nothing, in silence.
    used = {skill.group for skill in rules.skills.values()} & rules.groups.keys()
    if name not in used and (near := names.nearest(name, sorted(used), cutoff=0.8)):
        raise faulty(key, f"no {rules.skill_word} is in it; try {listed(near, 'or')}")


def _check_trait_names(rules: Ruleset) -> None:
    """A new name or a title must find one thing only."""
    owners = {
        **{names.key(name): f"areas.{name}" for name in rules.areas},
        **{names.key(label): f"abilities.{name}" for label, name in rules.ability_names()},
        **{names.key(name): f"skills.{name}" for name in rules.skills},
    }
    for name, skill in rules.skills.items():
        key = f"skills.{name}"
        if skill.open and "(" in name + skill.called:
            raise faulty(key, "an open one is named without brackets")
        for field, label in (("called", skill.called), ("title", skill.title)):
            if label:
                check_name(f"{key}.{field}", label)
                if (owner := owners.setdefault(names.key(label), key)) != key:
                    raise faulty(f"{key}.{field}", f'"{label}" is already a name of {owner}')
                kind = rules.lookup.whole(label.partition(" (")[0])
                if kind and kind != name and rules.skills[kind].open:
                    raise faulty(f"{key}.{field}", f'"{label}" would be one of skills.{kind}')


def _check_skill(rules: Ruleset, name: str, skill: Skill) -> None:
    key = f"skills.{name}"
    _check_known(f"{key}.areas", skill.areas, rules.areas)
    # Where the rules have no groups, a group is only a label.
    if skill.group and rules.groups:
        _check_known(f"{key}.group", [skill.group], rules.groups)
    unknown = [each for each in skill.prerequisites if not rules.trait(each)]
    _check_known(f"{key}.prerequisites", unknown, rules.skills)
    for needed in skill.prerequisites:
        if needed in rules.skills and rules.skills[needed].open:
            raise faulty(f"{key}.prerequisites", f"say which {needed} in brackets")
    if rules.for_trait(name).ranked and not rules.for_trait(name).once:
        raise faulty(f"{key}.ranked", "only a trait that is bought `once` has further ranks")
    if skill.open and skill.subskills:
        raise faulty(f"{key}.subskills", "an open one cannot have them")
    for subskill, rule in skill.subskills.items():
        _check_known(f"{key}.subskills.{subskill}.half_of", rule.half_of, rules.abilities)
        if rule.flat and (rule.half_of or rule.against):
            raise faulty(f"{key}.subskills.{subskill}", "a flat chance has no half_of or against")
    if skill.taught_to and not any(method.taught for method in rules.training.methods.values()):
        raise faulty(f"{key}.taught_to", "none of the training.methods is taught")


def _check_skill_prices(rules: Ruleset, name: str, skill: Skill) -> None:
    key, price, group = f"skills.{name}", rules.price_rule(name), rules.group_of(skill)
    _check_price(rules, f"{key}.price", skill.price)
    _check_price(rules, f"{key}.outside_price", skill.outside_price)
    for case, other in skill.other_prices.items():
        _check_price(rules, f"{key}.other_prices.{case}", other)
    if skill.buy_off and not price:
        raise faulty(f"{key}.buy_off", "it needs a price to be bought off at")
    if rules.is_granted(skill):
        if skill.price:
            raise faulty(key, "what is granted has no price")
        return
    if not (price or rules.levels.any_trait):
        source = "a group's" if rules.groups else "an area's"
        problem = f"the {rules.skill_word} needs a price: its own, {source} or levels.price"
        raise faulty(f"{key}.price", problem)
    if skill.outside_price and not (skill.areas or skill.group in rules.groups or rules.words.psa):
        problem = f"a {rules.skill_word} of no area or group is never outside the {rules.psa_word}"
        raise faulty(f"{key}.outside_price", problem)
    inside = (rules.price_rule(name, [area]) for area in skill.areas)
    outside = skill.outside_price or group.outside_price
    _check_reach(key, [price, *inside, outside], rules.top_level(name))


def _check_reach(key: str, prices: Iterable[PriceRule | None], top: int | None) -> None:
    for price in filter(None, prices):
        if price.table and not price.band and (top is None or top > len(price.table)):
            limit = f"the top level is {top}" if top else "there is no top level (levels.top)"
            raise faulty(key, f"its price table ends at level {len(price.table)}, but {limit}")


def _check_prerequisites(rules: Ruleset) -> None:
    needs = {
        name: [rules.lookup.whole(each) or each for each in skill.prerequisites]
        for name, skill in rules.skills.items()
    }
    try:
        TopologicalSorter(needs).prepare()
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
    endless = rules.levels.any_trait or any(skill.open for skill in rules.skills.values())
    if (creation.skills or 0) > len(rules.skills) and not endless:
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
    for name, method in rules.training.methods.items():
        _check_amount(f"training.methods.{name}.fee", method.fee, rules.currency(CREDITS))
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


def _check_price(rules: Ruleset, key: str, price: PriceRule | None) -> None:
    if price is None:
        return
    if price.band and not price.table:
        raise faulty(f"{key}.band", "it needs a table, whose prices each cover a band")
    if price.table and price.rate is not None:
        raise faulty(key, "give either a table or a rate")
    if price.formula:
        if price.table or (price.rate, price.plus, price.first) != (None, None, None):
            raise faulty(key, "a formula takes the place of a table, a rate, first and plus")
        check_formula(rules, key, price.formula, price.words)
    elif not price.table and price.rate is None and price.plus is None:
        raise faulty(key, "give either a table or a rate, or plus for a flat price")
    if price.rate is not None:
        _check_figure(f"{key}.rate", price.rate)
        starts_free = price.first is None and price.plus is None and price.from_level == 1
        if price.times == "current" and starts_free:
            raise faulty(f"{key}.first", "a rate on the current level needs a price for level 1")
    known = rules.all_currencies.values()
    labels = {names.key(label) for each in known for label in (each.key, each.unit, each.title)}
    if names.key(price.currency) not in labels:
        _check_known(f"{key}.currency", [price.currency], [each.unit for each in known])
    currency = rules.currency_named(price.currency)
    _check_amount(f"{key}.first", price.first, currency)
    _check_amount(f"{key}.plus", price.plus, currency)
    for amount in price.table:
        _check_amount(f"{key}.table", amount, currency)


def _check_amount(key: str, amount: Amount | None, currency: Currency) -> None:
    try:
        if amount is not None:
            currency.amount(amount, f"an amount of {currency.unit}", least=0)
    except InputError as error:
        raise faulty(key, error.message) from error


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
