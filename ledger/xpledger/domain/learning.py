"""What buying a level and training for it share: their prices, and the rules on gaining levels."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, cast

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character, Course
from xpledger.domain.entry import E
from xpledger.domain.faults import Fault, fault, not_in_rules
from xpledger.domain.pricing import other_prices, price_of_level, price_of_levels, price_of_rank
from xpledger.domain.ratings import NoPrice, PurchaseFigures, Ratings, level_of, sure_level, top_of
from xpledger.domain.world import World
from xpledger.errors import InputError
from xpledger.rules.calendar import Days
from xpledger.rules.currencies import Amount
from xpledger.rules.formulas import FormulaError, filled_in, formula
from xpledger.rules.lookup import bracketed
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import Skill
from xpledger.suggestions import Blank, retry, suggest
from xpledger.text import listed


class Priced(Protocol):
    """An entry that pays `xp` of a currency, at a price which the rules may give."""

    @property
    def xp(self) -> Amount: ...

    @property
    def currency(self) -> str: ...

    @property
    def named(self) -> tuple[str, ...]: ...

    def price(self, character: Character, rules: Ruleset) -> Price | None:
        """None where the rules have none. It raises `NoPrice` where theirs is not known."""


class Learning(Priced, Protocol):
    """One that pays for the levels of a skill from `first` up to `level`.

    With a `rank`, the skill is bought whole at `level`, or bought again for a further rank.
    """

    @property
    def skill(self) -> str: ...

    @property
    def start(self) -> int: ...

    @property
    def first(self) -> int: ...

    @property
    def level(self) -> int: ...

    @property
    def rank(self) -> int: ...


class Aim(NamedTuple):
    start: int
    level: int
    rank: int = 0


def aim_of(character: Character, rules: Ruleset, skill: str, to: int | None) -> Aim:
    """What it means to learn a trait, up to a level if one is given."""
    trait, held = rules.for_trait(skill), sure_level(character, rules, skill)
    word = trait.level_word or "level"
    if trait.once and not held and to is None:
        problem = f"{trait.called} is bought once, at a {word} that has to be given."
        raise NoPrice("needs-level", problem, retry("To give it", to=Blank.NUMBER)).at("to")
    level = limits.whole(held + 1 if to is None else to, "A level", limits.LEVEL)
    if trait.once and not held:
        return Aim(0, level, 1)
    has = f"{character.name} already has {trait.held(held)}"
    if trait.ranked:
        rank = character.ranks_in(skill) + 1
        if to not in (None, held, following := trait.level_of_rank(held, rank)):
            problem = f"{has}, so its next rank is at {word} {following}, not {to}."
            raise InputError("usage", problem, retry("For that rank", to=None)).at("to")
        return Aim(0, held, rank)
    if trait.once or level <= held:
        raise InputError("nothing-to-do", f"{has}{', which is bought once' * trait.once}.")
    return Aim(held, level)


def aim_again(entry: Learning, character: Character, rules: Ruleset) -> Aim:
    """As many levels as an entry was for, or one more rank, from where the character now is."""
    if entry.rank and rules.for_trait(entry.skill).once:
        is_further = entry.rank > 1 and character.level(entry.skill)
        return aim_of(character, rules, entry.skill, None if is_further else entry.level)
    held = sure_level(character, rules, entry.skill)
    return Aim(held, held + entry.level - entry.first + 1)


def levels_in_words(entry: Learning, rules: Ruleset) -> str:
    trait = rules.for_trait(entry.skill)
    if entry.rank or entry.level - entry.start < 2:
        return trait.level_name(entry.level, entry.rank)
    return trait.levels_name(entry.start, entry.level)


def gain_price(entry: Learning, character: Character, rules: Ruleset) -> Price | None:
    """A flaw's price is for losing it."""
    skill, level, trait = entry.skill, entry.level, rules.trait(entry.skill)
    if not trait or trait.buy_off:
        return None
    if entry.rank:
        return price_of_rank(character, rules, skill, level, entry.rank)
    if entry.first == level:
        return price_of_level(character, rules, skill, level)
    return price_of_levels(character, rules, skill, entry.start, level)


def price_due(entry: Priced, character: Character, rules: Ruleset) -> Price | None:
    """None also where the price is not known."""
    try:
        return entry.price(character, rules)
    except NoPrice:
        return None


def other_prices_for(entry: Priced, character: Character, rules: Ruleset) -> dict[str, Price]:
    """Those that the rules allow in place of the usual one, by their cases."""
    if not hasattr(entry, "rank") or not (
        (gain := cast(Learning, entry)).rank or gain.first == gain.level
    ):
        return {}
    return other_prices(character, rules, gain.skill, gain.level, gain.rank)


def priced(entry: E, character: Character, rules: Ruleset, paid: Amount | None = None) -> E:
    """At the price due, unless the referee has named another, now or before."""
    asked = cast(Priced, entry)
    if paid is None and "xp" not in entry.named:
        if not (due := asked.price(character, rules)):
            raise no_price(rules, getattr(entry, "skill", ""), character.name)
        return replace(entry, xp=due.xp, currency=due.currency, working=due.working)
    price = price_due(asked, character, rules)
    currency = rules.currency(price.currency if price else asked.currency)
    amount = currency.amount(asked.xp if paid is None else paid, "The price paid", least=0)
    if paid is not None:
        entry = entry.with_figure("xp", amount, unless=price and price.xp)
    if price and price.xp != amount:
        others = other_prices_for(asked, character, rules).values()
        price = next((each for each in others if each.xp == amount), price)
    return replace(entry, currency=currency.key, working=price.working if price else "")


