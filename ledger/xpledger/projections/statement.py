"""Every movement of one character's XP, with all that was recorded about it."""

from collections.abc import Iterator

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.events import character as life
from xpledger.domain.events import training
from xpledger.domain.events.base import Entry
from xpledger.domain.events.corrections import BatchUndone, Remark
from xpledger.domain.fold import Corrections, by_place, subject_of
from xpledger.history.trail import Trail, status_of
from xpledger.history.view import View
from xpledger.projections.claims import Claim, Slips
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import Xp

_LISTED = (
    *(life.XpAwarded, life.XpSpent, life.Purchase),
    *(training.TrainingStarted, training.TrainingEnded),
)


class Line(Struct, frozen=True):
    """The totals are those just after the entry. `position` is its place among all the lines."""

    entry: int
    change: int
    available: int
    earned: int
    spent: int
    held: int
    position: int
    detail: EntryView
    #: The rules that set the price, for an entry that has one.
    rules: str | None
    #: Its other versions, and each correction, ruling and dispute, in recorded order.
    history: list[EntryView]


class Statement(Struct, frozen=True):
    character: str
    xp: Xp
    #: The standing entries that move available XP.
    rows: list[Line]
    #: Entries that move none but bear on it: void, moved away, finished courses, disputed.
    asides: list[Line]
    claim: Claim | None
    viewpoint: str
    #: The titles of the lines' game sessions, for those that have one.
    titles: dict[int, str]

    def lines(self) -> list[Line]:
        return sorted([*self.rows, *self.asides], key=lambda line: line.position)


def statement_of(view: View, stream: str, claim: int | None, private: bool) -> Statement:
    story, narrate = view.story, Narrator.of(view, private)
    events = story.events(stream)
    corrections = Corrections(events)
    remarks: dict[int, list[Entry]] = {}
    for event in events:
        if isinstance(event, Remark):
            remarks.setdefault(event.target, []).append(event)
    undone = {e.target_batch for e in corrections.events if isinstance(e, BatchUndone)}
    eventful = {*remarks, *map(subject_of, corrections.events)}

    character, slips = Character(id=stream), Slips(story)
    rows: list[Line] = []
    asides: list[Line] = []
    for entry in _latest_versions(events, corrections, view):
        before, stands = character.available, corrections.stands(entry)
        if stands:
            entry.apply(character)
        change, history = character.available - before, []
        if entry.origin in eventful or entry.batch in undone:
            trail = Trail(story, entry)
            history = trail.events(
                remarks.get(entry.origin, []) if len(trail.streams) < 2 else None
            )
        if claim is not None:
            slips.see(entry, change if stands else None, character, history)
        noteworthy = entry.origin in remarks or (
            history and isinstance(entry, life.CharacterCreated)
        )
        if not (isinstance(entry, _LISTED) or noteworthy):
            continue
        adoption = story.timeline.adoption_at(entry.place) if hasattr(entry, "working") else None
        (rows if change else asides).append(
            Line(
                entry.number,
                change,
                character.available,
                character.earned,
                character.spent,
                character.held,
                len(rows) + len(asides),
                narrate(entry, "standing" if stands else status_of(story, entry)),
                f"{adoption.rules.name} rules, entry {adoption.number}" if adoption else None,
                [narrate(e, status_of(story, e)) for e in history if e.number != entry.number],
            )
        )
    explained = None if claim is None else slips.explain(claim, character)
    name = view.name(stream) or ""
    sessions = {line.detail.session for line in (*rows, *asides)}
    titles = {s.session: s.title for s in story.timeline.sessions if s.session in sessions}
    titled = {session: title for session, title in titles.items() if title}
    return Statement(name, Xp.of(character), rows, asides, explained, view.label, titled)


def _latest_versions(events: list[Entry], corrections: Corrections, view: View) -> Iterator[Entry]:
    """One version of each entry, standing or not, in story order."""
    versions: dict[int, Entry] = {}
    for event in events:
        if event.corrects or isinstance(event, Remark):
            continue
        if event.origin not in versions or event.batch not in corrections.undone:
            versions[event.origin] = event
    return (e for e in sorted(versions.values(), key=by_place) if e.place <= view.until)
