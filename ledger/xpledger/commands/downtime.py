"""Game time: the clock, training, items, breakdowns and repairs. Each can be backdated."""

from collections.abc import Iterable
from typing import Unpack

from msgspec.structs import replace

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.aggregate import new_id
from xpledger.domain.amendment import given
from xpledger.domain.features import repairs
from xpledger.domain.features.breakdowns import break_down
from xpledger.domain.features.items import ItemRemoved, add_item, give
from xpledger.domain.features.training import cancellation, course_of, finish, start_course
from xpledger.rules.currencies import Amount
from xpledger.rules.parts import Severity
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome


class Downtime(CommandBase):
    @write
    def advance(
        self,
        duration: str,
        *,
        rolls: Iterable[int] = (),
        stop_at_breakdown: bool = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Move the clock. Given `rolls` go to the breakdown checks in time order."""
        from xpledger.writing.advancing import advance_clock

        with self._backdated_batch(options) as batch:
            advance_clock(batch, batch.rules.calendar.minutes(duration), rolls, stop_at_breakdown)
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
        fee: Amount | None = None,
        paid: Amount | None = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Begin a course. Its XP is held until it ends. `paid` is a price of the referee's."""
        with self._backdated_batch(options) as batch:
            pupil, who = batch.character(name), batch.person(teacher) if teacher else None
            terms = given(method=method, to=to, teacher=who, teacher_level=teacher_level)
            terms.update(given(takes=takes, fee=fee, paid=paid))
            batch.record(start_course(batch.situation(pupil), skill, terms), pupil)
        return batch.outcome

    @write
    def train_finish(
        self, name: str, *, skill: str | None = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """`advance` finishes a course by itself. Before its time is up, this needs a ruling."""
        with self._backdated_batch(options) as batch:
            pupil = batch.character(name)
            finished = finish(course_of(pupil, skill, batch.rules), batch.clock)
            batch.record(replace(finished, named=("skill",) if skill else ()), pupil)
        return batch.outcome

    @write
    def train_cancel(
        self, name: str, *, skill: str | None = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Give up a course, and release its XP."""
        with self._backdated_batch(options) as batch:
            pupil = batch.character(name)
            cancelled = cancellation(course_of(pupil, skill, batch.rules), batch.rules, batch.clock)
            batch.record(replace(cancelled, named=("skill",) if skill else ()), pupil)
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
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give a character a new item. `for_` is the skill that it serves."""
        with self._backdated_batch(options) as batch:
            character, terms = (
                batch.character(owner),
                given(item=item, kind=kind, level=level, for_=for_),
            )
            batch.record(add_item(batch.situation(character), new_id(), terms), character)
        return batch.outcome

    @write
    def item_give(
        self, owner: str, item: str, receiver: str, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Hand an item to another character, patch and all."""
        with self._backdated_batch(options) as batch:
            giver = batch.character(owner)
            handover = give(giver, giver.item_named(item), batch.person(receiver))
            batch.record(handover, giver, batch.character(receiver))
        return batch.outcome

    @write
    def item_remove(self, owner: str, item: str, **options: Unpack[BackdateOptions]) -> Outcome:
        """Record that an item was sold, lost or destroyed."""
        with self._backdated_batch(options) as batch:
            character = batch.character(owner)
            thing = character.item_named(item)
            batch.record(ItemRemoved(item_id=thing.id, item_name=thing.name), character)
        return batch.outcome

    @write
    def breakdown(
        self, owner: str, item: str, *, severity: Severity, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Break an item, or rule on the severity of one that broke by itself."""
        with self._backdated_batch(options) as batch:
            character = batch.character(owner)
            batch.record(break_down(character.item_named(item), batch.clock, severity), character)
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
        fee: Amount = 0,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """In the field, or with `field=False` in a shop. A failed roll is recorded too."""
        with self._backdated_batch(options) as batch:
            character, who = batch.character(owner), batch.person(mechanic) if mechanic else None
            terms = given(item=item, field=field, mechanic=who, severity=severity, takes=takes)
            terms.update(given(roll=roll, time_roll=time_roll, fee=fee))
            attempt = batch.record(repairs.repair(batch.situation(character), terms), character)
            offered = ((roll, attempt.roll), (time_roll, attempt.time_roll))
            batch.unused_rolls += (value for value, used in offered if value and not used)
        return batch.outcome
