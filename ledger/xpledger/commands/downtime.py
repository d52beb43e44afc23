"""Game time: the clock, training, items, breakdowns and repairs. Each can be backdated."""

from collections.abc import Iterable
from typing import Annotated, Unpack

from msgspec.structs import replace

from xpledger.commands.asking import request_for
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Paid, Receiver, ToLevel, Trait, Who
from xpledger.commands.operation import write
from xpledger.domain.aggregate import new_id
from xpledger.domain.amendment import given
from xpledger.domain.features import repairs
from xpledger.domain.features.breakdowns import break_down
from xpledger.domain.features.items import ItemRemoved, add_item, give
from xpledger.domain.features.training import cancellation, course_of, finish, start_course
from xpledger.domain.outdated import ask_about_purchase
from xpledger.parameters import FOLDED, MAY_BE_EMPTY, PLAYER, amended_as, naming, needing
from xpledger.rules.currencies import Amount
from xpledger.rules.parts import Severity
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome

Owner = Annotated[Who, "Owner"]
Item = Annotated[str, "Item", naming("item")]
Course = Annotated[Trait | None, "Which course, if there are several."]
Duration = Annotated[str, naming("duration")]
Takes = Annotated[
    Duration | None, "How long", "Such as 6h or 3d, where the rules leave it open.", PLAYER
]
Fee = Annotated[Amount, "Fee", "The {money} paid.", PLAYER, amended_as("fee", "credits")]
HowBad = Annotated[Severity, "Severity", "How bad it is: minor, major or total."]
OwnRoll = Annotated[int | None, needing(lambda rules: rules.repair.rolls)]
WithPatches = needing(lambda rules: rules.breakdown)


