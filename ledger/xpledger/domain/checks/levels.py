"""The rules on gaining skill levels and ability points."""

from xpledger.domain.character import Character
from xpledger.domain.checks.world import World
from xpledger.domain.events.character import (
    AbilityGranted,
    AbilityRaised,
    CharacterCreated,
    SkillGranted,
    SkillPurchased,
)
from xpledger.domain.events.training import TrainingStarted
from xpledger.domain.faults import Fault
from xpledger.errors import quoted
from xpledger.rules.model import Ruleset
from xpledger.text import counted, listed

Learning = SkillPurchased | TrainingStarted


def first_level(entry: Learning) -> int:
    """The lowest level that the entry pays for."""
    return entry.level if isinstance(entry, SkillPurchased) else entry.start + 1


def starting_skills(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if entry.opening:
        return None
    wanted, skills = rules.creation, entry.skills
    in_psa = sum(entry.psa in rules.skills[skill].areas for skill in skills)
    foreign = [
        f"cannot have {name} without being a {rule.race} (--race)"
        for name, rule in rules.abilities.items()
        if name in entry.abilities and not rule.suits(entry.race)
    ]
    if rules.areas and not entry.psa:
        problem = f"needs a PSA (--psa): {listed(list(rules.areas), 'or')}"
    elif wanted.skills == 0 and skills:
        problem = "starts with no skills"
    elif wanted.skills is not None and len(skills) != wanted.skills:
        problem = f"starts with {counted(wanted.skills, 'different skill')}, not {len(skills)}"
    elif in_psa < wanted.from_psa:
        problem = f"needs {counted(wanted.from_psa, 'skill')} from the {entry.psa} PSA"
    elif any(level != wanted.level for level in skills.values()):
        problem = f"starts each skill at level {wanted.level}"
    elif foreign:
        problem = foreign[0]
    else:
        return None
    message = f"A new character {problem}. (For one who is already in play, add --opening.)"
    return Fault("creation", message, (problem,))


def starting_caps(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    faults = [
        *(_above_top(name, level, rules.top_level(name)) for name, level in entry.skills.items()),
        *(_above_cap(name, score, rules) for name, score in entry.abilities.items()),
    ]
    return next(filter(None, faults), None)


def starting_prerequisites(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    faults = (_lacking(skill, entry.name, entry.skills, rules) for skill in entry.skills)
    return None if entry.opening else next(filter(None, faults), None)


def top_level(
    entry: Learning | SkillGranted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    return _above_top(entry.skill, entry.level, rules.top_level(entry.skill))


def top_score(
    entry: AbilityRaised | AbilityGranted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if isinstance(entry, AbilityGranted):
        return _above_cap(entry.ability, entry.score, rules)
    return _above_cap(entry.ability, character.abilities[entry.ability] + entry.points, rules)


def next_level(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    level, first = character.level(entry.skill), first_level(entry)
    if first != level + 1:
        problem = f"{character.name} has {entry.skill} {level}, so the next is {level + 1}"
        return Fault("level-skipped", f"{problem}, not {first}.", (level, first))
    if rules.levels.one_at_a_time and entry.level > entry.start + 1:
        span = f"{entry.skill} {entry.start} to {entry.level}"
        problem = f"{span} is more than one level at a time: take each by itself."
        return Fault("level-skipped", problem, ("at once", entry.start, entry.level))
    return None


def prerequisites(
    entry: Learning, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if first_level(entry) > 1:
        return None
    return _lacking(entry.skill, character.name, character.skills, rules)


def race(entry: AbilityRaised, character: Character, rules: Ruleset, world: World) -> Fault | None:
    rule = rules.abilities[entry.ability]
    if rule.suits(character.race):
        return None
    return Fault("prerequisite", f"Only a {rule.race} can raise {entry.ability}.", (rule.race,))


def equipment(entry: Learning, character: Character, rules: Ruleset, world: World) -> Fault | None:
    needed = rules.skills[entry.skill].equipment
    if not needed or character.owns_item_for(entry.skill):
        return None
    if isinstance(entry, TrainingStarted) and not (
        rules.training.methods[entry.method].needs_equipment
    ):
        return None
    remedy = f"`xpledger item add {quoted(character.name)} ITEM --for {quoted(entry.skill)}`"
    problem = f"{entry.skill} needs {needed}, and {character.name} has none: {remedy}."
    return Fault("equipment", problem, (entry.skill,))


def _above_top(name: str, level: int, top: int | None) -> Fault | None:
    if top is None or level <= top:
        return None
    return Fault("level-cap", f"{name} stops at {top}, and this makes it {level}.", (level, top))


def _above_cap(ability: str, score: int, rules: Ruleset) -> Fault | None:
    rule = rules.abilities.get(ability)
    return _above_top(ability, score, rule.top if rule else None)


def _lacking(skill: str, who: str, levels: dict[str, int], rules: Ruleset) -> Fault | None:
    short = [
        f"{needed} {level} ({who} has {levels.get(needed, 0)})"
        for needed, level in rules.skills[skill].prerequisites.items()
        if levels.get(needed, 0) < level
    ]
    if not short:
        return None
    figures = tuple(
        min(levels.get(needed, 0) - level, 0)
        for needed, level in rules.skills[skill].prerequisites.items()
    )
    return Fault("prerequisite", f"{skill} needs {listed(short)}.", figures)
