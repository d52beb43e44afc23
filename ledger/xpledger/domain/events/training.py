"""The events of a course of training."""

from xpledger.domain.character import Character, Course
from xpledger.domain.events.base import Person, Timed


class TrainingStarted(Timed, frozen=True, kw_only=True):
    """Holds `xp`, priced as in `working`, for every level above `start` up to `level`."""

    kind = "training-started"

    skill: str
    start: int
    level: int
    xp: int
    working: str
    method: str
    takes: int
    fee: int = 0
    teacher: Person | None = None
    #: The level of a teacher who is not on the ledger.
    teacher_level: int | None = None

    @property
    def helper(self) -> str | None:
        return self.teacher.id if self.teacher else None

    def apply(self, aggregate: Character) -> None:
        aggregate.held += self.xp
        aggregate.credits -= self.fee
        ends = self.clock + self.takes
        aggregate.courses[self.origin] = Course(
            self.origin, self.skill, self.level, self.method, self.xp, self.fee, ends
        )


class TrainingEnded(Timed, frozen=True, kw_only=True):
    """Moves whatever XP the start holds, so a repriced start needs no change here."""

    course: int
    skill: str
    level: int


class TrainingFinished(TrainingEnded, frozen=True, kw_only=True):
    kind = "training-finished"

    def apply(self, aggregate: Character) -> None:
        aggregate.learn(self.skill, self.level)
        if course := aggregate.courses.pop(self.course, None):
            aggregate.held -= course.xp
            aggregate.spent += course.xp


class TrainingCancelled(TrainingEnded, frozen=True, kw_only=True):
    kind = "training-cancelled"

    fee_returned: bool = False

    def apply(self, aggregate: Character) -> None:
        if course := aggregate.courses.pop(self.course, None):
            aggregate.held -= course.xp
            aggregate.credits += course.fee if self.fee_returned else 0
