"""Moving the clock, at the end of the story or in its past."""

from collections.abc import Iterable

from xpledger import limits
from xpledger.domain.character import Character
from xpledger.domain.dice import given_roll
from xpledger.domain.entry import Timed
from xpledger.domain.features.clock import ClockAdvanced, Due, pass_time
from xpledger.domain.place import Place, during
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.projections.entries import Clock
from xpledger.rules.calendar import Days
from xpledger.suggestions import retry
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import Happening


def advance_clock(
    batch: Batch, minutes: int, rolls: Iterable[int], stop_at_breakdown: bool
) -> None:
    start = batch.clock
    limits.whole(batch.campaign.clock + minutes, "The clock, in minutes,", limits.MINUTES)
    waiting, happened, end = time_passes(batch, minutes, rolls, stop_at_breakdown)
    batch.outcome.happenings = _repairs_ending(waiting, start, end, batch.campaign.days)
    advance = batch.record(ClockAdvanced(clock=start, minutes=end - start), batch.campaign)
    if batch.is_backdated:  # `revise` will derive the same entries, with the same dice.
        return
    for due, event in happened:
        batch.campaign.clock = due.clock
        place = during(advance.place, due.clock - start, due.cause)
        batch.record(event, batch.present(due.stream), place=place, note="")
    batch.campaign.clock = end


def time_passes(
    batch: Batch, minutes: int, rolls: Iterable[int], stop_at_breakdown: bool
) -> tuple[list[Character], list[tuple[Due, Timed]], int]:
    """Gives the characters who wait for the clock, what happens to them, and the final reading."""
    if batch.is_backdated:
        refuse_inside_advance(batch.story, batch.place)
    until, dice = batch.clock + minutes, batch.dice
    waiting = batch.waiting(until)
    dice.insisted += map(given_roll, rolls)
    happened, end = pass_time(waiting, until, dice, stop_at_breakdown=stop_at_breakdown)
    batch.unused_rolls += (roll.value for roll in dice.insisted)
    dice.insisted.clear()
    if end < until:
        left = batch.rules.calendar.duration(until - end)
        batch.outcome.notify(f"Stopped at a breakdown, with {left} to go.")
    return waiting, happened, end


def refuse_inside_advance(story: Story, place: Place) -> None:
    if advance := story.timeline.advance_around(place):
        raise InputError(
            "usage",
            f"That is during the advance of entry {advance.shown_number}, which cannot be cut in "
            "two.",
            retry("To put it before the advance", before=advance.shown_number),
        )


def _repairs_ending(waiting: list[Character], start: int, end: int, days: Days) -> list[Happening]:
    happenings = [
        Happening(
            Clock.at(item.repair_ends, days),
            character.name,
            f"The repair of {item.name} ended: it is {item.state(item.repair_ends)}",
        )
        for character in waiting
        for item in character.items.values()
        if start < item.repair_ends <= end
    ]
    return sorted(happenings, key=lambda each: (each.clock.minutes, each.character, each.summary))
