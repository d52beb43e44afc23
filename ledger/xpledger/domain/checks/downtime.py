"""The rules on training and repairs."""

from xpledger.domain.character import Character, Course
from xpledger.domain.checks.world import World, know_how_of
from xpledger.domain.events.character import SkillPurchased
from xpledger.domain.events.equipment import EquipmentRepaired
from xpledger.domain.events.training import TrainingFinished, TrainingStarted
from xpledger.domain.faults import Fault
from xpledger.rules.chances import chance, repair_succeeds
from xpledger.rules.model import Method, Ruleset, Teacher


def untrained(
    entry: SkillPurchased, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    for course in character.courses.values():
        if course.skill == entry.skill:
            return _under_way(character, course, rules)
    if not must_be_trained(rules, entry.skill, entry.level):
        return None
    problem = f"{entry.skill} {entry.level} cannot just be bought: it needs `xpledger train start`."
    return Fault("training", problem, ("required",))


def must_be_trained(rules: Ruleset, skill: str, level: int) -> bool:
    return rules.training.required or level <= rules.skills[skill].taught_to


def busy(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    # A course that a correction has revived, and whose time is up, is no hindrance to another.
    for course in character.courses.values():
        if course.skill == entry.skill or (rules.training.one_course and course.ends > entry.clock):
            return _under_way(character, course, rules)
    return None


def terms(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    method, calendar = rules.training.methods[entry.method], rules.calendar
    problems = out_of_reach(rules, method, entry.skill, entry.start, entry.level)
    if method.takes and entry.takes != (takes := calendar.minutes(method.takes)):
        problems.append(f"takes {calendar.duration(takes)}, not {calendar.duration(entry.takes)}")
    if method.fee is not None and entry.fee != method.fee:
        problems.append(f"costs {method.fee} Cr, not {entry.fee}")
    if not problems:
        return None
    return Fault("training", f"The {entry.method} method {'; and '.join(problems)}.", (*problems,))


def out_of_reach(rules: Ruleset, method: Method, skill: str, start: int, level: int) -> list[str]:
    """Why a method cannot give these levels of a skill, if it cannot."""
    problems, taught_to = [], rules.skills[skill].taught_to
    if method.up_to and level > method.up_to:
        problems.append(f"goes up to level {method.up_to}, not {level}")
    if not method.taught and start < taught_to:
        problems.append(f"is not teaching, which {skill} needs up to level {taught_to}")
    return problems


def teacher(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    wanted = rules.training.methods[entry.method].teacher
    if wanted is None:
        return None
    if entry.teacher:
        who = entry.teacher.name
        level = know_how_of(entry.teacher, entry.skill, entry, character, world).level
    else:
        who, level = "the teacher", entry.teacher_level or 0
    needed = teacher_level(wanted, entry.start, entry.level)
    if level >= needed:
        return None
    problem = f"Teaching {entry.skill} {entry.level} needs level {needed}, and {who} has {level}."
    return Fault("teacher", problem, (level, needed))


def teacher_level(wanted: Teacher, start: int, level: int) -> int:
    pupil = start if wanted.counted_from == "current" else level
    return max(wanted.least_level, pupil + wanted.levels_above, 1)


def early(
    entry: TrainingFinished, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    left = character.courses[entry.course].ends - entry.clock
    if left <= 0:
        return None
    problem = (
        f"The course for {entry.skill} {entry.level} has {rules.calendar.duration(left)} to go."
    )
    return Fault("training", problem, ("early", left))


def toolkit(
    entry: EquipmentRepaired, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    trade = rules.trade(character.items[entry.item_id].kind)
    if not (rules.repair.needs_toolkit and trade and entry.field and entry.mechanic):
        return None
    if know_how_of(entry.mechanic, trade.skill, entry, character, world).equipped:
        return None
    problem = f"A field repair needs a toolkit, and {entry.mechanic.name} has no item --for"
    return Fault("equipment", f"{problem} {trade.skill}.", (trade.skill,))


def mechanic(
    entry: EquipmentRepaired, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    item = character.items[entry.item_id]
    trade = rules.trade(item.kind)
    if not (trade and entry.mechanic):
        return None
    who = entry.mechanic.name
    level = know_how_of(entry.mechanic, trade.skill, entry, character, world).level
    if level < 1:
        problem = f"Repairing {item.name} needs {trade.skill}, which {who} does not have."
        return Fault("unskilled", problem, (level,))
    if entry.succeeded and entry.roll:
        percent = chance(rules, trade, level, {}, item.level or 0).percent or 0
        if not repair_succeeds(rules, entry.roll.value, percent):
            problem = f"With {trade.skill} {level}, {who} has a {percent}% chance"
            return Fault("unskilled", f"{problem}: the roll of {entry.roll.value} fails.", (level,))
    return None


def _under_way(character: Character, course: Course, rules: Ruleset) -> Fault:
    problem = f"{character.name} is already training for {course.skill} {course.level}"
    until = rules.calendar.reading(course.ends)
    return Fault("training", f"{problem}, until {until}.", ("under way", course.start))
