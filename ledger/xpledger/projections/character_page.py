"""What one character's page shows.

It goes to one player, so every entry on it is told from that character's own stream. What an
entry was or became on another's stream never reaches it.
"""

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import EntryMoved
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.domain.features.repairs import EquipmentRepaired
from xpledger.domain.fold import by_place
from xpledger.history.trail import EntryStatus, status_of
from xpledger.history.view import View
from xpledger.projections import extent
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import Sheet, Xp, sheet_of
from xpledger.projections.statement import Line, statement_of
from xpledger.projections.steps import as_corrected
from xpledger.rules.currencies import XP, Amount


class CharacterPage(Struct, frozen=True):
    sheet: Sheet
    #: XP at the end of each game session, since the character was created.
    xp: dict[int, Xp]
    titles: dict[int, str]
    #: The XP available before the first line, on a page that starts part of the way through.
    brought_forward: Amount | None
    lines: list[Line]
    #: The entries that have no place in the statement: credits, items, repairs and the like.
    others: list[EntryView]


def character_page_of(view: View, character: Character, first: int, private: bool) -> CharacterPage:
    story, stream, narrate = view.story, character.id, Narrator.of(view, private)
    events = story.events(stream)
    within = sorted(
        (e for e in events if first <= e.session and e.place <= view.until), key=by_place
    )
    steps = extent.steps_that_fit(view, first, reversed(within), 1)
    # A version that only keeps the books comes later, and so replaces the one that it stands for.
    known = (
        e
        for e in events
        if not (e.stands_for and (e.corrects or story.corrections(stream).is_undone(e)))
    )
    own = {e.shown: e for e in known if e.place <= view.until or not _is_dispute(e)}

    def told(number: int, status: EntryStatus) -> EntryView:
        return narrate(_discreet(own[number]), status)

    def retold(line: Line) -> Line:
        history = [
            told(e.number, "standing" if isinstance(own[e.number], EntryMoved) else e.status)
            for e in line.history
            if e.number in own
        ]
        return replace(line, detail=told(line.entry, line.detail.status), history=history)

    every_line = statement_of(view, stream, XP, None, private).lines()
    earlier = [line for line in every_line if line.detail.session < first]
    lines = list(map(retold, every_line[len(earlier) :]))
    listed = {entry.number for line in lines for entry in (line.detail, *line.history)}
    rest = (e for e in within if e.shown not in listed and own.get(e.shown) is e)
    others = (told(e.shown, status_of(story, e)) for e in rest)
    along = zip(steps, as_corrected(stream, events, steps), strict=True)
    return CharacterPage(
        sheet_of(character, view.campaign, view.label),
        {step.session: Xp.of(then) for step, then in along if then.exists},
        {s.session: s.title for s in story.timeline.sessions if s.place <= view.until},
        earlier[-1].available if earlier else None,
        lines,
        [entry for entry in others if entry.status != "amended"],
    )


def _is_dispute(event: Entry) -> bool:
    """Corrections and rulings hold at every place in the story. A dispute does not."""
    return isinstance(event, DisputeOpened | DisputeSettled)


def _discreet(entry: Entry) -> Entry:
    """The chance of a repair would give away the level of another character who made it."""
    if isinstance(entry, EquipmentRepaired) and entry.helper:
        return replace(entry, working="", roll=entry.roll and replace(entry.roll, chance=None))
    return entry
