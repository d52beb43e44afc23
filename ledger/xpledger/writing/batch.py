"""The way of a command: load, decide, check the story as it would then be, save and seal."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.checks import check
from xpledger.domain.decisions.dice import Dice, Roller
from xpledger.domain.events.base import Entry
from xpledger.domain.events.campaign import SessionStarted
from xpledger.domain.faults import Fault
from xpledger.domain.fold import extend
from xpledger.domain.place import Place, session_start
from xpledger.domain.seal import Seal
from xpledger.history import overdue
from xpledger.history.consequences import Remedies, Revision
from xpledger.history.draft import Draft, E
from xpledger.history.present import Present
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.rules.model import Ruleset
from xpledger.store.chain import Link, PrivateNote
from xpledger.store.store import Store
from xpledger.writing.aggregates import Aggregates
from xpledger.writing.backdating import Bookmark, Spot
from xpledger.writing.enforcement import Enforcement
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import LISTED, Outcome
from xpledger.writing.outcome_writer import OutcomeWriter

_PAGE = 40_000


class Batch:
    """The entries of one command, inside its write transaction.

    An entry at the end of the story is checked against the present aggregates as it is recorded.
    Backdated entries and corrections wait for `revise`, which checks all that follows them.
    Events go to the store a page at a time, so a batch of any size takes bounded memory.
    """

    def __init__(
        self,
        store: Store,
        head: Seal,
        options: CorrectionOptions,
        by: str,
        at: datetime,
        roller: Roller,
        as_is: bool = False,
    ) -> None:
        self.store, self.head, self.roller = store, head, roller
        self.outcome = Outcome(dry_run=bool(options.get("dry_run")))
        #: The undo and redo stacks that the seal will record.
        self.stacks = (head.originator_version + 1, 0)
        self._aggregates = aggregates = Aggregates(store)
        self.present, self.aggregate = aggregates.character, aggregates.aggregate
        self.campaign = aggregates.campaign
        self._world = Present(self.campaign, self.present)
        self.draft = Draft(head.last, self.campaign.session, by, at, aggregates.version_before)

        ruling, private = options.get("ruling"), options.get("private_note")
        self._ruling = None if ruling is None else limits.reason(ruling, "A ruling's reason")
        self._private = PrivateNote.of(limits.note(private)) if private else None
        #: What the entries that the command is named for carry.
        self.notes: dict[str, Any] = {
            "note": limits.note(options.get("note") or ""),
            "private": self._private.digest if self._private else "",
        }
        self._enforcement = Enforcement(self.draft.first, self._ruling, as_is)
        self._remedies = Remedies(
            bool(options.get("reprice")), bool(options.get("cascade")), self._enforcement.lets_stand
        )
        self._link = Link(head.hash)
        self._spot: Spot | None = None
        self._bookmarks: dict[str, Bookmark] = {}
        self._story: Story | None = None
        self._failing: list[tuple[Entry, tuple[Fault, ...]]] = []
        self._listed: list[Entry] = []

    @property
    def story(self) -> Story:
        """All that has reached the store, earlier pages of this batch included."""
        if self._story is None:
            pending = self.draft.pending
            self._story = Story(self.store, pending[0].number - 1 if pending else self.draft.last)
        return self._story

    def backdate(self, session: int | None, before: int | None = None) -> None:
        """Put later entries at the end of a game session, or before an entry. Move only forward."""
        now = before is None and session in (None, self.campaign.session)
        self._spot = None if now else Spot(self.story, session, before)

    @property
    def rules(self) -> Ruleset:
        """Those in force where the next entry goes."""
        spot = self._spot
        return self.story.rules_at(spot.place(self.draft.next)) if spot else self.campaign.rules

    def state(self, stream: str) -> Character:
        """A character as they stand where the next entry goes."""
        if self._spot is None:
            return self.present(stream)
        if stream not in self._bookmarks:
            self._bookmarks[stream] = Bookmark(stream, self.story.of(stream))
        return self._bookmarks[stream].at(self._spot.place(self.draft.next))

    def find(self, typed: str) -> str:
        exact = typed.isprintable() and self.store.indexes.holders(typed)
        return exact[0].stream if exact else View(self.story).find(typed)

    def character(self, typed: str) -> Character:
        return self.state(self.find(typed))

    def party(self) -> list[Character]:
        rows = sorted((row for row in self.store.names() if row.is_current), key=lambda r: r.key)
        everyone = (self.state(r.stream) for r in rows if self._spot or r.status == "active")
        return [each for each in everyone if each.exists and not each.retired]

    def record(
        self, event: E, *aggregates: Aggregate, place: Place | None = None, **fields: Any
    ) -> E:
        """Add one entry to the aggregates that it touches. `fields` replace the batch's notes."""
        draft, spot = self.draft, self._spot
        if len(draft.pending) >= _PAGE and not self._bookmarks and not spot:
            self.save_page()
        place = spot.place(draft.next) if spot else place
        draft.last += 1
        for aggregate in aggregates:
            entry = draft.stamp(event, aggregate.id, place, fields or self.notes)
            if not spot and (faults := check(entry, aggregate, self._world)):
                entry = draft.pending[-1] = _breaking(entry, faults)
                self._failing.append((entry, faults))
            extend(aggregate, entry)
        return entry

    def start_session(self, number: int, event: SessionStarted, **fields: Any) -> None:
        # The check sees the session as begun; the aggregate must not, until the entry applies.
        before = replace(self.campaign)
        self.draft.session = self.campaign.session = number
        extend(self.campaign, self.record(event, before, place=session_start(number), **fields))

    def revise(self, subjects: Collection[int] = ()) -> None:
        """Follow the pending corrections or backdated entries through the rest of the story.

        `subjects` are the older entries that the referee amends or restores.
        """
        draft, first = self.draft, self.draft.first
        own = {*subjects, *(event.number for event in draft.pending)}
        revision = Revision(self.story, Story(self.store, self.story.recorded, draft.pending), own)
        found = revision.follow(self._remedies)
        if not found.go_through(self._remedies):
            self._enforcement.ways = revision.ways_forward(self._remedies)
        broke = {e.number: faults for e, faults in found.failing if e.origin >= first}
        for index, event in enumerate(draft.pending):
            if faults := broke.get(event.number):
                draft.pending[index] = _breaking(event, faults)
        for old, new in found.amendments:
            why = "Re-timed" if getattr(old, "clock", 0) != getattr(new, "clock", 0) else "Updated"
            why = "Repriced" if getattr(old, "xp", 0) != getattr(new, "xp", 0) else why
            draft.amend(old, new, note=f"{why} after entry {first}")
        for entry in found.voids:
            draft.void(entry, note=f"In cascade from entry {first}")
        if revision.moves_clock and found.go_through(self._remedies):
            overdue.bring_back(self.story, found.amendments, draft)
        touched = {event.originator_id for event in draft.pending}
        self._spot, self._bookmarks = None, {}
        self.reload()
        self._failing += found.failing
        self._judge()
        if revision.moves_clock:
            touched.update(self.store.indexes.due(0, self.campaign.clock))
        if not self._enforcement.refused:
            self._settle(touched - {self.campaign.id})

    def reload(self) -> None:
        """Save what is pending, and forget the aggregates that it has changed out of order."""
        touched = {event.originator_id for event in self.draft.pending}
        self._save()
        self._aggregates.forget(touched)
        self.campaign = self._aggregates.campaign
        self._world = Present(self.campaign, self.present)
        self.draft.session = self.campaign.session

    def save_page(self) -> None:
        self._judge()
        self._save()

    def finish(self) -> None:
        if self._spot and self.draft.pending:
            self.revise()
        self.save_page()
        self._enforcement.enforce()
        draft = self.draft
        if draft.last == self.head.last:
            return
        self._aggregates.update_caches(draft.versions)
        if self._private:
            self.store.keep_private([self._private])
        undo, redo = self.stacks
        seal = Seal(
            originator_version=self.head.originator_version + 1,
            batch=draft.id,
            first=draft.first,
            last=draft.last,
            by=draft.by,
            at=draft.at,
            undo=undo,
            redo=redo,
        )
        self.store.save_seal(seal, self._link)
        self._report()

    def _judge(self) -> None:
        failing, self._failing = self._failing, []
        name, calendar = (
            OutcomeWriter(self._aggregates, self.story).name,
            self.campaign.rules.calendar,
        )
        for entry, faults in failing:
            if remark := self._enforcement.judge(entry, faults, name, calendar):
                aggregate = self.aggregate(entry.originator_id)
                self.draft.add(remark, [aggregate.id])
                extend(aggregate, self.draft.pending[-1])

    def _settle(self, streams: Iterable[str]) -> None:
        """Finish the courses and roll the checks that a correction has left overdue."""
        characters = [self.present(stream) for stream in sorted(streams)]
        late = overdue.settle(
            self.story, characters, self.campaign, Dice(100, self.roller), self.draft
        )
        if late:
            self.reload()

    def _save(self) -> None:
        events = self.draft.pending
        if events:
            room = LISTED - len(self._listed)
            self._listed += [event for event in events if not event.is_copy][:room] if room else []
            self.store.indexes.add(events)
            self.store.save(self.draft, link=self._link)
            self._story = None

    def _report(self) -> None:
        outcome, draft, enforcement = self.outcome, self.draft, self._enforcement
        outcome.count, outcome.waived = draft.last - self.head.last, enforcement.waived
        writer = OutcomeWriter(self._aggregates, self.story)
        writer.tell(outcome, self._listed, draft.versions)
        if rest := enforcement.waived_count - len(enforcement.waived):
            outcome.notices.append(f"{rest:,} more findings stand. `xpledger audit` lists them.")
        if self._ruling and not enforcement.waived:
            outcome.notices.append("No rule is broken, so no ruling was recorded.")
        if self.head.last:
            writer.remind(outcome, draft.at - self.head.at)


def _breaking(entry: E, faults: tuple[Fault, ...]) -> E:
    return replace(entry, broke=tuple(fault.code for fault in faults))
