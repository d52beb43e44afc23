"""The law of corrections: the story becomes what it would be if it had been typed right.

From the place of the change, the typed entries are played forward through the decisions that the
commands use. Derived entries are made afresh as time passes, and are then matched with those on
record by their questions. Nothing links an award to what it paid for: a typed entry is harmed if
it now has a fault that it did not have.

The walk only ever moves forward. It begins with the characters whom the correction touches, and
takes in another at the place where a change first reaches them.
"""

import heapq
import operator
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import count, product
from typing import TypeVar

from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.check import check
from xpledger.domain.dice import Dice, Question
from xpledger.domain.entry import Entry, Matter, Timed, recast
from xpledger.domain.faults import Fault, orphaned, uncovered
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.clock import Due, all_due, happening, next_due
from xpledger.domain.features.training import TrainingFinished, TrainingStarted
from xpledger.domain.fold import by_place, fold
from xpledger.domain.kinds import DECLARED, Reach, decided
from xpledger.domain.place import END, Place, during, session_start
from xpledger.domain.world import KnowHow, Situation
from xpledger.errors import InputError
from xpledger.history.asked import as_asked, question_of
from xpledger.history.bookmark import situation_of
from xpledger.history.revision import Consequences, Failing, Remedies, Revision, waiting_since
from xpledger.history.timeline import Timeline
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class Decider:
    """Walks a revision under each set of remedies that it is asked about, once."""

    def __init__(self, revision: Revision, dice: Dice) -> None:
        self._revision, self._dice = revision, dice
        self._found: dict[Remedies, Consequences] = {}

    def follow(self, remedies: Remedies) -> Consequences:
        if remedies not in self._found:
            self._found[remedies] = _Walk(self._revision, remedies, self._dice.copy()).run()
        return self._found[remedies]

    def ways_forward(self, tried: Remedies) -> list[Remedies]:
        """The remedies, fewest first, with which the correction would go through."""
        ways: list[Remedies] = []
        for added in sorted(product((True, False), repeat=len(tried)), key=sum):
            way = Remedies(*map(operator.or_, tried, added))
            adds_to_a_known_way = any(all(map(operator.le, known, way)) for known in ways)
            if not adds_to_a_known_way and way != tried and self.follow(way).go_through(way):
                ways.append(way)
        return ways

    def all_failing(self, tried: Remedies) -> list[Failing]:
        """What fails, and whatever else a cascade would then void, in story order."""
        failing = self.follow(tried).failing
        if tried.cascade:
            return failing
        listed = {entry.origin for entry, _ in failing}
        cascaded = self.follow(tried._replace(cascade=True)).cascaded
        further = [each for each in cascaded if each[0].origin not in listed]
        return sorted([*failing, *further], key=lambda each: each[0].place)


