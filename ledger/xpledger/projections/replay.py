"""History, told game session by game session, with how the sheets change."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import by_place
from xpledger.history.view import View
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.parallel_reads import SessionRange, map_session_ranges
from xpledger.projections.session_ends import campaign_after
from xpledger.projections.sheet_changes import Change, change_of

T = TypeVar("T")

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


class WholeReplay(Struct, frozen=True):
    """A replay that has been read to its end."""

    sessions: list[Chapter]
    net: list[Change]
    viewpoint: str


class _Sheets(Struct):
    """Each character whom some game sessions touch, before and after them."""

    opening: dict[str, Character] = {}
    closing: dict[str, Character] = {}

    def open(self, character: Character) -> Character:
        self.opening[character.id], self.closing[character.id] = character.copy(), character
        return character


class Replay:
    """Iterate once for the chapters, which are read as you go. Then ask for `net`."""

    def __init__(self, view: View, stream: str | None, first: int, private: bool) -> None:
        self.viewpoint = view.label
        self._whole, self._stream, self._private = (
            SessionRange(view, first, view.until),
            stream,
            private,
        )
        self._sheets = _Sheets()

    def __iter__(self) -> Iterator[Chapter]:
        return _chapters(self._whole, self._stream, self._private, self._sheets)

    def told_by(self, tell: Callable[[Iterable[Chapter]], Iterable[T]]) -> Iterator[T]:
        """Call `tell` with the chapters, and give what it yields. Use this in place of iterating.

        If `tell` and what it gives can be pickled, a long story is shared between the cores, and
        `tell` is called for each share.
        """
        job = partial(_format_range, tell, self._stream, self._private)
        for shown in (
            job(self._whole) if self._stream else map_session_ranges(self._whole, job, 0.08)
        ):
            if isinstance(shown, _Sheets):
                self._sheets.opening = shown.opening | self._sheets.opening
                self._sheets.closing |= shown.closing
            else:
                yield shown

    def whole(self) -> WholeReplay:
        return WholeReplay(list(self), self.net(), self.viewpoint)

    def net(self) -> list[Change]:
        """How each sheet differs at the end from what it was at the start."""
        view, sheets = self._whole.view, self._sheets
        pairs = ((old, sheets.closing[stream]) for stream, old in sheets.opening.items())
        return _changes(view, pairs, self._whole.view_before.campaign, view.campaign)


def chapters_of(sessions: SessionRange, private: bool) -> Iterator[Chapter]:
    """Everyone's, for a caller that shares out the game sessions itself."""
    return _chapters(sessions, None, private, _Sheets())


def _format_range(
    tell: Callable[[Iterable[Chapter]], Iterable[T]],
    stream: str | None,
    private: bool,
    sessions: SessionRange,
) -> Iterator[T | _Sheets]:
    yield from tell(_chapters(sessions, stream, private, sheets := _Sheets()))
    yield sheets


def _chapters(
    sessions: SessionRange, only: str | None, private: bool, sheets: _Sheets
) -> Iterator[Chapter]:
    view, then, states = sessions.view, sessions.view_before.campaign, sheets.closing
    narrate, campaign = Narrator.of(view, private), then.id
    last_shown: dict[str, Character] = {}

    def before_and_after(stream: str) -> tuple[Character, Character]:
        old = last_shown.get(stream) or sheets.opening[stream]
        states[stream].xp_by_day.clear()  # No sheet shows it, and it would make each copy longer.
        last_shown[stream] = states[stream].copy()
        return old, states[stream]

    for session, entries in groupby(_entries(sessions, only), lambda entry: entry.place[0]):
        shown: list[EntryView] = []
        chapter, touched = Chapter(session, "", 1, shown, []), dict[str, Character]()
        for entry in entries:
            if len(shown) == _LONGEST_CHAPTER:
                yield chapter
                chapter = replace(chapter, part=chapter.part + 1, entries=(shown := []), changes=[])
            if (stream := entry.originator_id) != campaign:
                touched[stream] = states.get(stream) or sheets.open(sessions.opening(stream))
                entry.apply(touched[stream])
            elif isinstance(entry, SessionStarted):
                chapter = replace(chapter, title=entry.title, played=entry.played)
            if entry.shown_in_story and (only or not entry.is_copy):
                shown.append(narrate(entry))
        now = campaign_after(view, session)
        chapter.changes.extend(_changes(view, map(before_and_after, touched), then, now))
        if shown:
            yield chapter
        then = now


def _entries(sessions: SessionRange, stream: str | None) -> Iterable[Entry]:
    view = sessions.view
    if stream is None:
        return view.entries(sessions.start, sessions.until)
    story = [*view.story.of(stream), *view.story.timeline.sessions]
    return sorted((e for e in story if sessions.start <= e.place <= sessions.until), key=by_place)


def _changes(
    view: View, pairs: Iterable[tuple[Character, Character]], then: Campaign, now: Campaign
) -> list[Change]:
    """How the sheets differ. Each character has the viewpoint's name, as in the entries."""
    changes = []
    for old, new in pairs:
        if change := change_of(old, then, new, now):
            name = view.name(new.id) or change.character
            changes.append(change if name == change.character else replace(change, character=name))
    return sorted(changes, key=attrgetter("character"))
