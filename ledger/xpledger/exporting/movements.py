"""The story, with what each entry moves. The figures come from the one fold."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice

from msgspec import Struct

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.training import TrainingEnded, TrainingStarted
from xpledger.domain.fold import apply_and_measure, fold, measure
from xpledger.domain.place import END
from xpledger.exporting.run import ExportRun, Written, stale_index
from xpledger.history.view import View
from xpledger.projections.parallel_reads import SessionRange, map_session_ranges
from xpledger.store.backends.base import damaged

_STRIDE = 4096
_NOTHING = Balance()

#: An entry, its character just after it (until the next is taken), and what it moves, by currency.
Movement = tuple[Entry, Character | None, dict[str, Balance]]
#: Gives the lines for some movements. It must pickle.
Writer = Callable[[ExportRun, View, Iterable[Movement]], Iterator[str]]


class _Tally(Struct):
    """What a stretch read and wrote. Together they prove that the index gave each event once."""

    written: Written
    #: A flag at each entry's number.
    seen: bytearray
    corrections: Counter[str]
    events: int = 0


def story_as(writer: Writer, run: ExportRun, view: View, *, totals: bool) -> Iterator[bytes]:
    """Pages of the writer's lines. Without `totals`, only the characters' courses are right."""
    events, seen, corrections = 0, 0, Counter[str]()
    job = partial(_pages, writer, run.receipt, run.private, totals)
    whole = SessionRange(view, 0, END, run.advance)
    for page in map_session_ranges(whole, job, opening=0.16 if totals else 0.04):
        if isinstance(page, bytes):
            yield page
            continue
        events, seen = events + page.events, seen | int.from_bytes(page.seen)
        corrections += page.corrections
        run.written.add(page.written)
    run.expect_events(events + run.head.originator_version)
    if (missing := seen.to_bytes(run.head.last + 1).find(0, 1)) > 0:
        raise damaged(f"entry {missing} is missing")
    if any(len(view.story.corrections(each).events) != met for each, met in corrections.items()):
        raise stale_index()


def _pages(
    writer: Writer, receipt: str, private: bool, totals: bool, session_range: SessionRange
) -> Iterator[bytes | _Tally]:
    run = ExportRun(session_range.store, private, session_range.advance)
    if run.receipt != receipt:  # A helper came after a write, and its stretch is done again.
        raise stale_index()
    tally = _Tally(run.written, bytearray(run.head.last + 1), Counter())
    lines = writer(run, session_range.view, _movements(session_range, tally, totals))
    while page := "".join(islice(lines, 500)):
        yield page.encode()
    yield tally


def _movements(session_range: SessionRange, tally: _Tally, totals: bool) -> Iterator[Movement]:
    apply = apply_and_measure if totals else measure
    opening = session_range.opening if totals else partial(_with_courses_only, session_range)
    character_of, campaign = cache(opening), session_range.store.campaign_id
    for entry in _standing(session_range, tally):
        if entry.originator_id == campaign:
            yield entry, None, {}
            continue
        moved = apply(entry, who := character_of(entry.originator_id))
        if (entry.shown_in_story and not entry.is_copy) or any(
            each != _NOTHING for each in moved.values()
        ):
            yield entry, who, moved


def _with_courses_only(session_range: SessionRange, stream: str) -> Character:
    """Enough to tell what later entries move. Only a course's end does not say so itself."""
    story = session_range.view.story
    training = story.of(stream, TrainingStarted, TrainingEnded) if session_range.first else []
    return fold(Character(id=stream), training, session_range.view_before.until)


def _standing(session_range: SessionRange, tally: _Tally) -> Iterator[Entry]:
    seen, last = tally.seen, session_range.view.story.recorded
    judges = cache(session_range.view.story.corrections)
    previous, count = (session_range.start, 0, ""), 0
    for count, event in enumerate(
        session_range.store.placed(session_range.start, session_range.until), 1
    ):
        stream = event.originator_id
        position = (event.place, event.number, stream)
        if position <= previous or not 0 < event.number <= last:
            raise stale_index()
        if event.corrects or event.amends:
            tally.corrections[stream] += 1
        previous, seen[event.number] = position, 1
        if not count % _STRIDE:
            session_range.advance(_STRIDE)
        if judges(stream).stands(event):
            yield event
    if previous[0] > session_range.until:
        raise stale_index()
    tally.events = count
