"""Putting what a correction leaves late or overdue into the advance in which it fell due."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.decisions.dice import Dice
from xpledger.domain.decisions.time import pass_time
from xpledger.domain.events.base import Entry, Timed
from xpledger.domain.events.equipment import EquipmentBrokeDown, ItemChanged, ItemGiven, PatchHeld
from xpledger.domain.events.training import TrainingFinished
from xpledger.domain.fold import by_place
from xpledger.domain.place import Place
from xpledger.history.consequences import uncovered
from xpledger.history.draft import Draft
from xpledger.history.story import Story
from xpledger.history.viewpoint import seal_of


def bring_back(story: Story, amendments: Iterable[tuple[Entry, Entry]], draft: Draft) -> None:
    """Move each consequence that re-timing has made late back to when it fell due.

    The conditions are those of `settle`. The draft already holds `amendments`, and it is those
    that change, so that no entry is amended twice.
    """
    delayed: dict[str, set[int]] = {}
    for old, new in amendments:
        if isinstance(old, Timed) and isinstance(new, Timed) and new.clock > old.clock:
            delayed.setdefault(old.originator_id, set()).add(old.origin)
    delayed.pop(story.records.campaign_id, None)
    retimed = Story(story.records, story.recorded, draft.pending)
    moves = [move for stream in delayed for move in _moves(retimed, stream, delayed[stream])]
    moved = _undisturbing(retimed, sorted(moves, key=by_place))
    draft.pending[:] = [moved.get(event.number, event) for event in draft.pending]


def settle(
    story: Story, characters: Sequence[Character], campaign: Campaign, d100: Dice, draft: Draft
) -> bool:
    """Add each overdue consequence to the draft, and say whether there was any.

    It goes into the advance in which it fell due, so that past sheets are right too. But if the
    story has dealt with the same skill or item since, or if a level gained back then would change
    a later finding, it happens now and disturbs none of that.
    """
    consequences = pass_time(characters, campaign.clock, d100).consequences
    stories = {stream: story.of(stream) for stream in {stream for stream, _ in consequences}}
    placings: list[Entry] = []
    postponed: set[tuple[str, str | None]] = set()
    for number, (stream, event) in enumerate(consequences, draft.next):
        place, matter = story.timeline.place_at(event.clock, number), _matter(event)
        if any(entry.place > place and _matter(entry) == matter for entry in stories[stream]):
            postponed.add((stream, matter))
        if (stream, matter) not in postponed:
            placings.append(replace(event, originator_id=stream, number=number, place=place))
    on_time = _undisturbing(story, placings)
    note = f"Overdue after entry {draft.first}"
    for stream, event in consequences:
        if placed := on_time.get(draft.next):
            draft.add(event, [stream], placed.place, note=note)
        else:
            draft.add(replace(event, clock=campaign.clock), [stream], note=note)
    return bool(consequences)


def _moves(story: Story, stream: str, delayed: set[int]) -> Iterator[Entry]:
    """Each late entry among `delayed` as it would be on time, if nothing lies in its way."""
    character = Character(id=stream)
    dealt_with: dict[str | None, Place] = {}
    for entry in story.of(stream):
        place, matter = entry.place, _matter(entry)
        if isinstance(entry, Timed) and entry.origin in delayed:
            due = _fell_due(story, entry, character)
            if due < entry.clock:
                then = story.timeline.place_at(due, entry.origin)
                if dealt_with[matter] < then:
                    place = then
                    yield replace(entry, clock=due, place=place)
        dealt_with[matter] = place
        entry.apply(character)


def _fell_due(story: Story, entry: Timed, character: Character) -> int:
    """When an entry should have happened. What the referee typed happened when they said."""
    if isinstance(entry, TrainingFinished):
        course = character.courses.get(entry.course)
        # A finish that the referee typed opens its batch. Any other follows its cause.
        if course and seal_of(story.records, entry.origin).first != entry.origin:
            return course.ends
    elif isinstance(entry, PatchHeld | EquipmentBrokeDown) and entry.check:
        item = character.items.get(entry.item_id)
        if item and item.check_due:
            return item.check_due
    return entry.clock


def _undisturbing(story: Story, entries: Sequence[Entry]) -> dict[int, Entry]:
    """By number, all but the finishes whose level would change a later finding."""
    finishes = [entry for entry in entries if isinstance(entry, TrainingFinished)]
    checks = [entry for entry in entries if not isinstance(entry, TrainingFinished)]
    return {entry.number: entry for entry in (*checks, *_harmless(story, [], finishes))}


def _harmless(story: Story, kept: Sequence[Entry], finishes: Sequence[Entry]) -> Sequence[Entry]:
    """Those that can join `kept`. Halving finds the few at fault without a check for each."""
    if not finishes or not _disturbs(story, [*kept, *finishes]):
        return finishes
    if not (half := len(finishes) // 2):
        return []
    first = _harmless(story, kept, finishes[:half])
    return [*first, *_harmless(story, [*kept, *first], finishes[half:])]


def _disturbs(story: Story, finishes: Sequence[Entry]) -> bool:
    """A finish takes the place of any pending version of it, which has the same number."""
    numbers = {finish.number for finish in finishes}
    others = (event for event in chain(*story.pending.values()) if event.number not in numbers)
    after = Story(story.records, story.recorded, [*others, *finishes])
    learners = {finish.originator_id for finish in finishes}
    for stream in learners.union(*map(story.records.helped_by, learners)):
        known = {entry.origin: had for entry, had in story.faults(stream, story.of(stream))}
        for entry, faults in after.faults(stream, after.of(stream)):
            if uncovered(faults, known.get(entry.origin, ())):
                return True
    return False


def _matter(entry: Entry) -> str | None:
    """The skill or the item that an entry is about."""
    if isinstance(entry, ItemChanged):
        return entry.item_id
    return entry.item.id if isinstance(entry, ItemGiven) else getattr(entry, "skill", None)
