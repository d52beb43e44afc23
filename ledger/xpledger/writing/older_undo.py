"""Undoing a batch that is not the last: each thing that it did is reversed, as a correction."""

from collections.abc import Iterator

from msgspec.structs import replace

from xpledger.domain.entry import Entry, with_content
from xpledger.domain.features.corrections import BatchRedone, BatchUndone, EntryVoided
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import subject_of
from xpledger.domain.seal import Seal
from xpledger.errors import InputError
from xpledger.history.intent import is_derived
from xpledger.history.session_shifts import renumbers
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered, trail_of
from xpledger.suggestions import Blank, suggest
from xpledger.text import span
from xpledger.writing.batch import Batch


def undo_older_batch(batch: Batch, target: Seal) -> None:
    story, draft = batch.story, batch.draft

    def events() -> Iterator[Entry]:
        return (e for e in batch.store.recorded(target.first, target.last) if not e.is_copy)

    _check_reversible(story, events(), can_redo=batch.head.redo == target.originator_version)
    notes, subjects = batch.notes, []
    for event in events():
        if event.stands_for or (
            not event.corrects and not event.amends and is_derived(story, event)
        ):
            continue
        # Not `trail_of`, which would keep the trail of every row of an import.
        trail = Trail(story, entry_numbered(story, subject_of(event)) if event.corrects else event)
        latest = trail.latest
        if is_derived(story, latest) and (event.corrects or event.follows):
            continue
        if isinstance(event, EntryVoided):
            if not trail.stands:
                draft.restore(latest, **notes)
                subjects.append(trail.origin)
        elif trail.stands and not event.amends:
            draft.void(latest, **notes, forgets=True)
        elif trail.stands and (reverted := _reverted(trail, event, story)):
            draft.amend(latest, reverted, **notes, original_note=reverted.original_note)
            subjects.append(trail.origin)
    if not draft.pending:
        problem = f"What {span(target.first, target.last)} did has already been taken back."
        raise InputError("nothing-to-undo", problem)
    batch.forgets = range(target.first, target.last + 1)
    batch.revise(subjects)


def _check_reversible(story: Story, events: Iterator[Entry], *, can_redo: bool) -> None:
    first = next(events)
    if first.number == 1:
        raise InputError("usage", "Entry 1 is the campaign itself, and cannot be undone.")
    if isinstance(first, BatchUndone):
        words = "To bring back what it undid"
        restore = suggest(words, "restore", entries=[f"{first.first}-{first.last}"])
        way = suggest(words, "redo") if can_redo else restore
        raise InputError("is-correction", f"Entry {first.number} is itself an undo.", way)
    if isinstance(first, BatchRedone):
        way = suggest("To take back what it brought back", "undo", entry=first.first)
        raise InputError("is-correction", f"Entry {first.number} is itself a redo.", way)
    if first.batch in story.corrections(first.originator_id).undone:
        raise InputError("nothing-to-undo", f"Entry {first.number} has already been undone.")
    if not renumbers(story, first):
        return
    # What came later was placed by the new numbers, so only the opposite shift is right.
    if first.corrects:
        following = next(e.origin for e in events if e.amends)
        way = suggest("To put the start back in", "session_start", before=following)
    elif first.amends:
        number = trail_of(story, first).versions[0].session
        way = suggest("To give it its first number", "amend", entry=first.origin, number=number)
    else:
        session = trail_of(story, first).latest.session
        way = suggest("To take the start out again", "session_merge", session=session)
    raise InputError("is-correction", f"Entry {first.number} renumbered the game sessions.", way)


def _check_numbering(story: Story, move: Entry) -> None:
    """Refuse to undo a move if the game sessions were renumbered since: its old place is gone."""
    campaign = story.records.campaign_id
    for event in story.events(campaign, SessionStarted):
        undone = story.corrections(campaign).is_undone(event)
        if event.number > move.number and not undone and renumbers(story, event):
            raise InputError(
                "is-correction",
                f"Entry {move.number} moved an entry, and entry {event.number} has renumbered the "
                "game sessions since.",
                suggest("To move it back", "amend", entry=move.number, before=Blank.NUMBER),
            )


def _reverted(trail: Trail, amendment: Entry, story: Story) -> Entry | None:
    """The latest version with an amendment reversed, except in fields that were amended since."""
    was, latest = trail.latest_before(amendment.number), trail.latest
    untouched = latest.shown_number == amendment.shown_number
    if type(was) is not type(amendment) or type(latest) is not type(amendment):
        reverted = with_content(latest, was) if untouched else latest
    else:
        own = [f for f in was.__struct_fields__ if f not in Entry.__struct_fields__]
        fields = (f for f in (*own, "named") if getattr(latest, f) == getattr(amendment, f))
        reverted = replace(latest, **{field: getattr(was, field) for field in fields})
    if latest.originator_id == amendment.originator_id:
        reverted = replace(reverted, originator_id=was.originator_id)
    if was.place != amendment.place and (untouched or latest.place == amendment.place):
        _check_numbering(story, amendment)
        reverted = replace(reverted, place=was.place)
    if latest.source == amendment.source:
        reverted = replace(reverted, source=was.source)
    note = was.own_note if latest.own_note == amendment.own_note else latest.own_note
    return (
        None
        if (reverted, note) == (latest, latest.own_note)
        else replace(reverted, original_note=note)
    )
