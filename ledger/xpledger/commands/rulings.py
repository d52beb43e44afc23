"""Rulings and disputes."""

from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import (
    EntryNumber,
    Reason,
    Who,
)
from xpledger.commands.operation import write
from xpledger.domain.entry import Entry
from xpledger.domain.faults import uncovered
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.domain.features.rulings import RulingMade
from xpledger.errors import InputError
from xpledger.history.entry_ranges import trail_of_number
from xpledger.history.intent import rulings_in
from xpledger.history.trail import Trail, entry_numbered
from xpledger.history.view import View
from xpledger.parameters import Parameter
from xpledger.projections.findings import finding_of
from xpledger.projections.log import dispute_events
from xpledger.rules.currencies import XP, Amount
from xpledger.suggestions import suggest
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Outcome


class Rulings(CommandBase):
    @write("Let an entry stand", "Let it stand", note=None)
    def allow(self, entry: EntryNumber, reason: Reason, **options: Unpack[WriteOptions]) -> Outcome:
        """Rule that an entry stands, although it breaks the rules."""
        reason = limits.reason(reason, "A ruling's reason")
        with self._batch(options) as batch:
            trail = trail_of_number(batch.story, entry)
            if not trail.stands:
                back = suggest(
                    "To bring it back with this ruling", "restore", entries=[entry], ruling=reason
                )
                raise InputError("not-standing", f"Entry {entry} is void.", back)
            subject = trail.latest
            stream = subject.originator_id
            story = batch.story.of(stream)
            failing = batch.story.faults(stream, story, subject.place)
            found = next((faults for e, faults in failing if e.number == subject.number), ())
            faults = uncovered(found, rulings_in(story).get(subject.origin, ()))
            if not faults:
                raise InputError("nothing-to-do", f"Entry {entry} has no unruled finding.")
            if faults[0].code == "orphaned":
                void = suggest("No ruling covers that. To take it out", "void", entries=[entry])
                raise InputError("orphaned", faults[0].message, void)
            ruling = RulingMade(
                target=subject.origin, faults=tuple(f.id for f in faults), reason=reason
            )
            ruling = batch.record(
                ruling, batch.aggregate(stream), **{**batch.notes, "note": reason}
            )
        name = batch.outcome.entries[0].character
        batch.outcome.waived = [
            finding_of(subject, f, name, batch.campaign, ruling=ruling) for f in faults
        ]
        return batch.outcome

    @write("Open a dispute", "Open the dispute", note=None, players="own")
    def dispute_open(
        self,
        entry: Annotated[EntryNumber | None, Parameter(shown="if given")] = None,
        text: Annotated[str, Parameter("What is wrong", sender="player")] = "",
        *,
        character: Annotated[Who | None, Parameter(help="Whose total is disputed.")] = None,
        claim: Annotated[
            Amount | None,
            Parameter("What it should be", "The player's own figure.", sender="player"),
        ] = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Record a player's challenge to an entry, or to a total."""
        if (entry is None) == (character is None) or (claim is not None and character is None):
            raise InputError(
                "usage", "Dispute either an entry, or a character's total with any claim."
            )
        with self._batch(options) as batch:
            if character is not None:
                if claim is not None:
                    claim = batch.rules.currency(XP).amount(claim, "A claim", -limits.AMOUNT)
                _remark(
                    batch,
                    DisputeOpened(target=batch.draft.next, claim=claim),
                    batch.find(character),
                    text,
                )
            elif entry is not None:
                subject = Trail(batch.story, entry_numbered(batch.story, entry)).latest
                _remark(batch, DisputeOpened(target=subject.origin), subject.originator_id, text)
            batch.keep_redo_stack()
        return batch.outcome

    @write("Settle a dispute", "Settle", note=None)
    def dispute_settle(
        self,
        entry: EntryNumber,
        text: Annotated[str, Parameter("Your answer")],
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Record your answer to a dispute. Give its number, or that of the disputed entry."""
        with self._batch(options) as batch:
            origin = entry_numbered(batch.story, entry).origin
            for opened, settled in dispute_events(View(batch.story)):
                if not settled and origin in (opened.target, opened.number):
                    _remark(batch, DisputeSettled(target=opened.target), opened.originator_id, text)
                    break
            else:
                hint = suggest("To see the disputes", "dispute_list")
                raise InputError("nothing-to-do", f"Entry {entry} has no open dispute.", hint)
        return batch.outcome


def _remark(batch: Batch, remark: Entry, stream: str, text: str) -> None:
    notes = {**batch.notes, "note": limits.reason(text, "What is said in a dispute")}
    batch.record(remark, batch.aggregate(stream), **notes)
