"""A ruleset's traits, as a referee would look them up."""

from collections.abc import Iterator

from msgspec import Struct

from xpledger import limits
from xpledger.rules.currencies import XP
from xpledger.rules.formulas import readings_of
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Skill
from xpledger.rules.prices import Tariff, price_by, tariff_of
from xpledger.text import counted, listed

_LEVELS_SHOWN = 6


class ListedTrait(Struct, frozen=True):
    trait: str
    #: Its group, or else its areas.
    area: str
    prices: str
    #: What else there is to know about it.
    terms: list[str]


def price_list(rules: Ruleset) -> list[ListedTrait]:
    return [
        ListedTrait(
            rules.called(name) + (" (...)" if skill.open else ""),
            skill.group if skill.group in rules.groups else ", ".join(skill.areas) or skill.group,
            _prices(rules, name, (name,)),
            list(_terms(rules, name, skill)),
        )
        for name, skill in rules.skills.items()
    ]


def _prices(rules: Ruleset, name: str, favoured: tuple[str, ...]) -> str:
    tariff = tariff_of(rules, name, None, favoured)
    if tariff is None:
        return "granted" if rules.is_granted(rules.skills[name]) else "as typed"
    return _by_level(rules, name, tariff)


def _by_level(rules: Ruleset, name: str, tariff: Tariff) -> str:
    trait = rules.for_trait(name)
    rule, top, word = tariff.rule, trait.top, trait.level_word or "level"
    if rule.formula:
        return "depends on " + listed(_read_by(rule.formula) or [f"the {word}"])
    band, currency = rule.band or 1, rules.currency_named(rule.currency)
    unit = "" if currency.key == XP else f" {currency.unit}"
    levels = range(1, min(top or limits.LEVEL, _LEVELS_SHOWN * band) + 1, band)
    prices = (price_by(rules, tariff, name, level, rank=int(trait.once)) for level in levels)
    figures = [f"{price.xp:,}" if price else "none" for price in prices]
    if top != 1 and not (rule.table or rule.rate or rule.first is not None or rule.from_level > 1):
        return figures[0] + unit + (f" x its {word}" if trait.once else " a level")
    text = ", ".join(figures)
    text += "" if top and top <= _LEVELS_SHOWN * band else ", ..."
    return text + unit + (f" (each for {counted(band, word)})" if band > 1 else "")


def _read_by(text: str) -> list[str]:
    readings = readings_of(text)
    words = (name if how == "level" else f"the count of {name}" for how, name in readings)
    return list(dict.fromkeys(words))


def _terms(rules: Ruleset, name: str, skill: Skill) -> Iterator[str]:
    group, trait = rules.group_of(skill), rules.for_trait(name)
    needs = [
        *(f"{rules.called(s)} {level}" for s, level in skill.prerequisites.items()),
        skill.equipment,
    ]
    if any(needs):
        yield f"needs {listed([*filter(None, needs)])}"
    if trait.once:
        further = f", and again for each further rank, one {trait.level_word or 'level'} higher"
        yield "bought once" + further * trait.ranked
    if trait.everyone:
        yield "everyone has a rating"
    if trait.members:
        yield f"counts for {listed([*map(rules.called, trait.members)])}"
    for case, other in skill.other_prices.items():
        yield f"if {case}, {_by_level(rules, name, Tariff(other))}"
    if trait.adjustments:
        yield f"may be changed by: {', '.join(trait.adjustments)}"
    for title, requirement in trait.requirements.items():
        yield f"requirement: {listed(_read_by(requirement.formula) or [title])}"
    if skill.buy_off:
        yield "granted, and bought off at these prices"
    top = trait.top if rules.groups else skill.top
    if top and (skill.top or top > _LEVELS_SHOWN):
        yield f"up to level {top}"
    if trait.raised_top and rules.price_rule(name):
        yield f"the top depends on {listed(_read_by(trait.raised_top) or ['a formula'])}"
    if skill.taught_to:
        yield f"taught up to level {skill.taught_to}"
    if rules.price_rule(name) and (
        skill.outside_price or group.outside_price or group.outside_multiplier
    ):
        where = f"outside the {rules.psa_word}" if rules.areas or rules.words.psa else "unfavoured"
        yield f"{where} {_prices(rules, name, ())}"
    for area in trait.areas:
        if rules.price_rule(name, [area]) != rules.price_rule(name):
            yield f"for {area} {_prices(rules, name, (area,))}"
    if skill.assumed:
        yield f"assumed: {skill.assumed}"
