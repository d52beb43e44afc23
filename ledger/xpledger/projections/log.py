"""Lists of entries, one entry in full, and the disputes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

from msgspec import Struct, structs

from xpledger import limits, names
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import EntryMoved
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import by_number, subject_of
from xpledger.domain.selection import Selection
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.projections.entries import EntryView, Narrator, private_text
from xpledger.projections.parallel_reads import SessionRange, map_session_ranges

T = TypeVar("T")
_Formatter = Callable[[Iterable[EntryView]], Iterable[T]]


class Log(Struct, frozen=True):
    """With no limit, `entries` is read from the campaign as you iterate, once."""

    entries: Iterable[EntryView]
    #: Whether the limit left out earlier entries.
    more: bool
    viewpoint: str
    #: The days of play of the game sessions that have one. With a limit, only of those listed.
    played: dict[int, str]

    def told_by(self, tell: _Formatter[T]) -> Iterable[T]:
        """Call `tell` with the entries, and give what it yields. Use this or `entries`, not both.

        If `tell` and what it gives can be pickled, a long story is shared between the cores by
        game sessions, and `tell` is called for each share.
        """
        entries = self.entries
        return entries.told_by(tell) if isinstance(entries, _LazyEntries) else tell(entries)


class BatchSpan(Struct, frozen=True):
    id: str
    first: int
    last: int


class EntryDetail(EntryView, frozen=True, kw_only=True):
    batch: BatchSpan
    #: The rules that the entry broke when it was first recorded.
    broke: tuple[str, ...]
    #: Its other versions, and each correction, ruling and dispute, in recorded order.
    history: list[EntryView]


class Dispute(Struct, frozen=True):
    entry: EntryView
    opened: EntryView
    settled: EntryView | None
    #: How many rows of the player's own log came with it.
    row_count: int


def log_of(
    view: View,
    stream: str | None,
    *,
    everything: bool,
    kinds: Sequence[str],
    authors: Sequence[str],
    words: str,
    first: int,
    limit: int,
    offset: int,
    private: bool,
) -> Log:
    whole, backwards = SessionRange(view, first, view.until), bool(limit or offset)
    wanted = _LogFilter(stream, everything, kinds, authors, names.key(words).split(), private)
    starts = view.story.timeline.sessions
    if not backwards:
        return Log(_LazyEntries(whole, wanted), False, view.label, _played(starts))
    limit = limit or limits.ENTRY
    latest = list(islice(wanted.events(whole, backwards), offset, offset + limit + 1))
    listed = list(wanted.views_of(view, reversed(latest[:limit])))
    sessions = {entry.session for entry in listed}
    played = _played(start for start in starts if start.session in sessions)
    return Log(listed, len(latest) > limit, view.label, played)


class _LogFilter(Struct, frozen=True):
    stream: str | None
    everything: bool
    kinds: Sequence[str]
    authors: Sequence[str]
    words: Sequence[str]
    private: bool

    def events(self, sessions: SessionRange, backwards: bool = False) -> Iterable[Entry]:
        events = self._selected(sessions, backwards)
        if not self.words:
            return events
        return filter(partial(self._has_words, sessions.view), events)

    def _has_words(self, view: View, entry: Entry) -> bool:
        """Each must be somewhere in what was written with the entry, in any case or accent."""
        texts = [entry.note, entry.original_note]
        if isinstance(entry, SessionStarted):
            texts.append(entry.title)
        elif game := getattr(entry, "game", None):
            texts.append(game.title)
        if self.private:
            texts.append(private_text(view.story, view.records.private_note, entry))
        written = names.plain(" ".join(texts))
        return all(map(written.__contains__, self.words))

    def _selected(self, sessions: SessionRange, backwards: bool) -> Iterable[Entry]:
        view, start, kinds = sessions.view, sessions.start, self.kinds
        hidden_too = self.everything or kinds
        if self.stream:
            own = view.story.events(self.stream) if self.everything else view.story.of(self.stream)
            authors = set(map(names.key, self.authors))
            return (
                event
                for event in (reversed(own) if backwards else own)
                if start <= event.place <= sessions.until
                and (event.kind in kinds if kinds else event.shown_in_story or hidden_too)
                and (not authors or names.key(event.by) in authors)
            )
        selection = Selection(kinds=kinds, authors=self.authors, backwards=backwards)
        if self.everything:
            selection["placed_by"] = sessions.until
            recorded = view.records.recorded(1, view.story.recorded, **selection)
            return (e for e in recorded if start <= e.place and not e.is_copy)
        story = view.entries(start, sessions.until, **selection)
        return (e for e in story if (e.shown_in_story or hidden_too) and not e.is_copy)

    def views_of(self, view: View, events: Iterable[Entry]) -> Iterator[EntryView]:
        narrate = Narrator.of(view, self.private)
        if self.everything:
            return (narrate.as_recorded(event, status_of(view.story, event)) for event in events)
        return map(narrate, events)

    def told_by(self, tell: _Formatter[T], sessions: SessionRange) -> Iterable[T]:
        return tell(self.views_of(sessions.view, self.events(sessions)))


class _LazyEntries(Iterator[EntryView]):
    def __init__(self, whole: SessionRange, wanted: _LogFilter) -> None:
        self._whole, self._wanted = whole, wanted
        self._entries = wanted.views_of(whole.view, wanted.events(whole))

    def __iter__(self) -> Iterator[EntryView]:
        return self._entries

    def __next__(self) -> EntryView:
        return next(self._entries)

    def told_by(self, tell: _Formatter[T]) -> Iterable[T]:
        if self._wanted.stream or self._wanted.everything:
            return tell(self._entries)
        return map_session_ranges(self._whole, partial(self._wanted.told_by, tell))


def _played(starts: Iterable[SessionStarted]) -> dict[int, str]:
    return {start.session: start.played for start in starts if start.played}


def detail_of(view: View, number: int, private: bool) -> EntryDetail:
    story, narrate = view.story, Narrator.of(view, private)
    entry = entry_numbered(story, number)
    trail = trail_of(story, entry)
    related = {event.number: event for event in trail.events()}
    if subject_of(entry) != entry.origin:
        subject = entry_numbered(story, subject_of(entry))
        related.update((event.number, event) for event in trail_of(story, subject).events())
    seal = seal_of(view.records, number)
    if trail.latest.stands_for == number and not entry.corrects:  # It was only moved or re-timed.
        shown = narrate(trail.latest, trail.status(trail.latest))
    else:
        shown = narrate.as_recorded(entry, status_of(story, entry))
    return EntryDetail(
        *structs.astuple(shown),
        batch=BatchSpan(seal.batch, seal.first, seal.last),
        broke=entry.broke,
        history=[
            narrate.as_recorded(event, status_of(story, event))
            for event in sorted(related.values(), key=by_number)
            if event.number != number and not isinstance(event, EntryMoved)
        ],
    )


def dispute_events(view: View) -> Iterator[tuple[DisputeOpened, DisputeSettled | None]]:
    """Each dispute that stands, with the answer to it."""
    pairs: list[tuple[DisputeOpened, DisputeSettled | None]] = []
    waiting: dict[int, list[int]] = {}
    standing = filter(view.story.stands, view.records.disputes())
    for event in sorted(map(_as_first_recorded, standing), key=by_number):
        if event.place > view.until:
            continue
        if isinstance(event, DisputeOpened):
            waiting.setdefault(event.target, []).append(len(pairs))
            pairs.append((event, None))
        elif isinstance(event, DisputeSettled):
            for index in waiting.pop(event.target, []):
                pairs[index] = (pairs[index][0], event)
    return iter(pairs)


def _as_first_recorded(event: Entry) -> Entry:
    """A dispute under its first number, though it may have been moved to another game session."""
    return structs.replace(
        event,
        number=event.origin,
        note=event.own_note,
        amends=0,
        original_note="",
        stands_for=0,
        follows=0,
    )


def disputes_of(view: View, *, only_open: bool = False, private: bool = False) -> list[Dispute]:
    narrate = Narrator.of(view, private)
    return [
        dispute_of(view.story, narrate, opened, settled)
        for opened, settled in dispute_events(view)
        if not (only_open and settled)
    ]


def dispute_of(
    story: Story, narrate: Narrator, opened: DisputeOpened, settled: DisputeSettled | None
) -> Dispute:
    trail = trail_of(story, entry_numbered(story, opened.target))
    subject = narrate(trail.latest, trail.status(trail.latest))
    return Dispute(
        subject, narrate(opened), narrate(settled) if settled else None, len(opened.rows)
    )
