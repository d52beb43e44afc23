"""Lists of entries, one entry in full, and the disputes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct, structs

from xpledger import names
from xpledger.domain.events.base import Entry
from xpledger.domain.events.corrections import DisputeOpened, DisputeSettled, EntryMoved
from xpledger.domain.fold import by_number, subject_of
from xpledger.domain.selection import Selection
from xpledger.history.draft import own_note
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered, status_of
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.projections.entries import EntryView, Narrator


class Log(Struct, frozen=True):
    """With no limit, `entries` is read from the campaign as you iterate, once."""

    entries: Iterable[EntryView]
    #: Whether the limit left out earlier entries.
    more: bool
    viewpoint: str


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
    limit: int,
    private: bool,
) -> Log:
    story, narrate, backwards = view.story, Narrator.of(view, private), bool(limit)
    events: Iterable[Entry]
    if stream:
        own = story.events(stream) if everything else story.of(stream)
        wanted = set(map(names.key, authors))
        events = (
            event
            for event in (reversed(own) if backwards else own)
            if event.place <= view.until
            and (not kinds or event.kind in kinds)
            and (not wanted or names.key(event.by) in wanted)
        )
    else:
        selection = Selection(kinds=kinds, authors=authors, backwards=backwards)
        if everything:
            selection["placed_by"] = view.until
            events = view.records.recorded(1, story.recorded, **selection)
        else:
            events = view.entries(**selection)
        events = (event for event in events if not event.is_copy)

    def told(event: Entry) -> EntryView:
        return narrate(event, status_of(story, event) if everything else "standing")

    if not limit:
        return Log(map(told, events), False, view.label)
    latest = list(islice(events, limit + 1))
    return Log([told(e) for e in reversed(latest[:limit])], len(latest) > limit, view.label)


def detail_of(view: View, number: int, private: bool) -> EntryDetail:
    story, narrate = view.story, Narrator.of(view, private)
    entry = entry_numbered(story, number)
    related = {event.number: event for event in Trail(story, entry).events()}
    if subject_of(entry) != entry.origin:
        subject = entry_numbered(story, subject_of(entry))
        related.update((event.number, event) for event in Trail(story, subject).events())
    seal = seal_of(view.records, number)
    return EntryDetail(
        *structs.astuple(narrate(entry, status_of(story, entry))),
        batch=BatchSpan(seal.batch, seal.first, seal.last),
        broke=entry.broke,
        history=[
            narrate(event, status_of(story, event))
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
        event, number=event.origin, note=own_note(event), amends=0, original_note=""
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
    trail = Trail(story, entry_numbered(story, number))
    return narrate(trail.latest, trail.status(trail.latest))
