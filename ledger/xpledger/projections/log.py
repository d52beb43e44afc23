"""Lists of entries, one entry in full, and the disputes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct, structs

from xpledger import limits, names
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import EntryMoved
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import by_number, subject_of
from xpledger.domain.place import session_start
from xpledger.domain.selection import Selection
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.projections.entries import EntryView, Narrator


class Log(Struct, frozen=True):
    """With no limit, `entries` is read from the campaign as you iterate, once."""

    entries: Iterable[EntryView]
    #: Whether the limit left out earlier entries.
    more: bool
    viewpoint: str
    #: The days of play of the game sessions that have one. With a limit, only of those listed.
    played: dict[int, str]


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


def log_of(
    view: View,
    stream: str | None,
    *,
    everything: bool,
    kinds: Sequence[str],
    authors: Sequence[str],
    first: int,
    limit: int,
    offset: int,
    private: bool,
) -> Log:
    story, narrate, backwards = view.story, Narrator.of(view, private), bool(limit or offset)
    start = session_start(first)
    events: Iterable[Entry]
    if stream:
        own = story.events(stream) if everything else story.of(stream)
        wanted = set(map(names.key, authors))
        events = (
            event
            for event in (reversed(own) if backwards else own)
            if start <= event.place <= view.until
            and (not kinds or event.kind in kinds)
            and (not wanted or names.key(event.by) in wanted)
        )
    else:
        selection = Selection(kinds=kinds, authors=authors, backwards=backwards)
        if everything:
            selection["placed_by"] = view.until
            events = view.records.recorded(1, story.recorded, **selection)
        else:
            events = view.entries(start, **selection)
        events = (e for e in events if start <= e.place and not e.is_copy)

    if not (everything or kinds):
        events = (event for event in events if event.told)

    def told(event: Entry) -> EntryView:
        return narrate.as_recorded(event, status_of(story, event)) if everything else narrate(event)

    if not backwards:
        return Log(
            map(told if everything else narrate, events),
            False,
            view.label,
            _played(story.timeline.sessions),
        )
    limit = limit or limits.ENTRY
    latest = list(islice(events, offset, offset + limit + 1))
    listed = [told(event) for event in reversed(latest[:limit])]
    sessions = {entry.session for entry in listed}
    starts = (start for start in story.timeline.sessions if start.session in sessions)
    return Log(listed, len(latest) > limit, view.label, _played(starts))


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
        told = narrate(trail.latest, trail.status(trail.latest))
    else:
        told = narrate.as_recorded(entry, status_of(story, entry))
    return EntryDetail(
        *structs.astuple(told),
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
    for event in sorted(map(_as_said, standing), key=by_number):
        if event.place > view.until:
            continue
        if isinstance(event, DisputeOpened):
            waiting.setdefault(event.target, []).append(len(pairs))
            pairs.append((event, None))
        elif isinstance(event, DisputeSettled):
            for index in waiting.pop(event.target, []):
                pairs[index] = (pairs[index][0], event)
    return iter(pairs)


def _as_said(event: Entry) -> Entry:
    """Only a move to another game session amends a dispute, and that leaves its words alone."""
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
        Dispute(
            _subject(view.story, narrate, opened.target),
            narrate(opened),
            narrate(settled) if settled else None,
        )
        for opened, settled in dispute_events(view)
        if not (only_open and settled)
    ]


def _subject(story: Story, narrate: Narrator, number: int) -> EntryView:
    trail = trail_of(story, entry_numbered(story, number))
    return narrate(trail.latest, trail.status(trail.latest))
