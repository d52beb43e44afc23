"""Game time, and what falls due as it passes: courses finish, and patches are checked."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.dice import DerivationKey, Dice
from xpledger.domain.entry import CourseOrItemId, Timed
from xpledger.domain.features.breakdowns import EquipmentBrokeDown, check_patch
from xpledger.domain.features.training import TrainingFinished, finish
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation


class ClockAdvanced(Timed, frozen=True, kw_only=True):
    minutes: int

    def apply(self, aggregate: Campaign) -> None:
        aggregate.clock += self.minutes


class Due(NamedTuple):
    """These sort in the order in which they happen: of two together, the older cause's first."""

    clock: int
    #: The entry that began the course, or made the patch.
    cause: int
    stream: str
    course_or_item_id: CourseOrItemId
    derivation_key: DerivationKey


def next_due(character: Character, subject: CourseOrItemId) -> Due | None:
    if isinstance(subject, int):
        course = character.courses.get(subject)
        key = (TrainingFinished.kind, subject, 0)
        return Due(course.ends, subject, character.id, subject, key) if course else None
    item = character.items.get(subject)
    if item and item.patch and item.check_due:
        return Due(
            item.check_due, item.patch.repair, character.id, subject, item.patch.derivation_key
        )
    return None


def all_due(character: Character) -> list[Due]:
    ids: list[CourseOrItemId] = [*character.courses, *character.items]
    return [due for subject in ids if (due := next_due(character, subject))]


def happening(due: Due, character: Character, dice: Dice) -> Timed:
    """The derived entry for what has fallen due."""
    if isinstance(due.course_or_item_id, int):
        return replace(finish(character.courses[due.course_or_item_id], due.clock), derived=True)
    return check_patch(character.items[due.course_or_item_id], due.clock, dice)


def pass_time(
    characters: Iterable[Character], until: int, dice: Dice, *, stop_at_breakdown: bool = False
) -> tuple[list[tuple[Due, Timed]], int]:
    """All that happens up to a clock reading if nobody steps in, and where the clock stops."""
    waiting = {character.id: character.copy() for character in characters}
    queue = sorted(due for character in waiting.values() for due in all_due(character))
    happened = []
    while queue and queue[0].clock <= until:
        due = heapq.heappop(queue)
        event = happening(due, waiting[due.stream], dice)
        event.apply(waiting[due.stream])
        happened.append((due, event))
        if following := next_due(waiting[due.stream], due.course_or_item_id):
            heapq.heappush(queue, following)
        elif stop_at_breakdown and isinstance(event, EquipmentBrokeDown):
            until = due.clock
    return happened, until


def _amend(entry: ClockAdvanced, changes: Changes, at: Situation) -> ClockAdvanced:
    if "takes" not in changes:
        return entry
    return replace(entry, minutes=at.rules.calendar.minutes(changes["takes"]))


def _moved_on(entry: ClockAdvanced, campaign: Campaign) -> str:
    end = campaign.days.reading(entry.clock + entry.minutes)
    return f"The clock moved on {campaign.rules.calendar.duration(entry.minutes)}, to {end}"


Kind(
    event=ClockAdvanced,
    name="clock-advanced",
    operation="advance",
    upcasters=(),
    stream=Campaign,
    summary=_moved_on,
    checks=(),
    when_retired=True,
    reach=Reach.WAITING,
    amend=_amend,
    decide=None,
)
