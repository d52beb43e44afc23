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
from xpledger.rules.lookup import bracketed
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import Skill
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


def target_level(character: Character, skill: str, to: int | None, rules: Ruleset) -> int:
    level = character.level(skill)
    target = limits.whole(level + 1 if to is None else to, "A level", limits.LEVEL)
    if target <= level:
        held = f"{rules.called(skill)} {level}"
        raise InputError("nothing-to-do", f"{character.name} already has {held}.")
    return target


def levels_in_words(entry: Learning, rules: Ruleset) -> str:
    since = f"{entry.start} to " if entry.level - entry.start > 1 else ""
    return f"{rules.called(entry.skill)} {since}{entry.level}"


def priced(entry: E, price: Price | None, paid: Amount | None, rules: Ruleset) -> E:
    """At the price due, unless the referee has named another, now or before."""
    currency = rules.currency(price.currency if price else getattr(entry, "currency", XP))
    if paid is None and "xp" in entry.named:
        currency.amount(getattr(entry, "xp", 0), "The price paid", least=0)
    elif paid is not None:
        paid = currency.amount(paid, "The price paid", least=0)
        entry = entry.with_figure("xp", paid, unless=price and price.xp)
    if "xp" in entry.named:
        return replace(entry, currency=currency.key, working=price.working if price else "")
    if price is None:
        raise no_price(rules, getattr(entry, "skill", ""))
    return replace(entry, xp=price.xp, currency=currency.key, working=price.working)


def no_price(rules: Ruleset, skill: str) -> InputError:
    trait, called = rule_for(rules, skill), rules.called(skill)
    problem = f"These rules have no price for {called}."
    if trait.buy_off:
        problem = f"{called} is not bought but granted. Its price is for lowering it."
    elif rules.is_granted(trait):
        problem += " It is granted, or the referee names a price."
    return InputError("no-price", problem, retry("To name the price", paid=Blank.NUMBER))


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
    kind, words = bracketed(skill)
    start = f"{kind} (" if words else ""
    own = {n.removeprefix(start).rstrip(")"): n for n in character.skills if n.startswith(start)}
    if close := names.nearest(words or skill, own, cutoff=0.75):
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
        span = f"{rules.called(entry.skill)} {entry.start} to {entry.level}"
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
    problem = f"{rules.called(entry.skill)} needs {needed}, and {who} has none."
    return fault("equipment", problem, entry.skill, suggest=[remedy])


def right_price(entry: Priced, character: Character, rules: Ruleset, world: World) -> Fault | None:
    due = entry.price_due(character, rules)
    if due is None or (entry.xp == due.xp and entry.currency == due.currency):
        return None
    paid = rules.currency(entry.currency).written(entry.xp)
    unit = "" if entry.currency == due.currency else f" {rules.currency(due.currency).unit}"
    problem = f"{character.name} pays {paid}, but the price is {due.xp:,}{unit}. {due.working}."
    return fault("mispriced", problem, entry.xp, due.xp)


def above_top(name: str, level: int, top: int | None) -> Fault | None:
    if top is None or level <= top:
        return None
    return fault("level-cap", f"{name} stops at {top}, and this makes it {level}.", level, top)


def lacking(skill: str, who: str, levels: dict[str, int], rules: Ruleset) -> Fault | None:
    wanted = rule_for(rules, skill).prerequisites
    if not wanted:
        return None
    by_key = {names.key(name): level for name, level in levels.items()}
    held = {needed: by_key.get(names.key(needed), 0) for needed in wanted}
    short = [
        f"{rules.called(needed)} {level} ({who} has {held[needed]})"
        for needed, level in wanted.items()
        if held[needed] < level
    ]
    if not short:
        return None
    figures = (min(held[needed] - level, 0) for needed, level in wanted.items())
    return fault("prerequisite", f"{rules.called(skill)} needs {listed(short)}.", *figures)


def course_in(character: Character, skill: str) -> Course | None:
    courses = character.courses.values()
    return next((each for each in courses if names.key(each.skill) == names.key(skill)), None)


def under_way(character: Character, course: Course, rules: Ruleset, days: Days) -> Fault:
    problem = (
        f"{character.name} is already training for {rules.called(course.skill)} {course.level}"
    )
    until = days.reading(course.ends)
    return fault("training", f"{problem}, until {until}.", "under way", course.start)


#: The checks that every gain of a level passes first.
GAINING = (known_skill, top_level, next_level, prerequisites)
