"""Taking entries out of the story, and putting them back. Both only append."""

from collections.abc import Callable, Iterable
from typing import Annotated, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import LikeOnes
from xpledger.commands.operation import write
from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted
from xpledger.errors import InputError
from xpledger.history.entry_ranges import Numbers, chosen_entries
from xpledger.history.games import whole_game
from xpledger.history.intent import derived_entry_error, for_one_sum, is_derived, recorded_together
from xpledger.history.story import Story
from xpledger.history.trail import Trail, trail_of
from xpledger.parameters import naming
from xpledger.suggestions import suggest
from xpledger.writing.options import CorrectionOptions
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


def _with_others(
    story: Story, entries: list[Entry], others: Callable[[Story, Trail], list[Entry]]
) -> Iterable[Entry]:
    found: dict[int, Entry] = {}
    for entry in entries:
        if entry.origin not in found:
            trail = trail_of(story, entry)
            together = whole_game(story, trail) or others(story, trail)
            found |= {each.origin: each for each in (entry, *together)}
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