class _Walk:
    """One pass in story order. It is also the world that its checks and decisions see."""

    def __init__(self, revision: Revision, remedies: Remedies, dice: Dice) -> None:
        self._revision, self._remedies, self._dice = revision, remedies, dice
        self._found = Consequences(dice)
        self._timeline = revision.after.timeline
        self._campaign = revision.before.records.campaign_id
        self._states: dict[str, Aggregate] = {}
        #: What is still to come. At one place, an entry on record goes before what falls due.
        self._queue: list[tuple[Place, bool, int, int, Entry | Due]] = []
        self._ticket = count()
        self._helpers_asked: set[str] = set()
        #: The courses and items that the change has reached. The others' entries stay as they are.
        self._disturbed: set[Matter | None] = set()
        self._time_changed = False
        #: Derived entries by question: those on record that are still to be matched, and the new.
        self._recorded: dict[Question, Entry] = {}
        self._derived: dict[Question, Entry] = {}
        self._places: dict[Question, Place] = {}
        self.format_1, self.last_session = revision.before.format_1, self._timeline.last_session
        self._place = min((entry.place for entry in revision.difference), default=END)

    def rules_at(self, place: Place) -> Ruleset:
        return self._timeline.rules_at(place)

    def clock_at(self, place: Place) -> int:
        return self._timeline.clock_at(place)

    def days_at(self, place: Place) -> Days:
        return self._timeline.days_at(place)

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow:
        if isinstance(walked := self._states.get(stream), Character):
            return KnowHow.of(walked, skill)
        return self._revision.after.know_how(stream, skill, place)

    def run(self) -> Consequences:
        revision, changed = self._revision, list(self._revision.difference)
        if self.last_session < revision.before.last_session:
            unstarted = session_start(self.last_session + 1)
            self._place = min(self._place, unstarted)
            orphans = revision.before.records.streams_since(unstarted)
        else:
            orphans = []
        start = self._place
        if any(entry.originator_id == self._campaign for entry in changed):
            changed += self._walk_the_campaign()
        self._place = start
        self._reach(changed)
        self._admit(orphans)
        self._walk()
        self._match_derived()
        return self._found

    def _walk_the_campaign(self) -> list[Entry]:
        """First, because the characters' entries rest on its clock and rules. Gives the voids."""
        self._admit([self._campaign])
        self._walk()
        voids = [entry for entry, _ in self._found.cascaded]
        outcomes = {old.number: new for old, new in self._found.amendments}
        gone = {entry.number for entry in voids}
        story = self._revision.stream(self._campaign).story
        self._timeline = Timeline(
            [outcomes.get(e.number, e) for e in story if e.number not in gone]
        )
        return voids

    def _walk(self) -> None:
        while self._queue:
            self._place, _, _, _, item = heapq.heappop(self._queue)
            if isinstance(item, Due):
                self._fall_due(item)
                continue
            events = [item]
            while self._queue and isinstance(other := self._queue[0][-1], Entry):
                if other.number != item.number:
                    break
                events.append(other)
                heapq.heappop(self._queue)
            self._step(sorted(events, key=operator.attrgetter("is_copy")))

    def _reach(self, entries: list[Entry]) -> None:
        """Take in everyone whom changes to some entries can reach, and disturb their matters."""
        before, streams = self._revision.before, set[str]()
        earliest: dict[Reach, Place] = {}
        for entry in entries:
            reach = DECLARED[type(entry)].reach
            earliest[reach] = min(entry.place, earliest.get(reach, END))
            streams.update(entry.streams)
            self._disturbed.add(entry.matter)
            if isinstance(entry, CharacterRetired):
                story = self._revision.stream(entry.originator_id).story
                self._disturbed.update(e.matter for e in story if isinstance(e, TrainingStarted))
            if reach is Reach.HELPED:
                for helper in set(entry.streams) - self._helpers_asked:
                    self._helpers_asked.add(helper)
                    streams.update(before.records.helped_by(helper))
        if Reach.WAITING in earliest:
            self._time_changed = True
            streams |= waiting_since(before, earliest[Reach.WAITING])
        if Reach.EVERYONE in earliest:
            streams.update(before.records.streams_since(earliest[Reach.EVERYONE]))
        self._admit(streams - {self._campaign})

    def _admit(self, streams: Iterable[str], done: int = 0) -> None:
        """Fold each stream up to here, and queue the rest of it but for the entry `done`."""
        for stream in sorted(set(streams) - self._states.keys()):
            change = self._revision.stream(stream)
            reached = bisect_left(change.story, self._place, key=by_place)
            state = fold(self._revision.before.records.empty(stream), change.story[:reached])
            self._states[stream] = state
            for entry in change.story[reached:]:
                if entry.number == done:
                    continue
                heapq.heappush(
                    self._queue, (entry.place, False, entry.number, next(self._ticket), entry)
                )
                if question := question_of(self._revision.before, entry):
                    self._places[question] = entry.place
                    if entry.origin not in change.ruled:
                        self._recorded[question] = entry
            if isinstance(state, Character):
                for due in all_due(state):
                    self._schedule(state, due.matter)

    def _step(self, events: list[Entry]) -> None:
        """One entry on record, as its events on the streams that have been taken in."""
        entry, remedies = events[0], self._remedies
        question = entry.matter and question_of(self._revision.before, entry)
        if question and self._recorded.get(question) is entry:
            if not self._is_disturbed(entry.matter):
                del self._recorded[question]
                entry.apply(self._states[entry.originator_id])
            return
        new = entry if entry.is_copy else self._decide(entry)
        faults = (new,) if isinstance(new, Fault) else ()
        new = entry if isinstance(new, Fault) else new
        versions = events if new is entry else self._on_each_stream(new)
        failing = [(entry, faults)] if faults else list(self._newly_failing(versions))
        waived = remedies.ruling and all(found[0].code != "orphaned" for _, found in failing)
        if failing and remedies.cascade and not (waived or entry.origin in self._revision.subjects):
            versions = self._on_each_stream(entry)
            self._found.cascaded.append((versions[0], failing[0][1]))
            self._changed(entry)
            return
        self._found.failing += failing
        for event in versions:
            event.apply(self._states[event.originator_id])
        if new is not entry:
            self._found.amendments.append((entry, new))
            self._changed(entry, new)
        elif self._is_disturbed(entry.matter):
            self._schedule_for(versions)
        self._entail(new)

    def _changed(self, *versions: Entry) -> None:
        """What the campaign's own changes reach is found once, when they are all known."""
        if versions[0].originator_id != self._campaign:
            self._reach(list(versions))
            for version in versions:
                self._schedule_for(self._on_each_stream(version))

    def _on_each_stream(self, entry: Entry) -> list[Entry]:
        self._admit(entry.streams, done=entry.number)
        return [replace(entry, originator_id=stream) for stream in entry.streams]

    def _decide(self, entry: Entry) -> Entry | Fault:
        """It stays as recorded, unless the change has altered what it would be decided from."""
        if not (DECLARED[type(entry)].decide or isinstance(entry, Timed)):
            return entry
        revision, stream = self._revision, entry.originator_id
        amended = entry.origin in revision.amended
        reprice = amended or self._remedies.reprice
        now = situation_of(self._states[stream], entry.place, self, self._dice, reprice)
        new = _attempt(entry, now)
        old = revision.stream(stream).old.get(entry.origin)
        if new != entry and old and not amended:
            was = revision.stream(stream).was.before(old.place)
            then = situation_of(was, old.place, revision.before, self._dice.copy(), reprice)
            asked = as_asked(entry, then)
            new, usual = _attempt(asked, now), _attempt(asked, then)
            if _retimed(usual, now.clock) == new:
                new = _retimed(entry, now.clock)
        return entry if new == entry else new

    def _newly_failing(self, events: list[Entry]) -> Iterator[Failing]:
        for event in events:
            if faults := check(event, self._states[event.originator_id], self):
                change = self._revision.stream(event.originator_id)
                known = list(change.ruled.get(event.origin, ()))
                if old := change.old.get(event.origin):
                    known += check(old, change.was.before(old.place), self._revision.before)
                if new := uncovered(faults, known):
                    yield event, new

    def _is_disturbed(self, matter: Matter | None) -> bool:
        return matter is not None and (self._time_changed or matter in self._disturbed)

    def _schedule_for(self, events: list[Entry]) -> None:
        for event in events:
            if isinstance(state := self._states[event.originator_id], Character) and event.matter:
                self._schedule(state, event.matter)

    def _schedule(self, character: Character, matter: Matter) -> None:
        due = self._is_disturbed(matter) and next_due(character, matter)
        if not due or due.clock > self._timeline.clock:
            return
        place = self._timeline.place_at(due.clock, due.cause)
        if (recorded := self._places.get(due.question, ()))[:-1] == place[:-1]:
            place = recorded
        if place < self._place:  # Format 1 left it overdue, so it happens as soon as it can.
            place = during(self._place, 0, due.cause)
        heapq.heappush(self._queue, (place, True, due.cause, next(self._ticket), due))

    def _fall_due(self, due: Due) -> None:
        character = self._states[due.stream]
        assert isinstance(character, Character)
        if next_due(character, due.matter) == due:  # Otherwise a typed entry has come first.
            self._derive(happening(due, character, self._dice), character, self._place)
            self._schedule(character, due.matter)

    def _entail(self, entry: Entry) -> None:
        state = self._states[entry.originator_id]
        for event in entry.entails(state, self.rules_at(entry.place)):
            assert event.question
            self._disturbed.add(event.matter)
            self._derive(event, state, during(entry.place, 0, event.question[1]))

    def _derive(self, event: Entry, state: Aggregate, place: Place) -> None:
        event = _retimed(replace(event, originator_id=state.id, place=place), self.clock_at(place))
        assert event.question
        event.apply(state)
        self._derived[event.question] = event

    def _match_derived(self) -> None:
        for question, event in self._derived.items():
            if not (old := self._recorded.pop(question, None)):
                self._found.appearing.append(event)
                continue
            new = replace(recast(old, event), originator_id=event.originator_id, place=event.place)
            if isinstance(old, TrainingFinished) and isinstance(new, TrainingFinished):
                new = replace(new, derived=old.derived)  # Format 1's do not say so.
            if new != old:
                self._found.amendments.append((old, new))
        self._found.going += self._recorded.values()


def _attempt(entry: Entry, at: Situation) -> Entry | Fault:
    """A command that could not have been given there makes no sense there."""
    try:
        return decided(entry, at)
    except InputError as error:
        return orphaned(error.message)


Decided = TypeVar("Decided", bound=Entry | Fault)


def _retimed(entry: Decided, clock: int) -> Decided:
    return replace(entry, clock=clock) if isinstance(entry, Timed) else entry
