"""Game time: the clock, training, items, breakdowns and repairs."""

from collections.abc import Iterable
from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.aggregate import new_id
from xpledger.domain.character import Character
from xpledger.domain.decisions import equipment, learning
from xpledger.domain.decisions.dice import Dice
from xpledger.domain.decisions.time import pass_time
from xpledger.domain.events.base import Person
from xpledger.domain.events.campaign import ClockAdvanced
from xpledger.domain.events.equipment import ItemGiven, ItemRemoved
from xpledger.domain.events.training import TrainingCancelled, TrainingFinished
from xpledger.domain.place import during
from xpledger.errors import InputError
from xpledger.projections.entries import Clock
from xpledger.rules.model import Severity
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Happening, Outcome


class Downtime(CommandBase):
    @write
    def advance(
        self,
        duration: str,
        *,
        rolls: Iterable[int] = (),
        stop_at_breakdown: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Move the clock. Given `rolls` go to the breakdown checks in time order."""
        with self._batch(options) as batch:
            start, d100 = batch.campaign.clock, Dice(100, batch.roller, rolls)
            until = start + batch.rules.calendar.minutes(duration)
            limits.whole(until, "The clock, in minutes,", limits.MINUTES)
            due = [batch.present(stream) for stream in batch.store.indexes.due(start, until)]
            passage = pass_time(due, until, d100, stop_at_breakdown=stop_at_breakdown)
            batch.outcome.happenings = _repairs_ending(batch, due, start, passage.end)
            moved = ClockAdvanced(clock=start, minutes=passage.end - start)
            advance = batch.record(moved, batch.campaign)
            for stream, event in passage.consequences:
                batch.campaign.clock = event.clock
                place = during(advance.place, event.clock - start, batch.draft.next)
                batch.record(event, batch.present(stream), place=place, note="")
            batch.campaign.clock = passage.end
            if passage.end < until:
                left = batch.rules.calendar.duration(until - passage.end)
                batch.outcome.notices.append(f"Stopped at a breakdown, with {left} to go.")
            _report_unused(batch, d100)
        return batch.outcome

    @write
    def train_start(
        self,
        name: str,
        skill: str,
        *,
        method: str,
        to: int | None = None,
        teacher: str | None = None,
        teacher_level: int | None = None,
        takes: str | None = None,
        fee: int | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        with self._batch(options) as batch:
            pupil = batch.character(name)
            started = learning.start_course(
                pupil,
                batch.rules,
                batch.campaign.clock,
                skill=skill,
                method=method,
                to=to,
                teacher=batch.character(teacher) if teacher else None,
                teacher_level=teacher_level,
                takes=takes,
                fee=fee,
            )
            batch.record(started, pupil)
        return batch.outcome

    @write
    def train_finish(
        self, name: str, *, skill: str | None = None, **options: Unpack[WriteOptions]
    ) -> Outcome:
        """`advance` finishes a course by itself. Before its time is up, this needs a ruling."""
        with self._batch(options) as batch:
            pupil = batch.character(name)
            course, clock = learning.course_of(pupil, skill), batch.campaign.clock
            finished = TrainingFinished(
                clock=clock, course=course.start, skill=course.skill, level=course.level
            )
            batch.record(finished, pupil)
        return batch.outcome

    @write
    def train_cancel(
        self, name: str, *, skill: str | None = None, **options: Unpack[WriteOptions]
    ) -> Outcome:
        with self._batch(options) as batch:
            pupil = batch.character(name)
            course = learning.course_of(pupil, skill)
            cancelled = TrainingCancelled(
                clock=batch.campaign.clock,
                course=course.start,
                skill=course.skill,
                level=course.level,
                fee_returned=batch.rules.training.refund_fee,
            )
            batch.record(cancelled, pupil)
        return batch.outcome

    @write
    def item_add(
        self,
        owner: str,
        item: str,
        *,
        kind: str = "gear",
        level: int | None = None,
        for_: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        with self._batch(options) as batch:
            added = equipment.add_item(batch.rules, new_id(), item, kind, level, for_)
            batch.record(added, batch.character(owner))
        return batch.outcome

    @write
    def item_give(
        self, owner: str, item: str, receiver: str, **options: Unpack[WriteOptions]
    ) -> Outcome:
        with self._batch(options) as batch:
            giver, taker = batch.character(owner), batch.character(receiver)
            thing = giver.item_named(item)
            if giver is taker:
                raise InputError("nothing-to-do", f"{giver.name} already has {thing.name}.")
            given = ItemGiven(
                item=thing,
                giver=Person(giver.id, giver.name),
                receiver=Person(taker.id, taker.name),
            )
            batch.record(given, giver, taker)
        return batch.outcome

    @write
    def item_remove(self, owner: str, item: str, **options: Unpack[WriteOptions]) -> Outcome:
        with self._batch(options) as batch:
            character = batch.character(owner)
            thing = character.item_named(item)
            batch.record(ItemRemoved(item_id=thing.id, item_name=thing.name), character)
        return batch.outcome

    @write
    def breakdown(
        self, owner: str, item: str, *, severity: Severity, **options: Unpack[WriteOptions]
    ) -> Outcome:
        """Break an item, or rule on the severity of one that broke by itself."""
        with self._batch(options) as batch:
            character = batch.character(owner)
            thing = character.item_named(item)
            batch.record(equipment.break_down(thing, batch.campaign.clock, severity), character)
        return batch.outcome

    @write
    def repair(
        self,
        owner: str,
        item: str,
        *,
        field: bool,
        mechanic: str | None = None,
        severity: Severity | None = None,
        roll: int | None = None,
        time_roll: int | None = None,
        takes: str | None = None,
        fee: int = 0,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """In the field, or with `field=False` in a shop. A failed roll is recorded too."""
        with self._batch(options) as batch:
            character = batch.character(owner)
            d100 = Dice(100, batch.roller, [roll])
            time_die = Dice(batch.rules.repair.time_die, batch.roller, [time_roll])
            attempt = equipment.repair(
                character.item_named(item),
                batch.rules,
                batch.campaign.clock,
                field=field,
                mechanic=batch.character(mechanic) if mechanic else character if field else None,
                severity=severity,
                takes=takes,
                fee=fee,
                d100=d100,
                time_die=time_die,
            )
            batch.record(attempt, character)
            _report_unused(batch, d100, time_die)
        return batch.outcome


def _repairs_ending(batch: Batch, due: list[Character], start: int, end: int) -> list[Happening]:
    happenings = [
        Happening(
            Clock.at(item.repair_ends, batch.rules.calendar),
            character.name,
            f"The repair of {item.name} ended: it is {item.state(item.repair_ends)}",
        )
        for character in due
        for item in character.items.values()
        if start < item.repair_ends <= end
    ]
    return sorted(happenings, key=lambda each: (each.clock.minutes, each.character, each.summary))


def _report_unused(batch: Batch, *dice: Dice) -> None:
    if unused := [str(roll) for each in dice for roll in each.unused]:
        batch.outcome.notices.append(f"Unused rolls, which were not needed: {listed(unused)}.")
