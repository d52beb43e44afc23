"""What every write does: load, decide, check the story as it would then be, save and seal."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.aggregate import Aggregate
from xpledger.domain.character import Character
from xpledger.domain.check import check
from xpledger.domain.dice import DerivationKey, Dice, Roll
from xpledger.domain.entry import E, Entry, Person
from xpledger.domain.faults import Fault
from xpledger.domain.features.balances import XpAwarded
from xpledger.domain.features.rulesets import RulesAdopted
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import NAMINGS, extend
from xpledger.domain.kinds import KINDS
from xpledger.domain.place import END, Place, during, session_start
from xpledger.domain.seal import Seal
from xpledger.domain.world import Situation, World
from xpledger.history.draft import Draft
from xpledger.history.present_world import PresentWorld
from xpledger.history.remedies import Remedies
from xpledger.history.story import Story
from xpledger.history.story_cursor import StoryCursor, situation_of
from xpledger.history.view import View
from xpledger.rules.model import Ruleset
from xpledger.store.chain import Link, PrivateNote
from xpledger.store.store import Store
from xpledger.suggestions import suggest
from xpledger.writing.aggregates import Aggregates
from xpledger.writing.backdating import PastPlace
from xpledger.writing.enforcement import Enforcement, with_broken_rules
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import LISTED, Outcome
from xpledger.writing.outcome_writer import OutcomeWriter

# What only a correction or a roll needs is imported where it is used.
if TYPE_CHECKING:
    from xpledger.history.kept_rolls import KeptRolls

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
        throw: Callable[[DerivationKey, int], int],
        as_is: bool = False,
    ) -> None:
        self.store, self.head = store, head
        self.dice = Dice(throw, self._kept_rolls, options.get("check_rolls", ()))
        #: Rolls that the referee gave with the command, and that it did not need.
        self.unused_rolls: list[int] = []
        #: The entries of a batch that is being undone, whose rolls are not kept.
        self.forgets = range(0)
        self._found: dict[str, str] = {}
        self._kept: KeptRolls | None = None
        self.outcome = Outcome(dry_run=bool(options.get("dry_run")))
        #: The undo and redo stacks that the seal will record.
        self.stacks = (head.originator_version + 1, 0)
        self._aggregates = aggregates = Aggregates(store)
        self.present, self.aggregate = aggregates.character, aggregates.aggregate
        self.campaign = aggregates.campaign
        self._world = PresentWorld(self.campaign, self.present)
        self.draft = Draft(head.last, self.campaign.session, by, at, aggregates.version_before)

        ruling, private = options.get("ruling"), options.get("private_note")
        self._ruling = None if ruling is None else limits.reason(ruling, "A ruling's reason")
        self._private = PrivateNote.of(limits.note(private)) if private else None
        #: The notes for the command's own entries. Derived entries get none.
        self.notes: dict[str, Any] = {
            "note": limits.note(options.get("note") or ""),
            "private": self._private.digest if self._private else "",
        }
        self._enforcement = Enforcement(self.draft.first, self._ruling, as_is)
        self.remedies = Remedies(
            bool(options.get("reprice")), bool(options.get("cascade")), self._enforcement.lets_stand
        )
        self._link = Link(head.hash)
        self._past_place: PastPlace | None = None
        self._cursors: dict[str, StoryCursor[Character]] = {}
        #: The streams on which a name was given, taken back or moved.
        self._named: set[str] = set()
        #: Whether it changes the rules, or the story before some change of them.
        self._may_misfit = False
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

    def keep_redo_stack(self) -> None:
        """A request or a dispute changes no sheet, so a redo is still possible after it."""
        self.stacks = (self.stacks[0], self.head.redo)

    def backdate(self, session: int | None, before: int | None = None) -> None:
        """Put later entries at the end of a game session, or before an entry. Move only forward."""
        now = before is None and session in (None, self.campaign.session)
        self._past_place = None if now else PastPlace(self.story, session, before)

    @property
    def is_backdated(self) -> bool:
        return self._past_place is not None

    @property
    def place(self) -> Place:
        """Where the next entry goes."""
        draft = self.draft
        return (
            self._past_place.place(draft.next) if self._past_place else (draft.session, draft.next)
        )

    @property
    def rules(self) -> Ruleset:
        """Those in force where the next entry goes."""
        return self.story.rules_at(self.place) if self._past_place else self.campaign.rules

    @property
    def clock(self) -> int:
        return self.story.clock_at(self.place) if self._past_place else self.campaign.clock

    def state(self, stream: str) -> Character:
        """A character as they stand where the next entry goes."""
        if self._past_place is None:
            return self.present(stream)
        if stream not in self._cursors:
            self._cursors[stream] = StoryCursor(
                partial(Character, id=stream), self.story.of(stream)
            )
        return self._cursors[stream].before(self.place)

    @property
    def world(self) -> World:
        return self.story if self._past_place else self._world

    def situation(self, character: Character) -> Situation:
        """All that a decision about a character's next entry depends on."""
        return situation_of(character, self.place, self.world, self.dice, reprice=True)

    def waiting(self, until: int) -> list[Character]:
        """Those on whom time may act, between where the next entry goes and a clock reading."""
        if not self._past_place:
            return list(map(self.present, self.store.due(self.clock, until)))
        from xpledger.history.revision import waiting_since

        return list(map(self.state, sorted(waiting_since(self.story, self.place))))

    def find(self, typed: str) -> str:
        if typed not in self._found:
            self._found[typed] = View(self.story).find(typed)
        return self._found[typed]

    def typed_for(self, stream: str) -> list[str]:
        """The names that the command was given for a character."""
        return [typed for typed, found in self._found.items() if found == stream]

    def person(self, typed: str) -> Person:
        character = self.character(typed)
        return Person(character.id, character.name or self.present(character.id).name)

    def character(self, typed: str) -> Character:
        return self.state(self.find(typed))

    def party(self) -> list[Character]:
        rows = sorted((row for row in self.store.names() if row.is_current), key=lambda r: r.key)
        everyone = (self.state(r.stream) for r in rows if self._past_place or r.status == "active")
        return [each for each in everyone if each.exists and not (each.retired or each.is_account)]

    def record(
        self, event: E, *aggregates: Aggregate, place: Place | None = None, **fields: Any
    ) -> E:
        """Add one entry to the aggregates that it touches. `fields` replace the batch's notes."""
        return self.append(replace(event, **(fields or self.notes)), aggregates, place)

    def append(self, event: E, aggregates: Sequence[Aggregate], place: Place | None = None) -> E:
        """Record an entry that already has its notes."""
        draft, past_place = self.draft, self._past_place
        if past_place:
            place = past_place.place(draft.next)
        elif len(draft.pending) >= _PAGE and not self._cursors:
            self.save_page()
        if isinstance(event, XpAwarded):
            session_day = self.world.session_day(place[0] if place else draft.session)
            event = event.dated(session_day, draft.today)
        draft.last += 1
        for aggregate in aggregates:
            entry = draft.stamp(event, aggregate.id, place)
            if not past_place and (faults := check(entry, aggregate, self._world)):
                entry = with_broken_rules(entry, faults)
                self._failing.append((entry, faults))
            draft.pending.append(entry)
            extend(aggregate, entry)
        for derived in (
            () if past_place else entry.derived_at_once(aggregates[0], self.campaign.rules)
        ):
            assert derived.derivation_key
            beside = during(entry.place, 0, derived.derivation_key[1])
            self.record(replace(derived, clock=self.clock), aggregates[0], place=beside, note="")
        return entry

    def start_session(self, number: int, event: SessionStarted, **fields: Any) -> None:
        # The check sees the session as begun; the aggregate must not, until the entry applies.
        before = replace(self.campaign)
        self.draft.session = self.campaign.session = number
        extend(self.campaign, self.record(event, before, place=session_start(number), **fields))

    def revise(self, subjects: Collection[int] = (), amended: Collection[int] = ()) -> None:
        """Decide again all that follows the pending corrections or backdated entries.

        `subjects` are the older entries that the referee amends or restores, and `amended` those
        of them whose figures or other inputs change.
        """
        from xpledger.history.deciding_again import Decider
        from xpledger.history.kept_rolls import KeptRolls
        from xpledger.history.revision import Revision
        from xpledger.writing.consequences import record_consequences
        from xpledger.writing.missed_awards import suggest_missed_awards

        draft, remedies, self._may_misfit = self.draft, self.remedies, True
        after = Story(self.store, self.story.recorded, draft.pending)
        # A long import revises once for each character, and the campaign's own story stays.
        if keeps_timeline := self.campaign.id not in after.pending:
            after.timeline = self.story.timeline
        own = {*subjects, *(event.number for event in draft.pending)}
        revision, self._kept = Revision(self.story, after, own, amended), KeptRolls(after)
        decider = Decider(revision, self.dice)
        found = decider.follow(remedies)
        if found.can_be_recorded(remedies):
            self.dice = found.dice
            self._failing += found.failing
            record_consequences(found, draft, self.story.recorded, self.campaign, self.forgets)
            suggest_missed_awards(self.outcome, revision)
        else:
            self._enforcement.ways = decider.ways_forward(remedies)
            self._failing += decider.all_failing(remedies)
        changed = (*revision.difference, *(entry for entry, _ in found.cascaded))
        self._named.update(entry.originator_id for entry in changed if isinstance(entry, NAMINGS))
        self._past_place, self._cursors = None, {}
        self.reload()
        if keeps_timeline and self.campaign.id not in self._aggregates.refolded:
            self.story.timeline = after.timeline
        self._judge()

    def reload(self) -> None:
        """Save what is pending, and forget the aggregates that it has changed out of order."""
        touched = {event.originator_id for event in self.draft.pending}
        self._save()
        self._aggregates.forget(touched)
        self.campaign = self._aggregates.campaign
        self._world = PresentWorld(self.campaign, self.present)
        self.draft.session = self.campaign.session

    def save_page(self) -> None:
        self._judge()
        self._save()

    def finish(self) -> None:
        if self._past_place and self.draft.pending:
            self.revise()
        self.save_page()
        self._enforcement.enforce()
        if self.campaign.session < self._aggregates.campaign_before.session:
            self._move_into_last_session()
        draft = self.draft
        if draft.last == self.head.last:
            return
        self._aggregates.update_caches(draft.versions)
        if self._named:
            from xpledger.writing.name_clashes import refuse_clashes

            refuse_clashes(Story(self.store, self.head.last), self.story, sorted(self._named))
        if self._may_misfit:
            from xpledger.writing.rule_changes import refuse_misfits

            refuse_misfits(Story(self.store, self.head.last), self.story, draft.versions)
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
            format_1=self.head.format_1,
        )
        self.store.save_seal(seal, self._link)
        self._report()

    def _move_into_last_session(self) -> None:
        """Requests and disputes go into the last game session, when their own is taken back."""
        session, story = self.campaign.session, self.story
        kinds = [name for name, kind in KINDS.items() if kind.event.survives_session_removal]
        for entry in list(self.store.placed(session_start(session + 1), END, kinds=kinds)):
            if story.stands(entry):
                self.draft.amend_automatically(
                    entry, replace(entry, place=(session, self.draft.next))
                )
        self.reload()

    def _judge(self) -> None:
        failing, self._failing = self._failing, []
        name = OutcomeWriter(self._aggregates, self.story).name
        for entry, faults in failing:
            if remark := self._enforcement.judge(entry, faults, name, self.campaign):
                aggregate = self.aggregate(entry.originator_id)
                self.draft.add(remark, [aggregate.id])
                extend(aggregate, self.draft.pending[-1])

    def _kept_rolls(self, repair: int) -> Mapping[DerivationKey, Roll]:
        from xpledger.history.kept_rolls import KeptRolls

        self._kept = self._kept or KeptRolls(self.story)
        return self._kept(repair)

    def _save(self) -> None:
        events = self.draft.pending
        if events:
            room = LISTED - len(self._listed)
            self._listed += [event for event in events if not event.is_copy][:room] if room else []
            self._named.update(e.originator_id for e in events if type(e) in NAMINGS)
            self._may_misfit |= any(isinstance(e, RulesAdopted) for e in events)
            self.store.indexes.add(events)
            self.store.save(self.draft, link=self._link)
            self._story = None

    def _report(self) -> None:
        outcome, draft, enforcement = self.outcome, self.draft, self._enforcement
        outcome.count, outcome.waived = draft.last - self.head.last, enforcement.waived
        writer = OutcomeWriter(self._aggregates, self.story)
        writer.describe_entries(outcome, self._listed, draft.versions)
        if rest := enforcement.waived_count - len(enforcement.waived):
            outcome.notify(f"{rest:,} more findings stand.", suggest("To list them", "audit"))
        if self._ruling and not enforcement.waived:
            outcome.notices.append("No rule is broken, so no ruling was recorded.")
        writer.report_dice(outcome, self.dice, self.unused_rolls)
        if self.head.last:
            writer.remind_of_session(outcome, self._listed[0], draft.at - self.head.at)
            writer.warn_of_second_start(outcome, self._listed[0])
