"""What the referee asked for, as against what was worked out or followed by itself.

Format 2 records that. For an entry of format 1 it has to be inferred.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger.domain.dice import Question
from xpledger.domain.entry import Entry
from xpledger.domain.faults import FaultId
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.features.training import TrainingCancelled, TrainingFinished
from xpledger.domain.kinds import decided
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.history.trail import Trail, trail_of
from xpledger.history.viewpoint import seal_of
from xpledger.suggestions import Blank, suggest


def question_of(story: Story, entry: Entry) -> Question | None:
    """What a derived entry answers. None if the referee typed it."""
    if isinstance(entry, TrainingFinished) and entry.origin <= story.format_1:
        typed = seal_of(story.records, entry.origin).first == entry.origin
        return None if typed else replace(entry, derived=True).question
    return entry.question


def is_derived(story: Story, entry: Entry) -> bool:
    """One that has a ruling counts as typed, since the referee has vouched for it."""
    if not question_of(story, entry):
        return False
    return entry.origin not in rulings_in(story.of(entry.originator_id, RulingMade))


def rulings_in(story: Iterable[Entry]) -> dict[int, list[FaultId]]:
    """The faults that standing rulings cover, by original entry."""
    ruled: dict[int, list[FaultId]] = {}
    for entry in story:
        if isinstance(entry, RulingMade):
            ruled.setdefault(entry.target, []).extend(entry.faults)
    return ruled


def as_asked(entry: Entry, then: Situation) -> Entry:
    """In format 1, a figure was named if the rules would not have given it there and then."""
    if entry.origin > then.world.format_1:
        return entry

    def was_named(field: str) -> bool:
        others = tuple(each for each in entry.nameable if each != field)
        try:
            usual = decided(replace(entry, named=others), then._replace(reprice=True))
        except InputError:
            return True
        return bool(getattr(usual, field) != getattr(entry, field))

    return replace(entry, named=tuple(sorted({*entry.named, *filter(was_named, entry.nameable)})))


def alike(story: Story, trail: Trail) -> list[Entry]:
    """The entries that one command recorded as it did this one, and that still say the same."""
    original, seal = trail.versions[0], seal_of(story.records, trail.origin)
    events = story.records.recorded(seal.first, seal.last, kinds=[original.kind])
    siblings = (e for e in events if not (e.amends or e.is_copy) and _gist(e) == _gist(original))
    gists = (_gist(original)[1], _gist(trail.latest)[1])
    trails = (trail_of(story, each) for each in siblings)
    return [each.latest for each in trails if each.stands and _gist(each.latest)[1] in gists]


def _gist(entry: Entry) -> tuple[int, object]:
    return (entry.session, entry.likeness or entry.origin)


def follows_by_itself(story: Story, entry: Entry) -> InputError:
    """The refusal to correct a derived entry on its own. It points to the cause."""
    question = question_of(story, entry)
    assert question
    cause, remedies = question[1], []
    if isinstance(entry, TrainingCancelled):
        cause = next((e.shown for e in story.of(entry.originator_id, CharacterRetired)), cause)
    if entry.rolls and story.stands(entry):
        remedies.append(
            suggest("To give it another roll", "amend", entry=entry.shown, roll=Blank.NUMBER)
        )
    advance = story.timeline.advance_around(entry.place)
    time = f", as time passed in entry {advance.shown}" if advance else ""
    return InputError(
        "derived",
        f"Entry {entry.shown} follows by itself from entry {cause}{time}.",
        "Correct what caused it, and it will move or go by itself.",
        suggest("To see its cause", "show", entry=cause),
        *remedies,
    )
