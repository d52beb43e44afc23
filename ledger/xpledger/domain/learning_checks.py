"""The rules on gaining a level: its top, its order, and what it needs."""

from xpledger import names
from xpledger.domain.character import Character, Course
from xpledger.domain.faults import Fault, fault, not_in_rules
from xpledger.domain.learning import Learning
from xpledger.domain.ratings import Facts, NoPrice, level_of, top_of
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import World
from xpledger.rules.calendar import Days
from xpledger.rules.formulas import FormulaError, filled_in, formula
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, suggest
from xpledger.text import listed


def known_skill(
    entry: Learning, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    return None if rules.trait(entry.skill) else not_in_rules(rules.skill_word, entry.skill)


def top_level(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    return beyond_top(character, rules, entry.skill, entry.level)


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
    if trait.members and (uneven := _uneven_members(entry, character, rules)):
        return uneven
    if trait.requirements and (unmet := _unmet_requirement(entry, character, rules)):
        return unmet
    return (
        lacking(entry.skill, character, rules) if trait.prerequisites and entry.first == 1 else None
    )


def _uneven_members(entry: Learning, character: Character, rules: Ruleset) -> Fault | None:
    trait = rules.for_trait(entry.skill)
    levels = {rules.called(each): level_of(character, rules, each) for each in trait.members}
    if len(set(levels.values())) == 1:
        return None
    held = listed([f"{member} {level}" for member, level in levels.items()])
    problem = f"{trait.called} cannot be raised while its members differ: {held}."
    return fault("prerequisite", problem, "members", *levels.values())


def _unmet_requirement(entry: Learning, character: Character, rules: Ruleset) -> Fault | None:
    trait = rules.for_trait(entry.skill)
    for level in range(entry.level if entry.rank else entry.first, entry.level + 1):
        current, new = trait.step(level, entry.rank)
        facts = Facts(character, rules, entry.skill, current=current, new=new)
        for name, requirement in trait.requirements.items():
            try:
                if formula(requirement.formula)(facts):
                    continue
                problem = f"needs {filled_in(requirement.words, facts)}."
            except FormulaError as error:
                problem = f"cannot be checked against requirements.{name}, because {error}."
            except NoPrice as error:
                problem = f"cannot be checked. {error.message}"
            what = trait.level_name(level, entry.rank)
            return fault("prerequisite", f"{what} {problem}", name, new)
    return None


def equipped(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    needed, who = rules.for_trait(entry.skill).equipment, character.name
    if not needed or character.owns_item_for(entry.skill):
        return None
    remedy = suggest("To give them one", "item_add", owner=who, item=Blank.NAME, for_=entry.skill)
    problem = f"{rules.called(entry.skill)} needs {needed}, and {who} has none."
    return fault("equipment", problem, entry.skill, suggest=[remedy])


def above_top(name: str, level: int, top: int | None, why: str = "") -> Fault | None:
    if top is None or level <= top:
        return None
    return fault("level-cap", f"{name} stops at {top}, and this makes it {level}.{why}", level, top)


def beyond_top(character: Character, rules: Ruleset, skill: str, level: int) -> Fault | None:
    trait = rules.for_trait(skill)
    if trait.top is None or level <= trait.top:
        return None
    top, read = top_of(character, rules, skill)
    why = f" The top depends on {listed(read)}." if read else ""
    return above_top(trait.called, level, top, why)


def lacking(skill: str, character: Character, rules: Ruleset) -> Fault | None:
    wanted = rules.for_trait(skill).prerequisites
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
GAINING = (known_skill, top_level, next_level, prerequisites, may_be_spent)
