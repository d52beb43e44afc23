"""What a correction does to the rest of the story.

Points are fungible, so nothing links an award to what it paid for. The consequences are found by
checking the story as it would be, and comparing its faults with those that it had before.
"""

import heapq
import operator
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.checks import check
from xpledger.domain.checks.spending import Priced, price_due
from xpledger.domain.checks.world import KnowHow
from xpledger.domain.events import kinds_of
from xpledger.domain.events.base import Entry, Timed
from xpledger.domain.events.campaign import ClockAdvanced, RulesAdopted, SessionStarted
from xpledger.domain.events.corrections import RulingMade
from xpledger.domain.events.equipment import ItemGiven
from xpledger.domain.events.training import TrainingEnded, TrainingFinished
from xpledger.domain.faults import Fault
from xpledger.domain.fold import by_place, story_of
from xpledger.domain.place import Place
from xpledger.history.story import KNOW_HOW, Story
from xpledger.rules.model import Ruleset


class Remedies(NamedTuple):
    """What the referee allows for entries that newly fail. They work in this order."""

    reprice: bool = False
    cascade: bool = False
    ruling: bool = False


@dataclass
class Consequences:
    #: Each entry that must follow the correction, with its next version.
    amendments: list[tuple[Entry, Entry]] = field(default_factory=list)
    voids: list[Entry] = field(default_factory=list)
    #: Each entry that stays, with the faults that it did not have before.
    failing: list[tuple[Entry, tuple[Fault, ...]]] = field(default_factory=list)

    def go_through(self, remedies: Remedies) -> bool:
        return all(remedies.ruling and faults[0].code != "orphaned" for _, faults in self.failing)


class _Stream(NamedTuple):
    story: list[Entry]
    #: For each original entry, the faults that are not new.
    known: dict[int, tuple[Fault, ...]]
    #: The entries that the correction takes out of the story or puts into it.
    difference: list[Entry]


class Revision:
    """The story before some pending events, and after. `subjects` are never voided."""

    def __init__(self, before: Story, after: Story, subjects: Collection[int]) -> None:
        self.before, self.after, self.subjects = before, after, subjects
        self._streams: dict[str, _Stream] = {}
        difference = [entry for stream in after.pending for entry in self.stream(stream).difference]
        self.moves_clock = any(isinstance(entry, ClockAdvanced) for entry in difference)
        self.reach = {*after.pending, *self._reached_by(difference)}

    def follow(self, remedies: Remedies) -> Consequences:
        """Walk the story of everyone reached. If the walk reaches someone new, start it again."""
        group = set(self.reach)
        while True:
            found = _Walk(self, group, remedies).run()
            passed_on = (old for old, new in found.amendments if _passes_on(old, new))
            changed = [*found.voids, *passed_on]
            reached = self._reached_by(changed).union(*(entry.streams for entry in changed))
            if reached <= group:
                return found
            group |= reached

    def ways_forward(self, tried: Remedies) -> list[Remedies]:
        """The remedies, fewest first, with which the correction would go through."""
        ways: list[Remedies] = []
        for added in sorted(product((True, False), repeat=len(tried)), key=sum):
            way = Remedies(*map(operator.or_, tried, added))
            adds_to_a_known_way = any(all(map(operator.le, known, way)) for known in ways)
            if not adds_to_a_known_way and way != tried and self.follow(way).go_through(way):
                ways.append(way)
        return ways

    def stream(self, stream: str) -> _Stream:
        if stream not in self._streams:
            events, pending = self.before.events(stream), self.after.pending.get(stream)
            old = story_of(events)
            new = story_of(events + pending) if pending else old
            changed = {entry.number for entry in old} ^ {entry.number for entry in new}
            difference = [entry for entry in (*old, *new) if entry.number in changed]
            known = {entry.origin: faults for entry, faults in self.before.faults(stream, old)}
            # An entry that comes back into the story is still covered by the rulings on it.
            if returning := {e.origin for e in difference if e.number <= self.before.recorded}:
                returning -= {entry.origin for entry in old}
                for entry in new:
                    if isinstance(entry, RulingMade) and entry.target in returning:
                        known[entry.target] = known.get(entry.target, ()) + entry.faults
            self._streams[stream] = _Stream(new, known, difference)
        return self._streams[stream]

    def names_price(self, entry: Entry) -> bool:
        """Whether the price is the referee's own, from this very command's `--paid`."""
        return entry.number > self.before.recorded and not any(
            old.origin == entry.origin and old.number < entry.number and _paid(old) == _paid(entry)
            for old in self.stream(entry.originator_id).difference
        )

    def _reached_by(self, entries: list[Entry]) -> set[str]:
        """The earliest entry of a kind reaches all that the later ones do, so only it is asked."""
        records, reached = self.before.records, set[str]()
        if advances := [e.place for e in entries if isinstance(e, ClockAdvanced)]:
            reached.update(records.streams_since(min(advances), kinds_of(Timed)))
        if turns := [e.place for e in entries if isinstance(e, RulesAdopted | SessionStarted)]:
            reached.update(records.streams_since(min(turns)))
        helpers = {stream for e in entries if isinstance(e, KNOW_HOW) for stream in e.streams}
        return reached.union(*map(records.helped_by, helpers))


