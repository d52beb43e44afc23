"""Courses of training: XP is held at the start, and spent at the finish."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character, Course
from xpledger.domain.dice import DerivationKey
from xpledger.domain.entry import CourseOrItemId, Person, Timed
from xpledger.domain.faults import Fault, Figures, fault, figure, not_in_rules, orphaned
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import (
    aim_again,
    aim_of,
    gain_price,
    levels_in_words,
    priced,
    right_price,
)
from xpledger.domain.learning_checks import GAINING, course_in, equipped, under_way
from xpledger.domain.world import Situation, World, retired_helper
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import Method, Teacher
from xpledger.suggestions import Blank, retry
from xpledger.text import after


class TrainingStarted(Timed, frozen=True, kw_only=True):
    """Holds `xp`, priced as in `working`, for every level above `start` up to `level`."""

    nameable = ("xp", "takes", "fee")

    skill: str
    start: int
    level: int
    rank: int = 0
    xp: Amount = 0
    currency: str = XP
    working: str = ""
    method: str
    takes: int = 0
    fee: Amount = 0
    teacher: Person | None = None
    #: The level of a teacher who is not on the ledger.
    teacher_level: int | None = None

    @property
    def first(self) -> int:
        return self.start + 1

    @property
    def helper(self) -> str | None:
        return self.teacher.id if self.teacher else None

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return (
            ((self.currency, self.xp), (CREDITS, self.fee))
            if self.currency != CREDITS
            else ((CREDITS, self.xp + self.fee),)
        )

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.origin

    def price(self, character: Character, rules: Ruleset) -> Price | None:
        return gain_price(self, character, rules)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).held += self.xp
        if self.fee:
            aggregate.account(CREDITS).spent += self.fee
        ends = self.clock + self.takes
        aggregate.courses[self.origin] = Course(
            self.origin,
            self.skill,
            self.level,
            self.method,
            self.xp,
            self.fee,
            ends,
            self.currency,
            self.rank,
        )


class TrainingEnded(Timed, frozen=True, kw_only=True):
    """Moves whatever XP the start holds, so a repriced start needs no change here."""

    nameable = ("skill",)

    course: int
    skill: str
    level: int
    #: Whether time or a retirement brought it about. Format 1 did not record this.
    derived: bool = False

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.course

    @property
    def derivation_key(self) -> DerivationKey | None:
        return (self.kind, self.course, 0) if self.derived else None


class TrainingFinished(TrainingEnded, frozen=True, kw_only=True):
    def apply(self, aggregate: Character) -> None:
        course = aggregate.courses.pop(self.course, None)
        aggregate.learn(self.skill, self.level, *(course.rank, course.xp) if course else ())
        xp = aggregate.account(course.currency if course else XP)
        if course:
            xp.held -= course.xp
            xp.spent += course.xp


class TrainingCancelled(TrainingEnded, frozen=True, kw_only=True):
    fee_returned: bool = False

    def apply(self, aggregate: Character) -> None:
        course = aggregate.courses.pop(self.course, None)
        xp = aggregate.account(course.currency if course else XP)
        if course:
            xp.held -= course.xp
            if self.fee_returned:
                aggregate.account(CREDITS).spent -= course.fee


def start_course(at: Situation, skill: str, terms: Changes) -> TrainingStarted:
    """`terms` has the method, and whatever else the referee named."""
    skill = at.rules.skill_named(skill, at.character.known_traits)
    aim = aim_of(at.character, at.rules, skill, terms.get("to"))
    asked = TrainingStarted(clock=at.clock, skill=skill, method="", **aim._asdict())
    return _amend(asked, terms, at)


def course_of(character: Character, skill: str | None, rules: Ruleset) -> Course:
    """The course in a skill or, if none is named, the one that ends first."""
    courses = [(course.skill, course) for course in character.courses.values()]
    if not courses:
        raise InputError("orphaned", f"{character.name} is not training.")
    if skill:
        called = [(rules.called(name), course) for name, course in courses]
        skill = rules.lookup.whole(skill) or skill
        return names.match(skill, f"course of {character.name}", called, courses)
    return min(character.courses.values(), key=lambda course: (course.ends, course.start))


def finish(course: Course, clock: int) -> TrainingFinished:
    return TrainingFinished(
        clock=clock, course=course.start, skill=course.skill, level=course.level
    )


def cancellation(course: Course, rules: Ruleset, clock: int) -> TrainingCancelled:
    return TrainingCancelled(
        clock=clock,
        course=course.start,
        skill=course.skill,
        level=course.level,
        fee_returned=rules.training.refund_fee,
    )


def out_of_reach(
    rules: Ruleset, method: Method, skill: str, start: int, level: int
) -> dict[str, Figures]:
    """Why a method cannot give these levels of a skill, if it cannot, in words and in figures."""
    problems: dict[str, Figures] = {}
    taught_to = rules.for_trait(skill).taught_to
    if method.up_to and level > method.up_to:
        problems[f"goes up to level {method.up_to}, not {level}"] = ("up-to", method.up_to, level)
    if not method.taught and start < taught_to:
        words = f"is not teaching, which {rules.called(skill)} needs up to level {taught_to}"
        problems[words] = ("taught-to", skill, taught_to)
    return problems


def teacher_level(wanted: Teacher, start: int, level: int) -> int:
    pupil = start if wanted.counted_from == "current" else level
    return max(wanted.least_level, pupil + wanted.levels_above, 1)


def _amend(entry: TrainingStarted, changes: Changes, at: Situation) -> TrainingStarted:
    rules, pupil = at.rules, at.character
    skill = rules.skill_named(changes.get("skill") or entry.skill, pupil.known_traits)
    if not rules.training.methods:
        raise InputError("unknown-name", f"The {rules.name} rules have no methods of training.")
    name = names.pick(
        changes.get("method", entry.method), "training method", rules.training.methods
    )
    method = rules.training.methods[name]
    if name != entry.method:
        # Terms that were named for another method give way to those that this one fixes.
        fixed = {"takes": method.takes is not None, "fee": method.fee is not None}
        entry = replace(entry, named=tuple(each for each in entry.named if not fixed.get(each)))
    if "to" in changes or (
        skill != entry.skill and rules.for_trait(skill).once != bool(entry.rank)
    ):
        entry = replace(entry, **aim_of(pupil, rules, skill, changes.get("to"))._asdict())
    entry = replace(entry, skill=skill, method=name)
    if "takes" in changes:
        usual = method.takes and rules.calendar.minutes(method.takes)
        entry = entry.with_figure("takes", rules.calendar.minutes(changes["takes"]), unless=usual)
    if (fee := changes.get("fee")) is not None:
        fee = rules.currency(CREDITS).amount(fee, "A fee", least=0)
        entry = entry.with_figure("fee", fee, unless=method.fee)
    entry = _with_teacher(entry, changes, method, pupil)
    return _decide(entry, replace(at, reprice=True), changes.get("paid"))


def _with_teacher(
    entry: TrainingStarted, changes: Changes, method: Method, pupil: Character
) -> TrainingStarted:
    teacher, level = changes.get("teacher"), changes.get("teacher_level")
    if teacher and level is not None:
        raise InputError("usage", "Give a teacher or a teacher's level, not both.")
    if level is not None:
        limits.whole(level, "The teacher's level", limits.LEVEL)
    if not method.teacher and (teacher or level):
        raise InputError("usage", f"The {entry.method} method has no teacher.")
    if teacher or level or not method.teacher:
        entry = replace(entry, teacher=teacher, teacher_level=level)
    if entry.teacher and entry.teacher.id == pupil.id:
        raise InputError("teacher", f"{pupil.name} cannot be both pupil and teacher.")
    if method.teacher and not (entry.teacher or entry.teacher_level):
        raise InputError(
            "teacher",
            f"The {entry.method} method needs a teacher.",
            retry("To name a character", teacher=Blank.NAME),
            retry("For a teacher who is not on the ledger", teacher_level=Blank.NUMBER),
        )
    return entry


def _decide(entry: TrainingStarted, at: Situation, paid: Amount | None = None) -> TrainingStarted:
    """A number of levels was asked for. The method gives the terms that were not named."""
    rules, method = at.rules, at.rules.training.methods.get(entry.method)
    if not (at.reprice and method and rules.trait(entry.skill)):
        return entry
    missing = {
        "takes": method.takes is None and "takes" not in entry.named,
        "fee": method.fee is None and method.fee_required and "fee" not in entry.named,
    }
    if any(missing.values()):
        what = ["time"] * missing["takes"] + ["fee"] * missing["fee"]
        blanks = {"takes": Blank.DURATION, "fee": Blank.NUMBER}
        raise InputError(
            "missing-terms",
            f"For the {entry.method} method, the referee names the {' and the '.join(what)}.",
            method.usual_fee if missing["fee"] else "",
            retry("To name your terms", **{term: blanks[term] for term in blanks if missing[term]}),
        )
    entry = replace(
        entry,
        **aim_again(entry, at.character, rules)._asdict(),
        takes=entry.takes if "takes" in entry.named else rules.calendar.minutes(method.takes or ""),
        fee=entry.fee if "fee" in entry.named else tidy(method.fee or 0),
    )
    return priced(entry, at.character, rules, paid)


def _decide_end(entry: TrainingEnded, at: Situation) -> TrainingEnded:
    """It follows its course. To end another in its stead changes what the table played by."""
    course = at.character.courses.get(entry.course)
    if at.reprice and not course:
        course = course_of(at.character, entry.skill if "skill" in entry.named else None, at.rules)
    if at.reprice and isinstance(entry, TrainingCancelled):
        entry = replace(entry, fee_returned=at.rules.training.refund_fee)
    return _ending(entry, course) if course else entry


def _amend_end(entry: TrainingEnded, changes: Changes, at: Situation) -> TrainingEnded:
    if skill := changes.get("skill"):
        return replace(_ending(entry, course_of(at.character, skill, at.rules)), named=("skill",))
    return entry


def _ending(entry: TrainingEnded, course: Course) -> TrainingEnded:
    return replace(entry, course=course.start, skill=course.skill, level=course.level)


def _known_method(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if entry.method not in rules.training.methods:
        return not_in_rules("training method", entry.method)
    if rules.training.methods[entry.method].needs_equipment:
        return equipped(entry, character, rules, world)
    return None


def _free(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    # Format 1 could leave a course unfinished past its time, and that is no hindrance to another.
    same = course_in(character, entry.skill)
    for course in character.courses.values():
        if course is same or (rules.training.one_course and course.ends > entry.clock):
            return under_way(character, course, rules, world.days_at(entry.place))
    return None


def _terms(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    method, calendar = rules.training.methods[entry.method], rules.calendar
    problems = out_of_reach(rules, method, entry.skill, entry.start, entry.level)
    if method.takes and entry.takes != (takes := calendar.minutes(method.takes)):
        words = f"takes {calendar.duration(takes)}, not {calendar.duration(entry.takes)}"
        problems[words] = ("takes", *calendar.parts(takes), *calendar.parts(entry.takes))
    if method.fee is not None and entry.fee != method.fee:
        money = rules.currency(CREDITS)
        words = f"costs {money.written(method.fee)}, not {money.shown(entry.fee)}"
        problems[words] = ("fee", figure(method.fee), figure(entry.fee))
    if not problems:
        return None
    problem = f"The {entry.method} method {'; and '.join(problems)}."
    return fault("training", problem, *chain.from_iterable(problems.values()))


def _teacher(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    wanted = rules.training.methods[entry.method].teacher
    if wanted is None:
        return None
    who, level = "the teacher", entry.teacher_level or 0
    if entry.teacher:
        who, skills = entry.teacher.name, (entry.skill, *rules.for_trait(entry.skill).at_least)
        level = max(world.know_how(entry.teacher.id, each, entry.place).level for each in skills)
    needed = teacher_level(wanted, entry.start, entry.level)
    if level >= needed:
        return None
    lesson = f"{rules.called(entry.skill)} {entry.level}"
    problem = f"Teaching {lesson} needs level {needed}, and {who} has {level}."
    return fault("teacher", problem, level, needed)


def _active_teacher(
    entry: TrainingStarted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    return retired_helper(entry.teacher, entry.skill, entry, character, world)


def _is_under_way(
    entry: TrainingEnded, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    course = character.courses.get(entry.course)
    if course and (course.skill, course.level) == (entry.skill, entry.level):
        return None
    lesson = f"{rules.called(entry.skill)} {entry.level}"
    return orphaned(f"{character.name} is not training for {lesson}.")


def _time_is_up(
    entry: TrainingFinished, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    left = character.courses[entry.course].ends - entry.clock
    if left <= 0:
        return None
    course = f"{rules.called(entry.skill)} {entry.level}"
    problem = f"The course for {course} has {rules.calendar.duration(left)} to go."
    return fault("training", problem, "early", left)


def _ended(words: str) -> Callable[[TrainingEnded, Campaign], str]:
    return lambda entry, campaign: f"{words} {campaign.rules.called(entry.skill)} {entry.level}"


def _terms_in_words(entry: TrainingStarted, rules: Ruleset) -> str:
    teacher = after(" ", entry.teacher and entry.teacher.name)
    teacher += after(" of level ", entry.teacher_level)
    fee = after(", ", entry.fee and rules.currency(CREDITS).written(entry.fee))
    return f"({entry.method}{teacher}, {rules.calendar.duration(entry.takes)}{fee})"


def _began(entry: TrainingStarted, campaign: Campaign) -> str:
    rules = campaign.rules
    lesson = rules.for_trait(entry.skill).level_name(entry.level, entry.rank)
    course = f"{lesson} {_terms_in_words(entry, rules)}"
    price = rules.currency(entry.currency).written(entry.xp)
    return f"Began training for {course}, holding {price}"


def _requested(entries: Sequence[TrainingStarted], rules: Ruleset) -> str:
    (entry,) = entries
    price = rules.currency(entry.currency).written(entry.xp)
    return f"train {levels_in_words(entry, rules)} for {price} {_terms_in_words(entry, rules)}"


Kind(
    event=TrainingStarted,
    name="training-started",
    operation="train_start",
    upcasters=(),
    stream=Character,
    summary=_began,
    request_summary=_requested,
    checks=(*GAINING, _known_method, _free, _terms, _active_teacher, _teacher, right_price),
    when_retired=False,
    reach=Reach.HELPED,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=TrainingFinished,
    name="training-finished",
    operation="train_finish",
    upcasters=(),
    stream=Character,
    summary=_ended("Finished training:"),
    checks=(_is_under_way, _time_is_up),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_end,
    decide=_decide_end,
)


Kind(
    event=TrainingCancelled,
    name="training-cancelled",
    operation="train_cancel",
    upcasters=(),
    stream=Character,
    summary=_ended("Cancelled the training for"),
    checks=(_is_under_way,),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_end,
    decide=_decide_end,
)
