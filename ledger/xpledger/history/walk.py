"""One pass over the story after a correction, in story order.

It only ever moves forward. It begins with the characters whom the correction touches, and takes in
another at the place where a change first reaches them.
"""

import datetime
import heapq
from bisect import bisect_left
from collections.abc import Container, Iterable
from itertools import count
from operator import attrgetter

from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.dice import DerivationKey, Dice
from xpledger.domain.entry import CourseOrItemId, Entry
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.features.balances import XpAwarded
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.clock import Due, all_due, happening, next_due
from xpledger.domain.features.training import TrainingStarted
from xpledger.domain.fold import by_place, fold
from xpledger.domain.kinds import DECLARED, Reach
from xpledger.domain.place import END, Place, during, session_end, session_start
from xpledger.domain.world import KnowHow
from xpledger.history.derived_entries import DerivedEntries
from xpledger.history.intent import derivation_key_of
from xpledger.history.remedies import Failing, Remedies
from xpledger.history.revision import Consequences, Revision, waiting_since
from xpledger.history.timeline import Timeline
from xpledger.history.typed_entries import TypedEntries, retimed
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class Walk:
    """It also serves its own checks and decisions as their `World`."""

    def __init__(
        self, revision: Revision, remedies: Remedies, dice: Dice, must_void: Container[int]
    ) -> None:
        """`must_void` are levels that an earlier walk found were bought with one that fails."""
        self._must_void = must_void
        self._revision, self._remedies, self._dice = revision, remedies, dice
        self._found = Consequences(dice)
        self._timeline = revision.after.timeline
        self._campaign = revision.before.records.campaign_id
        self._typed = TypedEntries(revision, self, dice, remedies.reprice)
        self._derived = DerivedEntries()
        #: The derivation keys of the derived entries in the queue, by their numbers.
        self._derivation_keys: dict[int, DerivationKey] = {}
        self._states: dict[str, Aggregate] = {}
        #: What is still to come. At one place, an entry on record goes before what falls due.
        self._queue: list[tuple[Place, bool, int, int, Entry | Due]] = []
        self._ticket = count()
        self._helpers_asked: set[str] = set()
        changed = (*revision.difference, *revision.renumbered)
        self._place = min((entry.place for entry in changed), default=END)
        self.format_1, self.last_session = revision.before.format_1, self._timeline.last_session

    def rules_at(self, place: Place) -> Ruleset:
        return self._timeline.rules_at(place)

    def clock_at(self, place: Place) -> int:
        return self._timeline.clock_at(place)

    def days_at(self, place: Place) -> Days:
        return self._timeline.days_at(place)

    def session_day(self, session: int) -> datetime.date | None:
        return self._timeline.session_day(session)

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow:
        if isinstance(walked := self._states.get(stream), Character):
            return KnowHow.of(walked, skill)
        return self._revision.after.know_how(stream, skill, place)

    def run(self) -> Consequences:
        before, changed, orphans = self._revision.before, list(self._revision.difference), []
        if self.last_session < before.last_session:
            unstarted = session_start(self.last_session + 1)
            self._place = min(self._place, unstarted)
            orphans = before.records.streams_since(unstarted)
        if any(entry.originator_id == self._campaign for entry in changed):
            changed += self._walk_the_campaign()
        self._reach(changed)
        # Renumbered entries are checked again, because a rule may count by game session.
        self._include([*orphans, *(entry.originator_id for entry in self._revision.renumbered)])
        self._walk()
        self._derived.compare(self._found)
        del self._typed  # It refers back to the walk, and would keep every history in memory.
        return self._found

    def _walk_the_campaign(self) -> list[Entry]:
        """It goes first, as characters depend on its clock and rules. Gives what it voided."""
        start = self._place
        self._include([self._campaign])
        self._walk()
        self._place = start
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
            elif key := self._derivation_keys.get(item.number):
                if not self._derived.is_affected(item.course_or_item_id):
                    self._derived.let_stand(key)
                    item.apply(self._states[item.originator_id])
            else:
                self._step(self._with_copies(item))

    def _with_copies(self, event: Entry) -> list[Entry]:
        """An entry's events on every stream that the walk includes."""
        events = [event]
        while self._queue and isinstance(other := self._queue[0][-1], Entry):
            if other.number != event.number:
                break
            events.append(other)
            heapq.heappop(self._queue)
        return sorted(events, key=attrgetter("is_copy"))

    def _step(self, events: list[Entry]) -> None:
        entry, remedies, states = events[0], self._remedies, self._states
        new = entry if entry.is_copy else self._typed.decide(entry, states[entry.originator_id])
        if entry.origin in self._must_void:
            new = orphaned("It was bought for one sum with a level that would fail.")
        if isinstance(new, Fault):
            failing: list[Failing] = [(entry, (new,))]
            new = entry
        else:
            events = events if new is entry else self._on_each_stream(new)
            judged = ((e, self._typed.new_faults(e, states[e.originator_id])) for e in events)
            failing = [(event, faults) for event, faults in judged if faults]
        waived = remedies.ruling and all(faults[0].code != "orphaned" for _, faults in failing)
        if failing and remedies.cascade and not (waived or entry.origin in self._revision.subjects):
            self._found.cascaded.append((self._on_each_stream(entry)[0], failing[0][1]))
            self._changed(entry)
            return
        self._found.failing += failing
        for event in events:
            event.apply(states[event.originator_id])
        if new is not entry:
            self._found.amendments.append((entry, new))
            self._changed(entry, new)
        else:
            self._schedule_for(events)
        self._derive_at_once(new)

    def _changed(self, *versions: Entry) -> None:
        """Follow up a changed entry. `run` follows up the campaign's own, all together."""
        if versions[0].originator_id != self._campaign:
            self._reach(versions)
            for version in versions:
                self._schedule_for(self._on_each_stream(version))

    def _on_each_stream(self, entry: Entry) -> list[Entry]:
        self._include(entry.streams, done=entry.number)
        return [replace(entry, originator_id=stream) for stream in entry.streams]

    def _reach(self, entries: Iterable[Entry]) -> None:
        """Include everyone whom some changed entries can reach, and mark the courses and items."""
        before, streams, affected = self._revision.before, set[str](), self._derived.affected
        earliest: dict[Reach, Place] = {}
        for entry in entries:
            reach = DECLARED[type(entry)].reach
            earliest[reach] = min(entry.place, earliest.get(reach, END))
            streams.update(entry.streams)
            affected.add(entry.course_or_item_id)
            if isinstance(entry, CharacterRetired):
                story = self._revision.stream(entry.originator_id).story
                affected.update(
                    e.course_or_item_id for e in story if isinstance(e, TrainingStarted)
                )
            if reach is Reach.SESSION:
                bounds = entry.place, session_end(entry.session)
                awards = before.records.placed(*bounds, kinds=[XpAwarded.kind])
                streams.update(award.originator_id for award in awards)
            if reach is Reach.HELPED:
                for helper in set(entry.streams) - self._helpers_asked:
                    self._helpers_asked.add(helper)
                    streams.update(before.records.helped_by(helper))
        if Reach.WAITING in earliest:
            self._derived.all_affected = True
            streams |= waiting_since(before, earliest[Reach.WAITING])
        if Reach.EVERYONE in earliest:
            streams.update(before.records.streams_since(earliest[Reach.EVERYONE]))
        self._include(streams - {self._campaign})

    def _include(self, streams: Iterable[str], done: int = 0) -> None:
        """Fold each stream up to the present place, and queue its later entries except `done`."""
        before = self._revision.before
        for stream in sorted({each for each in streams if each not in self._states}):
            change = self._revision.stream(stream)
            reached = bisect_left(change.story, self._place, key=by_place)
            self._states[stream] = state = fold(
                before.records.empty(stream), change.story[:reached]
            )
            for entry in change.story[reached:]:
                if entry.number != done:
                    self._enqueue(entry.place, False, entry.number, entry)
                if entry.origin not in change.ruled and (key := derivation_key_of(before, entry)):
                    self._derivation_keys[entry.number] = key
                    self._derived.expect(key, entry)
            if isinstance(state, Character):
                for due in all_due(state):
                    self._schedule(state, due.course_or_item_id)

    def _enqueue(self, place: Place, is_due: bool, number: int, item: Entry | Due) -> None:
        heapq.heappush(self._queue, (place, is_due, number, next(self._ticket), item))

    def _schedule_for(self, events: list[Entry]) -> None:
        for event in events:
            if event.course_or_item_id and isinstance(
                state := self._states[event.originator_id], Character
            ):
                self._schedule(state, event.course_or_item_id)

    def _schedule(self, character: Character, subject: CourseOrItemId) -> None:
        due = self._derived.is_affected(subject) and next_due(character, subject)
        if due and due.clock <= self._timeline.clock:
            place = self._derived.place_of(due, self._timeline)
            if place < self._place:  # Format 1 left it overdue, so it happens as soon as it can.
                place = during(self._place, 0, due.cause)
            self._enqueue(place, True, due.cause, due)

    def _fall_due(self, due: Due) -> None:
        character = self._states[due.stream]
        assert isinstance(character, Character)
        if (
            next_due(character, due.course_or_item_id) == due
        ):  # Otherwise a typed entry has come first.
            self._derive(happening(due, character, self._dice), character, self._place)
            self._schedule(character, due.course_or_item_id)

    def _derive_at_once(self, entry: Entry) -> None:
        state = self._states[entry.originator_id]
        for event in entry.derived_at_once(state, self.rules_at(entry.place)):
            assert event.derivation_key
            self._derived.affected.add(event.course_or_item_id)
            self._derive(event, state, during(entry.place, 0, event.derivation_key[1]))

    def _derive(self, event: Entry, state: Aggregate, place: Place) -> None:
        event = retimed(replace(event, originator_id=state.id, place=place), self.clock_at(place))
        event.apply(state)
        self._derived.add(event)
