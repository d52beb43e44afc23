"""The story as the whole table reads it: each game session's recap, with no withdrawn note."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import XpAwarded
from xpledger.domain.features.corrections import EntryVoided, Remark
from xpledger.domain.fold import by_place
from xpledger.domain.kinds import kinds_of
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.lazy import lazy
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.parallel_reads import SessionRange
from xpledger.projections.passages import Passage, passages_of
from xpledger.projections.redaction import Redaction
from xpledger.projections.replay import chapters_of
from xpledger.projections.sheet_changes import Change

_REMARKS = kinds_of(Remark)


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

    def __init__(self, sessions: SessionRange, private: bool) -> None:
        self._sessions, self._view, self._private = sessions, sessions.view, private
        self._narrate = Narrator.of(self._view, private)
        self._redaction = Redaction(self._view, None, private)

    def __iter__(self) -> Iterator[Recap]:
        void = dict(self.void_awards)
        for chapter in chapters_of(self._sessions, self._private):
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
        sessions, story = self._sessions, self._view.story
        found = {}
        for void in story.records.recorded(1, story.recorded, kinds=[EntryVoided.kind]):
            assert isinstance(void, EntryVoided)
            if not void.stands_for and void.target in story.corrections(void.originator_id).void:
                found[void.target] = trail_of(story, entry_numbered(story, void.target)).latest
        awards = [
            each
            for each in sorted(found.values(), key=by_place)
            if isinstance(each, XpAwarded) and sessions.start <= each.place <= sessions.until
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
