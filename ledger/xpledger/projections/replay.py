"""History, told game session by game session, with how the sheets change."""

from collections.abc import Generator, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import by_place
from xpledger.domain.place import START, session_end, session_start
from xpledger.history.view import View
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import Change, change_of
from xpledger.projections.steps import campaign_after

_LONGEST_CHAPTER = 10_000


class Chapter(Struct, frozen=True):
    """One game session. A very long one comes in parts, and its changes come with the last."""

    session: int
    title: str
    part: int
    entries: list[EntryView]
    changes: list[Change]
    #: The day of play.
    played: str | None = None


class Replay:
    """Iterate once for the chapters, which are read as you go. Then ask for `net`."""

    def __init__(self, view: View, stream: str | None, first: int, private: bool) -> None:
        self.viewpoint = view.label
        self._view, self._stream, self._first = view, stream, first
        self._narrate = Narrator.of(view, private)
        self._outset = View(view.story, session_end(first - 1) if first else START, "", True)
        self._opening: dict[str, Character] = {}
        self._states: dict[str, Character] = {}
        self._campaign = self._outset.campaign

    def __iter__(self) -> Iterator[Chapter]:
        chapter = Chapter(self._first, "", 1, [], [])
        then, before = self._campaign, dict[str, Character]()
        for entry in self._entries():
            if entry.session != chapter.session:
                then = yield from self._close(chapter, then, before)
                chapter, before = Chapter(entry.session, "", 1, [], []), {}
            if isinstance(entry, SessionStarted):
                chapter = replace(chapter, title=entry.title, played=entry.played)
            elif len(chapter.entries) == _LONGEST_CHAPTER:
                yield chapter
                chapter = replace(chapter, part=chapter.part + 1, entries=[])
            if entry.originator_id != self._campaign.id:
                character = self._character(entry.originator_id)
                if character.id not in before:
                    before[character.id] = character.copy()
                entry.apply(character)
            if entry.told and (self._stream or not entry.is_copy):
                chapter.entries.append(self._narrate(entry))
        yield from self._close(chapter, then, before)

    def net(self) -> list[Change]:
        """How each sheet differs at the end from what it was at the start."""
        return self._changes(self._opening, self._outset.campaign)

    def _entries(self) -> Iterable[Entry]:
        view, start = self._view, session_start(self._first)
        if self._stream is None:
            return view.entries(start)
        story = [*view.story.of(self._stream), *view.story.timeline.sessions]
        return sorted((e for e in story if start <= e.place <= view.until), key=by_place)

    def _character(self, stream: str) -> Character:
        if stream not in self._states:
            opening = self._outset.character(stream) if self._first else Character(id=stream)
            self._opening[stream], self._states[stream] = opening, opening.copy()
        return self._states[stream]

    def _close(
        self, chapter: Chapter, then: Campaign, before: dict[str, Character]
    ) -> Generator[Chapter, None, Campaign]:
        self._campaign = campaign_after(self._view, chapter.session)
        if chapter.entries:
            yield replace(chapter, changes=self._changes(before, then))
        return self._campaign

    def _changes(self, before: dict[str, Character], then: Campaign) -> list[Change]:
        """Under the names that the entries beside them bear, whatever was renamed in between."""
        changes = (
            replace(change, character=self._view.name(stream) or change.character)
            for stream, old in before.items()
            if (change := change_of(old, then, self._states[stream], self._campaign))
        )
        return sorted(changes, key=lambda change: change.character)
