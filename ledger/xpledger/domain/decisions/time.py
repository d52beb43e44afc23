"""What falls due as the clock moves: courses finish, and patches are checked."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from xpledger.domain.character import Character
from xpledger.domain.decisions.dice import Dice
from xpledger.domain.events.equipment import EquipmentBrokeDown, PatchCheck, PatchHeld
from xpledger.domain.events.training import TrainingFinished

Consequence = TrainingFinished | PatchHeld | EquipmentBrokeDown


class TimePassed(NamedTuple):
    """Each consequence with its stream, in time order, and where the clock stops."""

    consequences: list[tuple[str, Consequence]]
    end: int


def pass_time(
    characters: Iterable[Character], until: int, d100: Dice, *, stop_at_breakdown: bool = False
) -> TimePassed:
    """Everything due up to `until`. Of two things due together, the older entry's is first."""
    waiting = {character.id: character.copy() for character in characters}
    queue = [due for character in waiting.values() for due in _due(character)]
    heapq.heapify(queue)
    consequences: list[tuple[str, Consequence]] = []
    while queue and queue[0][0] <= until:
        clock, origin, stream, item_id = heapq.heappop(queue)
        character = waiting[stream]
        event = _check(character, item_id, clock, d100) if item_id else _finish(character, origin)
        event.apply(character)
        consequences.append((stream, event))
        if isinstance(event, PatchHeld):
            heapq.heappush(queue, next(due for due in _due(character) if due[3] == item_id))
        elif stop_at_breakdown and isinstance(event, EquipmentBrokeDown):
            until = clock
    return TimePassed(consequences, until)


def _due(character: Character) -> list[tuple[int, int, str, str]]:
    items = character.items.values()
    return [
        *((course.ends, course.start, character.id, "") for course in character.courses.values()),
        *(
            (i.check_due, i.patch.repair, character.id, i.id)
            for i in items
            if i.patch and i.check_due
        ),
    ]


def _finish(character: Character, start: int) -> TrainingFinished:
    course = character.courses[start]
    return TrainingFinished(clock=course.ends, course=start, skill=course.skill, level=course.level)


def _check(
    character: Character, item_id: str, clock: int, d100: Dice
) -> PatchHeld | EquipmentBrokeDown:
    item = character.items[item_id]
    patch = item.patch
    assert patch, "only patched items are queued"
    roll = d100.roll(patch.chance)
    event = EquipmentBrokeDown if roll.value <= patch.chance else PatchHeld
    check = PatchCheck(patch.repair, patch.checks + 1, roll)
    return event(clock=clock, item_id=item.id, item_name=item.name, check=check)