def no_price(rules: Ruleset, skill: str, who: str) -> NoPrice:
    trait, called, rule = rule_for(rules, skill), rules.called(skill), rules.price_rule(skill)
    problem = f"These rules have no price for {called}."
    advice = [retry("To name the price", paid=Blank.NUMBER)]
    if trait.buy_off:
        problem = f"{called} is not bought but granted. Its price is for lowering it."
    elif rules.is_granted(trait):
        problem += " It is granted, or the referee names a price."
    elif rule:
        problem = f"These rules have no price for {called} below level {rule.from_level}."
        advice += [
            suggest("To grant it", "grant", name=who, skill_or_ability=called, to=Blank.NUMBER)
        ]
    return NoPrice("no-price", problem, *advice)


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
    top = rules.for_trait(entry.skill).top
    return (
        beyond_top(character, rules, entry.skill, entry.level)
        if top and entry.level > top
        else None
    )


def next_level(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    if entry.rank:
        return _next_rank(entry, character, rules)
    level, first = level_of(character, rules, entry.skill), entry.first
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


def _next_rank(entry: Learning, character: Character, rules: Ruleset) -> Fault | None:
    trait, level = rules.for_trait(entry.skill), character.level(entry.skill)
    ranks = character.ranks_in(entry.skill)
    if entry.rank == ranks + 1 and level in (0, entry.level):
        return None
    has = trait.held(level, ranks) if level else f"no {trait.called}"
    asked = f"rank {entry.rank} of {trait.held(entry.level)}"
    problem = f"{character.name} has {has}, so this cannot be {asked}."
    return fault("level-skipped", problem, "rank", level, ranks, entry.level, entry.rank)


def prerequisites(
    entry: Learning, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    trait = rules.for_trait(entry.skill)
    if not trait.has_requirements:
        return None
    if trait.members and (uneven := _uneven_members(entry, character, rules)):
        return uneven
    if trait.requirements and (unmet := _unmet_requirement(entry, character, rules)):
        return unmet
    return lacking(entry.skill, character, rules) if entry.first == 1 else None


def _uneven_members(entry: Learning, character: Character, rules: Ruleset) -> Fault | None:
    trait = rules.for_trait(entry.skill)
    levels = {rules.called(each): level_of(character, rules, each) for each in trait.members}
    if len(set(levels.values())) == 1:
        return None
    held = listed([f"{member} {level}" for member, level in levels.items()])
    problem = f"{trait.called} cannot be raised while its members differ: {held}."
    return fault("prerequisite", problem, "members", *levels.values())


def _unmet_requirement(entry: Learning, character: Character, rules: Ruleset) -> Fault | None:
    trait, ratings = rules.for_trait(entry.skill), Ratings(character, rules)
    steps = [(level - 1, level) for level in range(entry.first, entry.level + 1)]
    for current, new in (
        [(0, trait.level_of_rank(entry.level, entry.rank))] if entry.rank else steps
    ):
        figures = PurchaseFigures(character, rules, entry.skill, current, new)
        for name, requirement in trait.requirements.items():
            try:
                if formula(requirement.formula)(figures, ratings):
                    continue
                problem = f"needs {filled_in(requirement.words, figures, ratings)}."
            except FormulaError as error:
                problem = f"cannot be checked against requirements.{name}, because {error}."
            except NoPrice as error:
                problem = f"cannot be checked. {error.message}"
            what = trait.level_name(entry.level if entry.rank else new, entry.rank)
            return fault("prerequisite", f"{what} {problem}", name, new)
    return None


def equipped(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    needed, who = rules.for_trait(entry.skill).equipment, character.name
    if not needed or character.owns_item_for(entry.skill):
        return None
    remedy = suggest("To give them one", "item_add", owner=who, item=Blank.NAME, for_=entry.skill)
    problem = f"{rules.called(entry.skill)} needs {needed}, and {who} has none."
    return fault("equipment", problem, entry.skill, suggest=[remedy])


def right_price(entry: Priced, character: Character, rules: Ruleset, world: World) -> Fault | None:
    try:
        due = entry.price(character, rules)
    except NoPrice as error:
        problem = f"The price cannot be worked out. {error.message}"
        return None if "xp" in entry.named else fault("mispriced", problem, entry.xp, None)
    if due is None or (entry.xp == due.xp and entry.currency == due.currency):
        return None
    others = other_prices_for(entry, character, rules).values()
    if any((each.xp, each.currency) == (entry.xp, entry.currency) for each in others):
        return None
    paid = rules.currency(entry.currency).written(entry.xp)
    unit = "" if entry.currency == due.currency else f" {rules.currency(due.currency).unit}"
    problem = f"{character.name} pays {paid}, but the price is {due.xp:,}{unit}. {due.working}."
    return fault("mispriced", problem, entry.xp, due.xp)


def above_top(name: str, level: int, top: int | None, why: str = "") -> Fault | None:
    if top is None or level <= top:
        return None
    return fault("level-cap", f"{name} stops at {top}, and this makes it {level}.{why}", level, top)


def beyond_top(character: Character, rules: Ruleset, skill: str, level: int) -> Fault | None:
    trait = rules.for_trait(skill)
    if trait.top is None or level <= trait.top:
        return None
    top, read = top_of(character, rules, skill)
    return above_top(
        trait.called, level, top, f" The top depends on {listed(read)}." if read else ""
    )


def lacking(skill: str, character: Character, rules: Ruleset) -> Fault | None:
    wanted = rule_for(rules, skill).prerequisites
    if not wanted:
        return None
    held = {needed: level_of(character, rules, needed) for needed in wanted}
    short = [
        f"{rules.called(needed)} {level} ({character.name} has {held[needed]})"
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