def uncovered(faults: tuple[Fault, ...], known: tuple[Fault, ...]) -> tuple[Fault, ...]:
    return tuple(fault for fault in faults if not any(old.covers(fault) for old in known))


def _passes_on(old: Entry, new: Entry) -> bool:
    """Whether an amendment changes what a character has or knows, and so may reach others."""
    if isinstance(old, TrainingFinished) and isinstance(new, TrainingFinished):
        return (old.skill, old.level) != (new.skill, new.level)
    return isinstance(old, ItemGiven)


def _paid(entry: Entry) -> int | None:
    return entry.xp if isinstance(entry, Priced) else None


class _Walk:
    """One pass, in story order, through the entries of a group. It is the checks' world."""

    def __init__(self, revision: Revision, group: set[str], remedies: Remedies) -> None:
        self._revision, self._remedies = revision, remedies
        self._states: dict[str, Aggregate] = {
            s: revision.after.records.empty(s) for s in sorted(group)
        }
        self._found = Consequences()
        self.last_session = revision.after.last_session

    def rules_at(self, place: Place) -> Ruleset:
        return self._revision.after.rules_at(place)

    def clock_at(self, place: Place) -> int:
        return self._revision.after.clock_at(place)

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow:
        if isinstance(walked := self._states.get(stream), Character):
            return KnowHow.of(walked, skill)
        return self._revision.after.know_how(stream, skill, place)

    def run(self) -> Consequences:
        stories = (self._revision.stream(stream).story for stream in self._states)
        for _, together in groupby(heapq.merge(*stories, key=by_place), lambda e: e.number):
            self._step(list(together))
        return self._found

    def _step(self, events: list[Entry]) -> None:
        """One entry, which is two events if it is a handover."""
        old, remedies = events[0], self._remedies
        subject = old.origin in self._revision.subjects
        events = [self._carried_forward(event) for event in events]
        failing = list(self._newly_failing(events))
        codes = {fault.code for _, faults in failing for fault in faults}
        if remedies.reprice and "mispriced" in codes and not self._revision.names_price(old):
            events = [self._repriced(event) for event in events]
            failing = list(self._newly_failing(events))
        waived = remedies.ruling and "orphaned" not in codes
        if failing and remedies.cascade and not (subject or waived):
            self._found.voids.append(old)
            return
        self._found.failing += failing
        if events[0] is not old:
            self._found.amendments.append((old, events[0]))
        for event in events:
            event.apply(self._states[event.originator_id])

    def _newly_failing(self, events: list[Entry]) -> Iterator[tuple[Entry, tuple[Fault, ...]]]:
        for event in events:
            if faults := check(event, self._states[event.originator_id], self):
                had = self._revision.stream(event.originator_id).known.get(event.origin, ())
                if new := uncovered(faults, had):
                    yield event, new

    def _carried_forward(self, event: Entry) -> Entry:
        """An entry's record of the clock, its course or an item handed on follows a correction."""
        if self._revision.moves_clock and isinstance(event, Timed):
            clock = self.clock_at(event.place)
            event = event if clock == event.clock else replace(event, clock=clock)
        if isinstance(event, TrainingEnded):
            pupil = self._states[event.originator_id]
            course = pupil.courses.get(event.course) if isinstance(pupil, Character) else None
            if course and (course.skill, course.level) != (event.skill, event.level):
                return replace(event, skill=course.skill, level=course.level)
        if isinstance(event, ItemGiven):
            giver = self._states.get(event.giver.id)
            item = giver.items.get(event.item.id) if isinstance(giver, Character) else None
            return event if item in (None, event.item) else replace(event, item=item)
        return event

    def _repriced(self, event: Entry) -> Entry:
        character = self._states[event.originator_id]
        assert isinstance(event, Priced)
        assert isinstance(character, Character)
        price = price_due(event, character, self.rules_at(event.place))
        return replace(event, xp=price.xp, working=price.working)
