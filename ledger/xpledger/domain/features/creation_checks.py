"""The rules for making a character."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from xpledger.domain.areas import takes_any_area
from xpledger.domain.character import Character
from xpledger.domain.faults import Fault, Figures, fault, not_in_rules
from xpledger.domain.features.abilities import above_cap
from xpledger.domain.learning_checks import beyond_top, lacking
from xpledger.domain.world import World
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, Suggestion, retry
from xpledger.text import after, counted, listed

if TYPE_CHECKING:
    from xpledger.domain.features.characters import CharacterCreated


def above_start_top(entry: CharacterCreated, rules: Ruleset) -> list[str]:
    return [s for s, n in entry.skills.items() if n > (rules.for_trait(s).start_top or n)]


def could_be_a_score(entry: CharacterCreated, rules: Ruleset, skill: str) -> bool:
    """A whole score is never below the starting score that is given with it."""
    return entry.skills[skill] >= entry.skills.get(rules.for_trait(skill).base, 0)


def _starting_scores(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    """A past is no reason to take a score for advances."""
    for skill in () if entry.opening else above_start_top(entry, rules):
        if entry.is_new or could_be_a_score(entry, rules, skill):
            trait, level = rules.for_trait(skill), entry.skills[skill]
            most = trait.rating(trait.start_top or 0)
            problem = f"A new character's {trait.called} is {most} at most, not {level}"
            problem += after(". A score is given as ", trait.base)
            return fault("creation", f"{problem}.", "start-top", skill, level)
    return None


def _starting_skills(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if not entry.is_new:
        return None
    if entry.psa and entry.psa not in rules.areas and not takes_any_area(rules):
        return not_in_rules("area", entry.psa)
    if unknown := [skill for skill in entry.skills if not rules.trait(skill)]:
        return not_in_rules(rules.skill_word, unknown[0])
    if not rules.creation.free and (problem := next(_creation_problems(entry, rules), None)):
        words, figures, remedies = problem
        later = retry("For one who joins with a past", experienced=True)
        always = retry("For one who was there from the start", opening=True)
        ways = [*remedies, later, always]
        return fault("creation", f"A new character {words}.", *figures, suggest=ways)
    return None


def _creation_problems(
    entry: CharacterCreated, rules: Ruleset
) -> Iterator[tuple[str, Figures, list[Suggestion]]]:
    wanted, skills = rules.creation, {name: n for name, n in entry.skills.items() if n}
    if rules.areas and not (entry.psa or wanted.own_areas):
        words = f"needs a {rules.psa_word}: {listed(list(rules.areas), 'or')}"
        yield words, ("no-psa",), [retry("To name it", psa=Blank.NAME)]
    if wanted.skills == 0 and skills:
        yield "starts with no skills", ("no-skills",), []
    if wanted.skills is not None and len(skills) != wanted.skills:
        words = f"starts with {counted(wanted.skills, 'different skill')}, not {len(skills)}"
        ways = [] if skills else [retry("To name them", skills=[Blank.NAME] * wanted.skills)]
        yield words, ("skills", wanted.skills, len(skills)), ways
    if sum(entry.psa in rules.for_trait(skill).areas for skill in skills) < wanted.from_psa:
        words = f"needs {counted(wanted.from_psa, 'skill')} from the {entry.psa} {rules.psa_word}"
        yield words, ("from-psa", wanted.from_psa, str(entry.psa)), []
    if any(level != wanted.level for level in skills.values()):
        yield f"starts each skill at level {wanted.level}", ("level", wanted.level), []
    for name, rule in rules.abilities.items():
        if name in entry.abilities and not rule.suits(entry.race):
            words = f"cannot have {name} without being a {rule.race}"
            yield words, ("race", name, rule.race), [retry("If they are one", race=rule.race)]


def _starting_caps(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    high = [(s, n) for s, n in entry.skills.items() if n > (rules.top_level(s) or n)]
    faults = [
        *(beyond_top(entry.character(), rules, skill, level) for skill, level in high),
        *(above_cap(name, score, rules) for name, score in entry.abilities.items()),
    ]
    return next(filter(None, faults), None)


def _starting_prerequisites(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if rules.creation.free or not entry.is_new:
        return None
    made = entry.character()
    faults = (lacking(skill, made, rules) for skill, level in entry.skills.items() if level)
    return next(filter(None, faults), None)


CREATING = (_starting_scores, _starting_skills, _starting_caps, _starting_prerequisites)