class Downtime(CommandBase):
    @write("Move the clock", "Advance")
    def advance(
        self,
        duration: Annotated[
            Duration, "Length of time", "Such as 90min, 6h or 3d.", amended_as("takes")
        ],
        *,
        rolls: Annotated[
            Iterable[int], "Your own d100 rolls for patch checks", amended_as(), WithPatches
        ] = (),
        stop_at_breakdown: Annotated[bool, "Stop at the first breakdown", WithPatches] = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Move the clock: finish training, and check patched items.

        Write the duration as 7min, 100h, 5d, 1mo, 2d4h or 5 days, in the campaign's calendar.
        Your own rolls go to the checks in the order of time.
        """
        from xpledger.writing.advancing import advance_clock

        with self._backdated_batch(options) as batch:
            advance_clock(batch, batch.rules.calendar.minutes(duration), rolls, stop_at_breakdown)
        return batch.outcome

    @write("Begin a course", "Begin", needs=lambda rules: rules.training.methods)
    def train_start(
        self,
        name: Who,
        skill: Trait,
        *,
        method: Annotated[
            str,
            "Method",
            "One of the rules' methods, which a quote lists.",
            naming("method"),
            PLAYER,
        ],
        to: Annotated[ToLevel, FOLDED] = None,
        teacher: Annotated[str | None, "Teacher", naming("teacher"), PLAYER] = None,
        teacher_level: Annotated[
            int | None,
            "The teacher's level",
            "For a teacher who is not on the ledger.",
            PLAYER,
            FOLDED,
        ] = None,
        takes: Takes = None,
        fee: Fee | None = None,
        paid: Paid = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Begin a course. Its XP is held until it ends."""
        with self._backdated_batch(options) as batch:
            pupil, who = batch.character(name), batch.person(teacher) if teacher else None
            terms = given(method=method, to=to, teacher=who, teacher_level=teacher_level)
            terms.update(given(takes=takes, fee=fee, paid=paid))
            ask_about_purchase(pupil, batch.rules, batch.world, skill, to, paid)
            batch.record(start_course(batch.situation(pupil), skill, terms), pupil)
        return batch.outcome

    request_train = request_for(
        train_start,
        "Ask for a course",
        name="request_train",
        by_rule_unless=["teacher_level", "takes", "fee", "paid"],
    )

    @write("Finish a course", "Finish the course")
    def train_finish(
        self, name: Who, *, skill: Course = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Finish a course early, by a ruling.

        `advance` finishes a course by itself when its time is up.
        """
        with self._backdated_batch(options) as batch:
            pupil = batch.character(name)
            finished = finish(course_of(pupil, skill, batch.rules), batch.clock)
            batch.record(replace(finished, named=("skill",) if skill else ()), pupil)
        return batch.outcome

    @write("Cancel a course", "Cancel the course")
    def train_cancel(
        self, name: Who, *, skill: Course = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Give up a course, and release its XP."""
        with self._backdated_batch(options) as batch:
            pupil = batch.character(name)
            cancelled = cancellation(course_of(pupil, skill, batch.rules), batch.rules, batch.clock)
            batch.record(replace(cancelled, named=("skill",) if skill else ()), pupil)
        return batch.outcome

    @write("Add an item", "Add")
    def item_add(
        self,
        owner: Owner,
        item: Annotated[str, "Item"],
        *,
        kind: Annotated[
            str, "Kind", "One that the rules name, or gear.", naming("kind of item")
        ] = "gear",
        level: Annotated[int | None, "Level", "For a robot."] = None,
        for_: Annotated[
            Trait | None, "The {skill} that it serves", amended_as("for_", "skill"), MAY_BE_EMPTY
        ] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give a character a new item."""
        with self._backdated_batch(options) as batch:
            character = batch.character(owner)
            terms = given(item=item, kind=kind, level=level, for_=for_)
            batch.record(add_item(batch.situation(character), new_id(), terms), character)
        return batch.outcome

    @write("Hand over an item", "Hand over")
    def item_give(
        self, owner: Owner, item: Item, receiver: Receiver, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Hand an item to another character, patch and all."""
        with self._backdated_batch(options) as batch:
            giver = batch.character(owner)
            handover = give(giver, giver.item_named(item), batch.person(receiver))
            batch.record(handover, giver, batch.character(receiver))
        return batch.outcome

    @write("Remove an item", "Remove")
    def item_remove(self, owner: Owner, item: Item, **options: Unpack[BackdateOptions]) -> Outcome:
        """Record that an item was sold, lost or destroyed."""
        with self._backdated_batch(options) as batch:
            character = batch.character(owner)
            thing = character.item_named(item)
            batch.record(ItemRemoved(item_id=thing.id, item_name=thing.name), character)
        return batch.outcome

    @write("Break an item", "Record it")
    def breakdown(
        self, owner: Owner, item: Item, *, severity: HowBad, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Break an item, or rule on one that broke by itself."""
        with self._backdated_batch(options) as batch:
            character = batch.character(owner)
            batch.record(break_down(character.item_named(item), batch.clock, severity), character)
        return batch.outcome

    @write("Repair an item", "Repair")
    def repair(
        self,
        owner: Owner,
        item: Item,
        *,
        field: Annotated[
            bool, "Where", "A patch in the field may fail again. A shop's repair lasts."
        ],
        mechanic: Annotated[
            str | None,
            "Mechanic",
            "Default: the owner in the field, the shop's own in a shop.",
            naming("other character"),
            MAY_BE_EMPTY,
        ] = None,
        severity: Annotated[HowBad | None, MAY_BE_EMPTY] = None,
        roll: Annotated[OwnRoll, "Your own d100 roll for success"] = None,
        time_roll: Annotated[OwnRoll, "Your own roll for the time"] = None,
        takes: Annotated[Takes, needing(lambda rules: not rules.repair.rolls)] = None,
        fee: Fee = 0,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Try a repair, in the field or in a shop. One that fails is recorded too."""
        with self._backdated_batch(options) as batch:
            character, who = batch.character(owner), batch.person(mechanic) if mechanic else None
            terms = given(item=item, field=field, mechanic=who, severity=severity, takes=takes)
            terms.update(given(roll=roll, time_roll=time_roll, fee=fee))
            attempt = batch.record(repairs.repair(batch.situation(character), terms), character)
            offered = ((roll, attempt.roll), (time_roll, attempt.time_roll))
            batch.unused_rolls += (n for n, used in offered if n is not None and not used)
        return batch.outcome
