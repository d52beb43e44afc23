"""Rulings."""

from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, Reason
from xpledger.commands.operation import write
from xpledger.domain.faults import uncovered
from xpledger.domain.features.rulings import RulingMade
from xpledger.errors import InputError
from xpledger.history.entry_ranges import trail_of_number
from xpledger.history.intent import rulings_in
from xpledger.projections.findings import finding_of
from xpledger.suggestions import suggest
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
