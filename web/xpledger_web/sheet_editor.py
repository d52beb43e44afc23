"""A game's traits, laid out as on its sheet: to make a character, correct one, or raise some."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from xpledger import Ruleset

#: A trait whose top is higher than this has a stepper in the place of dots. So has any with
#: several levels in a game that has no common top, where a row of dots would be the odd one out.
_MOST_DOTS = 10
#: "rank" is a tick for one more rank, and "fixed" cannot be changed.
Control = Literal["dots", "stepper", "rank", "fixed"]


class Rating(NamedTuple):
    name: str
    #: A longer name for it, if it has one.
    title: str
    control: Control
    #: What is on record. It is None where everyone has a rating, and this one is not known.
    held: int | None
    typed: str
    least: int
    top: int | None
    #: The game's word for its levels.
    word: str


@dataclass
class Section:
    title: str
    ratings: list[Rating] = field(default_factory=list)
    #: The sorts of which one can be added, each with a new one's rating. "" is for any name.
    sorts: dict[str, Rating] = field(default_factory=dict)
    #: Whether a new one has no usual level, so that it must be given.
    needs_level: bool = False


def sections_of(
    rules: Ruleset, held: Mapping[str, int], typed: Mapping[str, str], *, is_buying: bool
) -> list[Section]:
    """In the rules' own order. Nothing is offered for buying that has no price."""
    sections = {name: Section(name) for name in rules.groups}

    def section_for(name: str) -> Section:
        rule = rules.trait(name)
        title = (rule.group or ", ".join(rule.areas)) if rule else ""
        return sections.setdefault(title, Section(title))

    def rating(name: str, level: int | None) -> Rating:
        return _rating(rules, name, level, typed.get(name, ""), is_buying)

    listed = [rules.called(name) for name, rule in rules.skills.items() if not rule.open]
    for name in dict.fromkeys([*listed, *held, *typed]):
        if not is_buying or typed.get(name) or _has_a_price(rules, name):
            unknown = None if rules.for_trait(name).everyone else 0
            section_for(name).ratings.append(rating(name, held.get(name, unknown)))
    sorts = [rules.called(name) for name, rule in rules.skills.items() if rule.open]
    for sort in sorts + [""] * rules.levels.any_trait:
        if not is_buying or _has_a_price(rules, sort):
            section_for(sort).sorts[sort] = rating(sort, 0)
            section_for(sort).needs_level |= rules.for_trait(sort).once
    return [each for each in sections.values() if each.ratings or each.sorts]


def favourites_of(rules: Ruleset) -> dict[str, str]:
    """Each trait or sort that costs less when it is favoured, with its group."""
    return {
        rules.called(name): rule.group or ", ".join(rule.areas)
        for name, rule in rules.skills.items()
        if rules.for_trait(name).can_be_outside
    }


def _has_a_price(rules: Ruleset, name: str) -> bool:
    rule = rules.trait(name)
    return bool(rule and not rule.buy_off and rules.price_rule(name))


def _rating(rules: Ruleset, name: str, held: int | None, typed: str, is_buying: bool) -> Rating:
    trait = rules.for_trait(name)
    top = trait.top and max(trait.top, (held or 0) + bool(trait.raised_top and is_buying))
    most_dots = _MOST_DOTS if rules.levels.top else 1
    control: Control = "stepper"
    if is_buying and held and trait.once:
        control = "rank" if trait.ranked else "fixed"
    elif is_buying and held is None and not typed:
        control = "fixed"
    elif top and top <= most_dots and typed in ("", *map(str, range(top + 1))):
        control = "dots"
    least = (held or 0) if is_buying else 0
    title = rule.title if (rule := rules.trait(name)) else ""
    return Rating(name, title, control, held, typed, least, top, trait.level_word)
