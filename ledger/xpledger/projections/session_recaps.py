"""The story as the whole table reads it: each game session's recap, with no withdrawn note."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import XpAwarded
from xpledger.domain.features.corrections import EntryVoided, Remark
from xpledger.domain.fold import by_place
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import session_start
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.lazy import lazy
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.passages import Passage, passages_of
from xpledger.projections.redaction import Redaction
from xpledger.projections.replay import Replay
from xpledger.projections.sheet import Change

_REMARKS = kinds_of(Remark)
#: One part of a chronicle that is split: its passages and changes, and its game sessions.
MOST_LINES = 2_000
MOST_RECAPS = 20


class Recap(Struct, frozen=True):
    """One game session, or a part of a long one."""

    session: int
    title: str
    played: str | None
    passages: list[Passage]
    changes: list[Change]
    #: For each ruling and dispute, by its number, the entry that it is about.
    subjects: dict[int, EntryView]
    continued: bool


class SessionRecaps:
    """Iterate for the recaps, which are read as you go."""

    def __init__(self, view: View, first: int, private: bool) -> None:
        self._view, self._first, self._private = view, first, private
        self._narrate, self._redaction = (
            Narrator.of(view, private),
            Redaction(view, None, private),
        )

    def __iter__(self) -> Iterator[Recap]:
        void = dict(self.void_awards)
        for chapter in Replay(self._view, None, self._first, self._private):
            entries = list(self._redaction.entries(chapter.entries))
            entries += self._views_of(void.pop(chapter.session, []))
            passages = list(passages_of(replace(chapter, entries=entries)))
            remarks = (each.entry for each in passages if each.entry.kind in _REMARKS)
            yield Recap(
                chapter.session,
                self._redaction.title(chapter.title),
                chapter.played,
                passages,
                chapter.changes,
                {remark.number: self._subject(remark) for remark in remarks},
                chapter.part > 1,
            )

    @lazy
    def void_awards(self) -> dict[int, list[XpAwarded]]:
        """By game session. They are listed, or the character would seem to have been away."""
        view, story = self._view, self._view.story
        found = {}
        for void in view.records.recorded(1, story.recorded, kinds=[EntryVoided.kind]):
            assert isinstance(void, EntryVoided)
            if not void.stands_for and void.target in story.corrections(void.originator_id).void:
                found[void.target] = trail_of(story, entry_numbered(story, void.target)).latest
        awards = [
            each
            for each in sorted(found.values(), key=by_place)
            if isinstance(each, XpAwarded)
            and session_start(self._first) <= each.place <= view.until
        ]
        return {session: list(run) for session, run in groupby(awards, attrgetter("session"))}

    def _subject(self, remark: EntryView) -> EntryView:
        story = self._view.story
        event = entry_numbered(story, remark.number)
        assert isinstance(event, Remark)
        return next(self._views_of([trail_of(story, entry_numbered(story, event.target)).latest]))

    def _views_of(self, events: Iterable[Entry]) -> Iterator[EntryView]:
        story = self._view.story
        return self._redaction.entries(self._narrate(e, status_of(story, e)) for e in events)


def in_parts(recaps: Iterable[Recap]) -> Iterator[list[Recap]]:
    """A game session is divided only if it is longer than a part."""
    part, lines = list[Recap](), 0
    for piece in chain.from_iterable(map(_pieces, recaps)):
        size = len(piece.passages) + len(piece.changes)
        if part and (lines + size > MOST_LINES or len(part) == MOST_RECAPS):
            yield part
            part, lines = [], 0
        part.append(piece)
        lines += size
    yield part


def _pieces(recap: Recap) -> Iterator[Recap]:
    passage_count = len(recap.passages)
    for start in range(0, max(passage_count + len(recap.changes), 1), MOST_LINES):
        end = start + MOST_LINES
        yield replace(
            recap,
            passages=recap.passages[start:end],
            changes=recap.changes[max(start - passage_count, 0) : max(end - passage_count, 0)],
            continued=recap.continued or start > 0,
        )
