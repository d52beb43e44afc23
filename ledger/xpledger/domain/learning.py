"""What buying a level and training for it share: their prices, and the rules on gaining levels."""

from collections.abc import Iterator
from typing import Protocol

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character, Course
from xpledger.domain.entry import E
from xpledger.domain.faults import Fault, fault, not_in_rules
from xpledger.domain.world import World
from xpledger.errors import InputError
from xpledger.rules.calendar import Days
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Price, Ruleset, Skill
from xpledger.rules.prices import course_price, level_price
from xpledger.suggestions import Blank, retry, suggest
from xpledger.text import listed


class Priced(Protocol):
    """An entry that pays `xp` of a currency, at a price which the rules may give."""

    @property
    def xp(self) -> Amount: ...

    @property
    def currency(self) -> str: ...

    def price_due(self, character: Character, rules: Ruleset) -> Price | None: ...


class Learning(Priced, Protocol):
    """One that pays for the levels of a skill from `first` up to `level`."""

    @property
    def skill(self) -> str: ...

    @property
    def start(self) -> int: ...

    @property
    def first(self) -> int: ...

    @property
    def level(self) -> int: ...


def target_level(character: Character, skill: str, to: int | None) -> int:
    level = character.level(skill)
    target = limits.whole(level + 1 if to is None else to, "A level", limits.LEVEL)
    if target <= level:
        raise InputError("nothing-to-do", f"{character.name} already has {skill} {level}.")
    return target


def priced(entry: E, price: Price | None, paid: Amount | None, rules: Ruleset) -> E:
    """At the price due, unless the referee has named another, now or before."""
    currency = rules.currency(price.currency if price else XP)
    if paid is not None:
        paid = currency.amount(paid, "The price paid", least=0)
        entry = entry.naming("xp", paid, unless=price and price.xp)
    if "xp" in entry.named:
        return replace(entry, currency=currency.key, working=price.working if price else "")
    if price is None:
        trait = rules.called(getattr(entry, "skill", ""))
        problem = (
            f"These rules have no price for {trait}, so it is granted, or the referee names one."
        )
        raise InputError("no-price", problem, retry("To name the price", paid=Blank.NUMBER))
    return replace(entry, xp=price.xp, currency=currency.key, working=price.working)


def gain_price(entry: Learning, character: Character, rules: Ruleset) -> Price | None:
    """A flaw's price is for losing it."""
    trait = rules.trait(entry.skill)
    if not trait or trait.buy_off:
        return None
    if entry.first == entry.level:
        return level_price(rules, entry.skill, entry.level, character.psa, character.favoured)
    return course_price(
        rules, entry.skill, entry.start, entry.level, character.psa, character.favoured
    )


def rule_for(rules: Ruleset, skill: str) -> Skill:
    """For a trait that `known_skill` has passed."""
    trait = rules.trait(skill)
    assert trait, skill
    return trait


def near_miss(character: Character, skill: str, rules: Ruleset) -> Iterator[str]:
    """A slip in an open trait's name would make a second trait, in silence."""
    if skill in rules.skills or character.level(skill):
        return
    family = skill.partition("(")[0] if "(" in skill else ""
    own = {
        name.removeprefix(family).strip("()"): name
        for name in character.skills
        if name.startswith(family)
    }
    if close := names.nearest(skill.removeprefix(family).strip("()"), own, cutoff=0.75):
        other = rules.called(own[close[0]])
        yield f"{rules.called(skill)} is new, and {character.name} also has {other}."


def known_skill(
    entry: Learning, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    return None if rules.trait(entry.skill) else not_in_rules(rules.skill_word, entry.skill)


def top_level(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    return above_top(rules.called(entry.skill), entry.level, rules.top_level(entry.skill))


def next_level(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    level, first = character.level(entry.skill), entry.first
    if first != level + 1:
        problem = (
            f"{character.name} has {rules.called(entry.skill)} {level}, so the next is {level + 1}"
        )
        return fault("level-skipped", f"{problem}, not {first}.", level, first)
    if rules.levels.one_at_a_time and entry.level > entry.start + 1:
        span = f"{entry.skill} {entry.start} to {entry.level}"
        problem = f"{span} is more than one level at a time: take each by itself."
        return fault("level-skipped", problem, "at once", entry.start, entry.level)
    return None


def prerequisites(
    entry: Learning, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if entry.first > 1:
        return None
    return lacking(entry.skill, character.name, character.skills, rules)


def equipped(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    needed, who = rule_for(rules, entry.skill).equipment, character.name
    if not needed or character.owns_item_for(entry.skill):
        return None
    remedy = suggest("To give them one", "item_add", owner=who, item=Blank.NAME, for_=entry.skill)
    problem = f"{entry.skill} needs {needed}, and {who} has none."
    return fault("equipment", problem, entry.skill, suggest=[remedy])


def right_price(entry: Priced, character: Character, rules: Ruleset, world: World) -> Fault | None:
    due = entry.price_due(character, rules)
    if due is None or (entry.xp == due.xp and entry.currency == due.currency):
        return None
    paid = rules.currency(entry.currency).written(entry.xp)
    problem = f"{character.name} pays {paid}, but the price is {due.xp:,}. {due.working}."
    return fault("mispriced", problem, entry.xp, due.xp)


def above_top(name: str, level: int, top: int | None) -> Fault | None:
    if top is None or level <= top:
        return None
    return fault("level-cap", f"{name} stops at {top}, and this makes it {level}.", level, top)


def lacking(skill: str, who: str, levels: dict[str, int], rules: Ruleset) -> Fault | None:
    wanted = rule_for(rules, skill).prerequisites
    short = [
        f"{needed} {level} ({who} has {levels.get(needed, 0)})"
        for needed, level in wanted.items()
        if levels.get(needed, 0) < level
    ]
    if not short:
        return None
    figures = (min(levels.get(needed, 0) - level, 0) for needed, level in wanted.items())
    return fault("prerequisite", f"{skill} needs {listed(short)}.", *figures)


def under_way(character: Character, course: Course, days: Days) -> Fault:
    problem = f"{character.name} is already training for {course.skill} {course.level}"
    until = days.reading(course.ends)
    return fault("training", f"{problem}, until {until}.", "under way", course.start)


#: The checks that every gain of a level passes first.
GAINING = (known_skill, top_level, next_level, prerequisites)
