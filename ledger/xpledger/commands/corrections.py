"""Taking entries out of the story, putting them back, and letting them stand. All only append."""

from collections.abc import Callable, Iterable
from typing import Annotated, Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, LikeOnes, Reason
from xpledger.commands.operation import write
from xpledger.domain.entry import Entry
from xpledger.domain.faults import uncovered
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.features.sessions import SessionStarted
from xpledger.errors import InputError
from xpledger.history.entry_ranges import Numbers, chosen_entries, trail_of_number
from xpledger.history.games import whole_game
from xpledger.history.intent import (
    derived_entry_error,
    for_one_sum,
    is_derived,
    recorded_together,
    rulings_in,
)
from xpledger.history.story import Story
from xpledger.history.trail import Trail, trail_of
from xpledger.parameters import naming
from xpledger.projections.findings import finding_of
from xpledger.suggestions import suggest
from xpledger.writing.options import CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Outcome, Refusal

Entries = Annotated[Numbers, "Entries", "A number, or a range such as 12-15.", naming("entry")]


class Correcting(CommandBase):
    @write("Void entries", "Void", "Nothing is ever erased.", corrects=True)
    def void(
        self,
        *entries: Entries,
        batch: Annotated[
            LikeOnes, "Void the like entries of its batch too, such as the rest of the party's."
        ] = False,
        **options: Unpack[CorrectionOptions],
    ) -> Outcome:
        """Take entries of any age out of the story."""
        session = 0
        try:
            with self._batch(options, CorrectionOptions) as voiding:
                story = voiding.story
                typed, derived = _chosen(story, entries, standing=True)
                for entry in _with_others(
                    story, typed, recorded_together if batch else for_one_sum
                ):
                    if entry.origin == 1:
                        raise InputError(
                            "usage", "Entry 1 is the campaign itself, and cannot be voided."
                        )
                    if isinstance(entry, SessionStarted):
                        session = max(session, entry.session)
                    voiding.draft.void(entry, **voiding.notes)
                voiding.revise()
                for entry in derived:
                    if trail_of(voiding.story, entry).stands:
                        raise derived_entry_error(story, entry)
        except Refusal as refusal:
            if session:
                words = "To keep the entries, as part of the game session before"
                refusal.suggestions.insert(0, suggest(words, "session_merge", session=session))
            raise
        if 0 < session < voiding.campaign.session:
            voiding.outcome.notify(
                f"Game session {session} keeps its number and any entries. "
                "To join it to the one before instead, undo this, and then merge it.",
                suggest("To undo this", "undo", entry=voiding.draft.first),
            )
        return voiding.outcome

    @write("Restore entries", "Restore", corrects=True)
    def restore(self, *entries: Entries, **options: Unpack[CorrectionOptions]) -> Outcome:
        """Put voided or undone entries back."""
        with self._batch(options, CorrectionOptions) as batch:
            typed, _ = _chosen(batch.story, entries, standing=False)
            typed = [*_with_others(batch.story, typed, for_one_sum)]
            for entry in typed:
                batch.draft.restore(entry, **batch.notes)
            batch.revise([entry.origin for entry in typed])
        return batch.outcome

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


def _with_others(
    story: Story, entries: list[Entry], others: Callable[[Story, Trail], list[Entry]]
) -> Iterable[Entry]:
    found: dict[int, Entry] = {}
    for entry in entries:
        if entry.origin not in found:
            trail = trail_of(story, entry)
            together = whole_game(story, trail) or others(story, trail)
            found |= {each.origin: each for each in (*together, entry)}
    return found.values()


def _chosen(
    story: Story, numbers: Iterable[Numbers], *, standing: bool
) -> tuple[list[Entry], list[Entry]]:
    """The latest versions of the chosen entries that stand, or of those that do not.

    First the typed ones, and then the derived ones that were named outright.
    """
    already = "is already void" if standing else "already stands"
    typed: dict[int, Entry] = {}
    derived: list[Entry] = []
    for trail, named in chosen_entries(story, numbers):
        if trail.stands != standing:
            if named:
                raise InputError("nothing-to-do", f"Entry {trail.latest.shown_number} {already}.")
        elif not is_derived(story, trail.latest):
            typed[trail.origin] = trail.latest
        elif named:
            derived.append(trail.latest)
    if derived and not typed:
        raise derived_entry_error(story, derived[0])
    if not typed:
        problem = f"Each entry there is a correction, follows from another, or {already}."
        raise InputError("nothing-to-do", problem)
    return list(typed.values()), derived
