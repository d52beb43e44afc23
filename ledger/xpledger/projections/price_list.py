"""A ruleset's traits, as a referee would look them up."""

from collections.abc import Iterator

from msgspec import Struct

from xpledger import limits
from xpledger.rules.currencies import XP
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Skill
from xpledger.rules.prices import level_price
from xpledger.text import listed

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
    top, rule = rules.top_level(name), rules.price_rule(name, favoured)
    if rule is None:
        return "granted" if rules.is_granted(rules.skills[name]) else "as typed"
    band = rule.band or 1
    levels = range(1, min(top or limits.LEVEL, _LEVELS_SHOWN * band) + 1, band)
    prices = [price for n in levels if (price := level_price(rules, name, n, None, favoured))]
    unit = "" if prices[0].currency == XP else f" {rules.currency(prices[0].currency).unit}"
    if top != 1 and not (rule.table or rule.rate) and len({price.xp for price in prices}) == 1:
        return f"{prices[0].xp:,}{unit} a level"
    text = ", ".join(f"{price.xp:,}" for price in prices)
    text += "" if top and top <= _LEVELS_SHOWN * band else ", ..."
    return text + unit + (f" (each for {band} levels)" if band > 1 else "")


def _terms(rules: Ruleset, name: str, skill: Skill) -> Iterator[str]:
    group = rules.group_of(skill)
    needs = [
        *(f"{rules.called(s)} {level}" for s, level in skill.prerequisites.items()),
        skill.equipment,
    ]
    if any(needs):
        yield f"needs {listed([*filter(None, needs)])}"
    if skill.buy_off:
        yield "granted, and bought off at these prices"
    top = rules.top_level(name) if rules.groups else skill.top
    if top and (skill.top or top > _LEVELS_SHOWN):
        yield f"up to level {top}"
    if skill.taught_to:
        yield f"taught up to level {skill.taught_to}"
    if rules.price_rule(name) and (
        skill.outside_price or group.outside_price or group.outside_multiplier
    ):
        where = f"outside the {rules.psa_word}" if rules.areas or rules.words.psa else "unfavoured"
        yield f"{where} {_prices(rules, name, ())}"
    for area in skill.areas:
        if rules.price_rule(name, [area]) != rules.price_rule(name):
            yield f"for {area} {_prices(rules, name, (area,))}"
    if skill.assumed:
        yield f"assumed: {skill.assumed}"
