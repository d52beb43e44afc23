"""Buying, raising, granting and training."""

from xpledger import limits, names
from xpledger.domain.character import Character, Course
from xpledger.domain.events.base import Person
from xpledger.domain.events.character import (
    AbilityGranted,
    AbilityRaised,
    SkillGranted,
    SkillPurchased,
)
from xpledger.domain.events.training import TrainingStarted
from xpledger.errors import InputError, quoted
from xpledger.rules.model import Method, Ruleset
from xpledger.rules.prices import course_price, level_price, points_price


def target_level(character: Character, skill: str, to: int | None) -> int:
    level = character.level(skill)
    target = limits.whole(level + 1 if to is None else to, "A level", limits.LEVEL)
    if target <= level:
        raise InputError("nothing-to-do", f"{character.name} already has {skill} {level}.")
    return target


def purchase(
    character: Character, rules: Ruleset, skill: str, level: int, paid: int | None = None
) -> SkillPurchased:
    price = level_price(rules, skill, level, character.psa)
    xp = price.xp if paid is None else limits.whole(paid, "The XP paid", least=0)
    start = min(character.level(skill), level - 1)
    return SkillPurchased(skill=skill, start=start, level=level, xp=xp, working=price.working)


def buy(
    character: Character, rules: Ruleset, typed: str, to: int | None, paid: int | None
) -> list[SkillPurchased]:
    skill = rules.skill_named(typed)
    levels = range(character.level(skill) + 1, target_level(character, skill, to) + 1)
    if paid is not None and len(levels) > 1:
        raise InputError("usage", "--paid is for one level at a time.")
    return [purchase(character, rules, skill, level, paid) for level in levels]


def raise_ability(character: Character, rules: Ruleset, typed: str, points: int) -> AbilityRaised:
    ability = rules.ability_named(typed)
    price = points_price(rules, ability, limits.whole(points, "Points", limits.LEVEL))
    if character.exists and ability not in character.abilities:
        race = rules.abilities[ability].race
        raise InputError(
            "no-score",
            f"{character.name} has no {ability} score to raise."
            + (f" Only a {race} has one." if race else ""),
            f"Set it with: xpledger grant {quoted(character.name)} {quoted(ability)} --to SCORE",
        )
    return AbilityRaised(ability=ability, points=points, xp=price.xp, working=price.working)


def grant(
    character: Character, rules: Ruleset, typed: str, to: int
) -> SkillGranted | AbilityGranted:
    choices = [*((skill, skill) for skill in rules.skills), *rules.ability_names()]
    name = names.match(typed, "skill or ability", choices)
    if name in rules.skills:
        return SkillGranted(skill=name, level=target_level(character, name, to))
    return AbilityGranted(ability=name, score=limits.whole(to, "A score", limits.LEVEL))


def start_course(
    character: Character,
    rules: Ruleset,
    clock: int,
    *,
    skill: str,
    method: str,
    to: int | None,
    teacher: Character | None,
    teacher_level: int | None,
    takes: str | None,
    fee: int | None,
) -> TrainingStarted:
    skill = rules.skill_named(skill)
    method = names.pick(method, "training method", rules.training.methods)
    terms = rules.training.methods[method]
    _check_teacher(character, method, terms, teacher, teacher_level)
    takes, fee = terms.takes if takes is None else takes, terms.fee if fee is None else fee
    unpaid = fee is None and terms.fee_required
    if takes is None or unpaid:
        missing = ["time (--takes DURATION)"] * (takes is None) + ["fee (--fee N)"] * unpaid
        raise InputError(
            "missing-terms",
            f"For the {method} method, the referee names the {' and the '.join(missing)}.",
            terms.usual_fee if unpaid else "",
        )
    start, level = character.level(skill), target_level(character, skill, to)
    price = course_price(rules, skill, start, level, character.psa)
    return TrainingStarted(
        clock=clock,
        skill=skill,
        start=start,
        level=level,
        xp=price.xp,
        working=price.working,
        method=method,
        takes=rules.calendar.minutes(takes),
        fee=limits.whole(fee or 0, "A fee", least=0),
        teacher=Person(teacher.id, teacher.name) if teacher else None,
        teacher_level=teacher_level,
    )


def course_of(character: Character, skill: str | None) -> Course:
    courses = [(course.skill, course) for course in character.courses.values()]
    if not courses:
        raise InputError("orphaned", f"{character.name} is not training.")
    if skill:
        return names.match(skill, f"course of {character.name}", courses)
    return min(character.courses.values(), key=lambda course: (course.ends, course.start))


def _check_teacher(
    pupil: Character, method: str, terms: Method, teacher: Character | None, level: int | None
) -> None:
    if teacher and level is not None:
        raise InputError("usage", "Give --teacher or --teacher-level, not both.")
    if level is not None:
        limits.whole(level, "The teacher's level", limits.LEVEL)
    if teacher and teacher.id == pupil.id:
        raise InputError("teacher", f"{pupil.name} cannot be both pupil and teacher.")
    if terms.teacher and not (teacher or level):
        raise InputError(
            "teacher",
            f"The {method} method needs a teacher.",
            "Add --teacher NAME, or --teacher-level N for one who is not on the ledger.",
        )
    if not terms.teacher and (teacher or level):
        raise InputError("usage", f"The {method} method has no teacher.")
