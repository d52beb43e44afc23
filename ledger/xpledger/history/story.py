"""The story of a whole campaign, as it stood once a certain entry had been recorded."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from xpledger.domain.character import Character
from xpledger.domain.check import check
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import BatchUndone, Correction, EntryRestored, Remark
from xpledger.domain.fold import Corrections, by_place, recorded_by, story_of
from xpledger.domain.kinds import Reach, kinds_of, reaching
from xpledger.domain.place import END, Place
from xpledger.domain.world import KnowHow
from xpledger.history.records import Records
from xpledger.history.remedies import Failing
from xpledger.history.skill_history import SkillHistory
from xpledger.history.timeline import Timeline
from xpledger.lazy import lazy
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset

#: A batch with fewer entries than this is read whole, which is quicker than searching it.
LARGE_BATCH = 1_000
_RECENT = 200
#: Each entry whose check is put off holds a copy of its character, with every item.
MOST_DEFERRED = 1_000


class Story:
    """Reads each stream only when it is asked for. It also serves checks as their `World`."""

    def __init__(self, records: Records, recorded: int, pending: Iterable[Entry] = ()) -> None:
        """`pending` are the events of a batch that has not been saved."""
        self.records = records
        self.recorded = recorded
        self.pending: dict[str, list[Entry]] = {}
        for event in pending:
            self.pending.setdefault(event.originator_id, []).append(event)
        #: What `trail.trail_of` has found, by original entry.
        self.trails: dict[int, Any] = {}
        #: What `intent.recorded_together` has found: the entries of one batch that say the same.
        self.siblings: dict[object, list[Entry]] = {}
        self._corrections: dict[str, Corrections] = {}
        self._remarks: dict[str, dict[int, list[Remark]]] = {}
        #: The stream that was last read whole. One page asks for its character's many times.
        self._last_read: dict[str, list[Entry]] = {}
        self._skill_histories: dict[str, SkillHistory] = {}

    def events(self, stream: str, *only: type[Entry]) -> list[Entry]:
        """A stream in recorded order. With `only`, just those entries and the corrections."""
        if stream not in self._last_read:
            if only:
                return self._known(stream, self.records.stream(stream, kinds_of(Correction, *only)))
            self._last_read.clear()  # First, so that the new events can have the same memory.
            self._last_read[stream] = self.records.stream(stream)
        events = self._known(stream, self._last_read[stream])
        return [e for e in events if e.corrects or isinstance(e, only)] if only else events

    def of(self, stream: str, *only: type[Entry]) -> list[Entry]:
        if not only:
            return story_of(self.events(stream))
        # An amendment may be of another kind than its original, so ask all the corrections.
        return sorted(
            filter(self.corrections(stream).stands, self.events(stream, *only)), key=by_place
        )

    def corrections(self, stream: str) -> Corrections:
        if stream not in self._corrections:
            stored = self._last_read.get(stream) or self.records.corrections(stream)
            self._corrections[stream] = Corrections(self._known(stream, stored))
        return self._corrections[stream]

    def remarks(self, stream: str) -> dict[int, list[Remark]]:
        """A stream's rulings and disputes, standing or not, by the entry that they are about."""
        if stream not in self._remarks:
            found = self._remarks[stream] = {}
            for event in self.events(stream, Remark):
                if isinstance(event, Remark):
                    found.setdefault(event.target, []).append(event)
        return self._remarks[stream]

    def stands(self, event: Entry) -> bool:
        return event.number <= self.recorded and self.corrections(event.originator_id).stands(event)

    def is_recent_and_uncorrected(self, event: Entry) -> bool:
        """A quick test for standing, which spares a short log from reading old corrections."""
        is_recent = self.recorded - _RECENT < event.number <= self.recorded
        return is_recent and event.originator_id not in self._lately_corrected

    @lazy
    def _lately_corrected(self) -> set[str]:
        stored = self.records.corrected_between(self.recorded - _RECENT, self.recorded)
        return {*stored, *self.pending}

    def undone_runs(self, event: Entry) -> list[tuple[int, int]]:
        """The ranges of numbers that a reader can skip, if an event's batch is large and undone."""
        corrections = self.corrections(event.originator_id)
        if event.batch not in corrections.undone:
            return []
        undo = next(e for e in corrections.about(event.batch) if isinstance(e, BatchUndone))
        if undo.last - undo.first < LARGE_BATCH:
            return []
        since = self.records.recorded(undo.number, self.recorded, kinds=[EntryRestored.kind])
        restored = {each.version for each in since if isinstance(each, EntryRestored)}
        inside = sorted(number for number in restored if undo.first <= number <= undo.last)
        return [(a + 1, b - 1) for a, b in pairwise([undo.first - 1, *inside, undo.last + 1])]

    def faults(
        self,
        stream: str,
        story: Sequence[Entry],
        until: Place = END,
        deferred: list[tuple[Entry, Character]] | None = None,
    ) -> Iterator[Failing]:
        """Check one stream's story from its start, and give each entry that has faults.

        With a `deferred` list, entries that name a teacher or a mechanic go there unchecked,
        until it is full.
        """
        aggregate = self.records.empty(stream)
        for entry in story:
            if until is not END and entry.place > until:
                break
            if deferred is not None and entry.helper and len(deferred) < MOST_DEFERRED:
                assert isinstance(aggregate, Character)
                deferred.append((entry, aggregate.copy()))
            elif faults := check(entry, aggregate, self):
                yield entry, faults
            entry.apply(aggregate)

    @lazy
    def timeline(self) -> Timeline:
        return Timeline(self.of(self.records.campaign_id))

    @lazy
    def last_session(self) -> int:
        return self.timeline.last_session

    @lazy
    def format_1(self) -> int:
        return self.records.head().format_1

    # These give the timeline's own methods, which saves a call for every entry of an audit.
    @lazy
    def days_at(self) -> Callable[[Place], Days]:
        return self.timeline.days_at

    @lazy
    def rules_at(self) -> Callable[[Place], Ruleset]:
        return self.timeline.rules_at

    @lazy
    def clock_at(self) -> Callable[[Place], int]:
        return self.timeline.clock_at

    def session_day(self, session: int) -> datetime.date | None:
        return self.timeline.session_day(session)

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow:
        if stream not in self._skill_histories:
            self._skill_histories[stream] = SkillHistory(
                stream, self.of(stream, *reaching(Reach.HELPED))
            )
        return self._skill_histories[stream].before(place, skill)

    def keep_skill_history(self, stream: str, story: Iterable[Entry]) -> None:
        """For a caller who has read a whole stream, so that `know_how` need not read it again."""
        kinds = set(kinds_of(*reaching(Reach.HELPED)))
        self._skill_histories[stream] = SkillHistory(
            stream, [entry for entry in story if entry.kind in kinds]
        )

    def _known(self, stream: str, stored: list[Entry]) -> list[Entry]:
        return recorded_by(stored, self.recorded) + self.pending.get(stream, [])
