"""What a player may be told. Every page that goes to one passes its entries through this.

A note is withdrawn once its entry is undone, voided, moved to another character or given a new
note, and so is the title of a game session or a game. That is judged by all that is recorded now,
so an earlier viewpoint cannot bring it back.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.corrections import BatchCorrection, BatchUndone, EntryMoved
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.repairs import EquipmentRepaired
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.kinds import kinds_of, summary
from xpledger.history.games import game_of
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.lazy import lazy
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.statement import Line, Statement

#: These name no character, and yet may concern only others.
_UNDOING = kinds_of(BatchCorrection)
_TITLED = kinds_of(SessionStarted, GamePlayed, Earning)
_UNTITLED_GAME = "a game"


class Redaction:
    """For the player of the character `stream`, or with None for the whole table.

    A `private` copy is the referee's, and keeps every note.
    """

    def __init__(self, view: View, stream: str | None, private: bool = False) -> None:
        self._view, self._stream, self._private = view, stream, private
        self._narrate = Narrator.of(view, private)
        last = view.records.head().last
        self._now = view.story if view.story.recorded == last else Story(view.records, last)
        #: For each stream, the numbers at which its undone batches begin and end, by turns.
        self._undone: dict[str, list[int]] = {}

    def entries(self, entries: Iterable[EntryView]) -> Iterator[EntryView]:
        """Without withdrawn notes, and without what belongs to another character."""
        for entry in entries:
            if own := self._as_own(entry) if self._stream else entry:
                yield own if self._private else self._without_withdrawn(own)

    def title(self, title: str) -> str:
        """A game session's title as this view has it, or "" if it has been withdrawn."""
        is_safe = self._private or self._now is self._view.story
        return title if is_safe or title in self._titles else ""

    def game_title(self, number: int, title: str) -> str:
        """The title that an entry gave its game, unless that has been withdrawn."""
        standing = self._standing(entry_numbered(self._now, number), None)
        game = standing and game_of(standing)
        return title if self._private or (game and game.title == title) else _UNTITLED_GAME

    def statement(self, statement: Statement) -> Statement:
        rows, asides = self._lines(statement.rows), self._lines(statement.asides)
        titles = {number: each for number, each in statement.titles.items() if self.title(each)}
        return replace(statement, rows=rows, asides=asides, titles=titles)

    @lazy
    def _titles(self) -> set[str]:
        return {each.title for each in self._now.timeline.sessions}

    def _lines(self, lines: list[Line]) -> list[Line]:
        return [
            replace(line, detail=detail, history=list(self.entries(line.history)))
            for line in lines
            for detail in self.entries([line.detail])
        ]

    @lazy
    def _own(self) -> dict[int, Entry]:
        """A version that only keeps the books comes later, and replaces the one it stands for."""
        assert self._stream
        events = self._view.story.events(self._stream)
        is_undone = self._view.story.corrections(self._stream).is_undone
        kept = (e for e in events if e.stands_for and not (e.corrects or is_undone(e)))
        return {e.number: e for e in events} | {e.shown_number: e for e in kept}

    def _as_own(self, entry: EntryView) -> EntryView | None:
        """As the character's own stream has it. What it was or became elsewhere stays there."""
        event = self._own.get(entry.number)
        if event is None:
            return None if entry.character_id or entry.kind in _UNDOING else entry
        # Corrections and rulings hold at every place in the story. A dispute does not.
        if isinstance(event, DisputeOpened | DisputeSettled) and event.place > self._view.until:
            return None
        if isinstance(event, EntryMoved):
            undone = self._view.story.corrections(event.originator_id).is_undone(event)
            return self._narrate(event, "void" if undone else "standing")
        if isinstance(event, EquipmentRepaired) and event.helper:
            # The chance would give away the level of the mechanic.
            roll = event.roll and replace(event.roll, chance=None)
            entry = self._narrate(replace(event, working="", roll=roll), entry.status)
        elif entry.character_id not in (None, self._stream):
            entry = self._narrate(event, entry.status)
        if entry.amends and entry.amends not in self._own:
            return replace(entry, summary=f"{entry.summary} (from another character)")
        return entry

    def _without_withdrawn(self, entry: EntryView) -> EntryView:
        has_words = entry.note or entry.original_note or entry.kind in _TITLED
        if not (entry.kind == RulingMade.kind or (has_words and self._is_corrected(entry))):
            return entry
        event = entry_numbered(self._now, entry.number)
        standing = self._standing(event, entry.character_id)
        if isinstance(event, RulingMade):
            subject = entry_numbered(self._now, event.target)
            if standing and self._standing(subject, entry.character_id):
                return entry
            entry, standing = self._reworded(entry, replace(event, reason="")), None
        if isinstance(event, SessionStarted) and event.title not in {"", *self._titles}:
            entry = self._reworded(entry, replace(event, title="", place=(entry.session, 0)))
        if (game := game_of(event)) and self.game_title(entry.number, game.title) != game.title:
            entry = self._reworded(entry, replace(event, game=replace(game, title=_UNTITLED_GAME)))
        if standing is None or status_of(self._now, event) == "void":
            return replace(entry, note=None, original_note=None)
        field = "original_note" if entry.amends else "note"
        is_current = getattr(entry, field) == standing.own_note
        return entry if is_current else replace(entry, **{field: None})

    def _reworded(self, entry: EntryView, event: Entry) -> EntryView:
        """With the summary of its event as that is without what was withdrawn."""
        return replace(entry, summary=summary(event, self._view.campaign))

    def _is_corrected(self, entry: EntryView) -> bool:
        """Most entries never are, and then need not be read again."""
        if entry.character_id:
            return self._is_corrected_in(entry.character_id, entry)
        streams = filter(None, [self._view.records.campaign_id, self._stream])
        return any(self._is_corrected_in(stream, entry) for stream in streams)

    def _is_corrected_in(self, stream: str, entry: EntryView) -> bool:
        corrections = self._now.corrections(stream)
        if stream not in self._undone:
            undos = (e for e in corrections.events if isinstance(e, BatchUndone))
            runs = {(e.first, e.last + 1) for e in undos if e.target_batch in corrections.undone}
            self._undone[stream] = sorted(chain.from_iterable(runs))
        is_undone = bisect_right(self._undone[stream], entry.number) % 2 == 1
        return is_undone or (entry.amends or entry.number) in corrections.latest

    def _standing(self, event: Entry, character: str | None) -> Entry | None:
        """The version that stands now, if it is still this character's."""
        if event.corrects:
            return event
        trail = trail_of(self._now, event)
        is_theirs = character is None or character in trail.latest.streams
        return trail.latest if trail.stands and is_theirs else None
