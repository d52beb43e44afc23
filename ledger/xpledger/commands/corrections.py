"""Putting the story right: void, restore and amend. All of them only append."""

from collections.abc import Iterable
from typing import Unpack

from msgspec.structs import replace

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.decisions.amending import RESTS_ON_THE_SHEET, Changes, amended, check_amendable
from xpledger.domain.events.base import Entry
from xpledger.domain.events.campaign import SessionStarted
from xpledger.errors import InputError
from xpledger.history.draft import own_note
from xpledger.history.ranges import Numbers, chosen, trail_named
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered
from xpledger.history.viewpoint import seal_of
from xpledger.writing.backdating import Bookmark, Spot
from xpledger.writing.batch import Batch
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import Outcome, Refusal


class Correcting(CommandBase):
    @write
    def void(self, *entries: Numbers, **options: Unpack[CorrectionOptions]) -> Outcome:
        """Take entries out of the story: numbers, ranges, or text such as "12-15"."""
        try:
            with self._batch(options, CorrectionOptions) as batch:
                voided = _latest(batch.story, entries, standing=True)
                for entry in voided:
                    if entry.number == 1:
                        raise InputError(
                            "usage", "Entry 1 is the campaign itself, and cannot be voided."
                        )
                    batch.draft.void(entry, **batch.notes)
                batch.revise()
        except Refusal as refusal:
            if session := _session_started(voided):
                refusal.hint = (
                    "To keep the entries, as part of the game session before: "
                    f"xpledger session merge {session}"
                )
            raise
        if 0 < (session := _session_started(voided)) < batch.campaign.session:
            batch.outcome.notices.append(
                f"Game session {session} keeps its number and any entries. To join it to "
                f"the one before instead, undo this, and then: xpledger session merge {session}"
            )
        return batch.outcome

    @write
    def restore(self, *entries: Numbers, **options: Unpack[CorrectionOptions]) -> Outcome:
        """Put voided or undone entries back in their places."""
        with self._batch(options, CorrectionOptions) as batch:
            restored = _latest(batch.story, entries, standing=False)
            for entry in restored:
                batch.draft.restore(entry, **batch.notes)
            batch.revise([entry.origin for entry in restored])
        return batch.outcome

    @write
    def amend(
        self,
        entry: int,
        *,
        xp: int | None = None,
        credits: int | None = None,
        character: str | None = None,
        skill: str | None = None,
        session: int | None = None,
        before: int | None = None,
        psa: str | None = None,
        field: bool | None = None,
        takes: str | None = None,
        paid: int | None = None,
        title: str | None = None,
        new_note: str | None = None,
        batch: bool = False,
        **options: Unpack[CorrectionOptions],
    ) -> Outcome:
        """Replace an entry in place. With `batch`, the like entries of its batch change too."""
        changes = Changes(
            xp=xp,
            credits=credits,
            character=character,
            skill=skill,
            session=session,
            before=before,
            psa=psa,
            field=field,
            takes=takes,
            paid=paid,
            title=title,
            new_note=new_note,
        )
        with self._batch(options, CorrectionOptions) as amending:
            trail = trail_named(amending.story, entry)
            if not trail.stands:
                hint = f"Bring it back first: xpledger restore {entry}"
                raise InputError("not-standing", f"Entry {entry} is void.", hint)
            check_amendable(trail.latest, changes)
            if before is not None and entry_numbered(amending.story, before).origin == trail.origin:
                raise InputError("usage", f"Entry {entry} cannot come before itself.")
            olds = _alike(amending.story, trail) if batch else [trail.latest]
            subjects = [old.origin for old in olds if _amend(amending, old, changes)]
            if not subjects:
                raise InputError("nothing-to-do", f"Entry {entry} already says that.")
            amending.revise(subjects)
        return amending.outcome


def _latest(story: Story, numbers: Iterable[Numbers], *, standing: bool) -> list[Entry]:
    """The latest versions of the chosen entries that stand, or of those that do not."""
    already = "is already void" if standing else "already stands"
    found: dict[int, Entry] = {}
    for trail, named in chosen(story, numbers):
        if trail.stands == standing:
            found[trail.origin] = trail.latest
        elif named:
            raise InputError("nothing-to-do", f"Entry {trail.latest.number} {already}.")
    if not found:
        raise InputError("nothing-to-do", f"Each entry there is a correction, or {already}.")
    return list(found.values())


def _session_started(entries: list[Entry]) -> int:
    """The last game session that any of the entries starts, or 0."""
    return max((e.session for e in entries if isinstance(e, SessionStarted)), default=0)


def _alike(story: Story, trail: Trail) -> list[Entry]:
    """The entries that one command recorded as it did this one, and that still say the same."""
    original, seal = trail.versions[0], seal_of(story.records, trail.origin)
    events = story.records.recorded(seal.first, seal.last, kinds=[original.kind])
    trails = (Trail(story, e) for e in events if not e.amends and _gist(e) == _gist(original))
    gists = (_gist(original), _gist(trail.latest))
    return [each.latest for each in trails if each.stands and _gist(each.latest) in gists]


def _gist(entry: Entry) -> tuple[object, ...]:
    if hasattr(entry, "skill"):
        return (entry.session, entry.skill, entry.originator_id)
    return (entry.session, getattr(entry, "xp", None), getattr(entry, "credits", None))


def _amend(batch: Batch, old: Entry, changes: Changes) -> bool:
    """Add the entry's next version to the batch, unless it would say the same."""
    draft, name = batch.draft, changes.get("character")
    session, before = changes.get("session"), changes.get("before")
    stream, place = batch.find(name) if name else old.originator_id, old.place
    if before is not None or session not in (None, old.session):
        place = Spot(batch.story, session, before).place(draft.next, old.origin)
    others: list[Entry] = []
    if isinstance(old, RESTS_ON_THE_SHEET):
        others = Story(batch.store, batch.story.recorded, draft.pending).of(stream)
    character = Bookmark(stream, [e for e in others if e.origin != old.origin]).at(place)
    new = amended(old, changes, character, batch.story.rules_at(place))
    new = replace(new, originator_id=stream, place=place)
    typed = changes.get("new_note")
    note = own_note(old) if typed is None else limits.note(typed)
    differs = new != old or note != own_note(old)
    if differs:
        draft.amend(old, new, **batch.notes, original_note=note)
    return differs
