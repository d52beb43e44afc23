"""Telling what the referee typed from what the program worked out or derived.

Entries record this from format 2 on. For an entry of format 1 it has to be inferred.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger.domain.dice import DerivationKey
from xpledger.domain.entry import Entry
from xpledger.domain.faults import FaultId
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.features.training import TrainingCancelled, TrainingFinished
from xpledger.domain.fold import by_place
from xpledger.domain.kinds import decided
from xpledger.domain.place import session_end, session_start
from xpledger.domain.world import Situation, is_format_1
from xpledger.errors import InputError
from xpledger.history.story import LARGE_BATCH, Story
from xpledger.history.trail import Trail, trail_of
from xpledger.history.viewpoint import seal_of
from xpledger.suggestions import Blank, suggest


def derivation_key_of(story: Story, entry: Entry) -> DerivationKey | None:
    """None if the referee typed the entry."""
    if isinstance(entry, TrainingFinished) and is_format_1(entry, story):
        typed = seal_of(story.records, entry.origin).first == entry.origin
        return None if typed else replace(entry, derived=True).derivation_key
    return entry.derivation_key


def is_derived(story: Story, entry: Entry) -> bool:
    """A derived entry with a ruling counts as typed, since the referee has vouched for it."""
    if not derivation_key_of(story, entry):
        return False
    stream = entry.originator_id
    remarks = story.remarks(stream).get(entry.origin, ())
    return not rulings_in(filter(story.corrections(stream).stands, remarks))


def rulings_in(story: Iterable[Entry]) -> dict[int, list[FaultId]]:
    """The faults that standing rulings cover, by original entry."""
    ruled: dict[int, list[FaultId]] = {}
    for entry in story:
        if isinstance(entry, RulingMade):
            ruled.setdefault(entry.target, []).extend(entry.faults)
    return ruled


def as_asked(entry: Entry, then: Situation) -> Entry:
    """The entry with `named` filled in, which format 1 did not record.

    A figure counts as the referee's if the rules would have given another.
    """
    if not is_format_1(entry, then.world):
        return entry

    def was_named(field: str) -> bool:
        others = tuple(each for each in entry.nameable if each != field)
        try:
            usual = decided(replace(entry, named=others), replace(then, reprice=True))
        except InputError:
            return True
        return bool(getattr(usual, field) != getattr(entry, field))

    return replace(entry, named=tuple(sorted({*entry.named, *filter(was_named, entry.nameable)})))


def recorded_together(story: Story, trail: Trail) -> list[Entry]:
    """Those of `once_together` that still have the same `group_key`."""
    group_keys = (trail.versions[0].group_key, trail.latest.group_key)
    return [each for each in once_together(story, trail) if each.group_key in group_keys]


def once_together(story: Story, trail: Trail) -> list[Entry]:
    """The entries that one command recorded with this one, in story order.

    A party's awards are an example. They must stand or be void as this one is. The command may
    have been an amendment, which can add a level or a recipient.
    """
    found, waiting, searched = {trail.origin: trail}, [trail], set[object]()
    while waiting:
        for version in waiting.pop().versions:
            search = _sibling_key(version)
            if version.group_key and not version.follows and search not in searched:
                searched.add(search)
                for sibling in _siblings(story, version):
                    if sibling.origin not in found:
                        found[sibling.origin] = trail_of(story, sibling)
                        waiting.append(found[sibling.origin])
    latest = (each.latest for each in found.values() if each.stands == trail.stands)
    return sorted(latest, key=by_place)


def for_one_sum(story: Story, trail: Trail) -> list[Entry]:
    """The levels that were bought with this one at a single price, if there are any.

    Their shares of it mean nothing alone, so they are corrected together.
    """
    if not isinstance(trail.latest, SkillPurchased):
        return []
    levels = recorded_together(story, trail)
    named = [each for each in levels if each.named]
    # A price that an amendment put on a single level is that level's own.
    is_one_sum = len(named) == len(levels) or any(not each.amends for each in named)
    return levels if levels[1:] and is_one_sum else []


def _siblings(story: Story, entry: Entry) -> list[Entry]:
    """The entries of its batch with the same key. A large batch is read by game session."""
    if _sibling_key(entry) not in story.siblings:
        records, kinds, session = story.records, [entry.kind], entry.session
        seal = seal_of(records, entry.number)
        if seal.last - seal.first < LARGE_BATCH:
            events = records.recorded(seal.first, seal.last, kinds=kinds)
        else:
            events = records.placed(session_start(session), session_end(session), kinds=kinds)
        for event in events:
            if event.batch == entry.batch and not (event.is_copy or event.follows):
                story.siblings.setdefault(_sibling_key(event), []).append(event)
    return story.siblings.get(_sibling_key(entry), [])


def _sibling_key(entry: Entry) -> object:
    return (entry.batch, entry.kind, entry.session, entry.group_key)


def derived_entry_error(story: Story, entry: Entry) -> InputError:
    """The error for correcting a derived entry directly. It points to the entry's cause."""
    derivation_key = derivation_key_of(story, entry)
    assert derivation_key
    cause, remedies = derivation_key[1], []
    if isinstance(entry, TrainingCancelled):
        cause = next(
            (e.shown_number for e in story.of(entry.originator_id, CharacterRetired)), cause
        )
    if entry.rolls and story.stands(entry):
        remedies.append(
            suggest("To give it another roll", "amend", entry=entry.shown_number, roll=Blank.NUMBER)
        )
    advance = story.timeline.advance_around(entry.place)
    time = f", as time passed in entry {advance.shown_number}" if advance else ""
    return InputError(
        "derived",
        f"Entry {entry.shown_number} follows by itself from entry {cause}{time}.",
        "Correct what caused it, and it will move or go by itself.",
        suggest("To see its cause", "show", entry=cause),
        *remedies,
    )
