"""The log, one entry in full, and the replay."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from xpledger import (
    Chapter,
    EntryDetail,
    EntryView,
    Log,
    Replay,
    look_of,
    moment,
    purchases_joined,
    signature_of,
    span,
)
from xpledger_cli.render.changes import show_changes
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.entries import (
    Listing,
    headline,
    particulars,
    show_entries,
)
from xpledger_cli.render.screen import Draft, Screen

#: A log may never fit in memory, so its columns are fitted to this many entries at a time.
_PAGE = 500

_ChapterLayout = Callable[[Screen, Chapter], None]


def show_log(screen: Screen, log: Log, everything: bool) -> None:
    screen.heading("Everything, in recorded order" if everything else "The story", log.viewpoint)
    count = 0
    for listed, text in log.told_by(partial(_log_pages, screen.draft(), log.played, everything)):
        screen.relay(text)
        count += listed
    if log.more:
        screen.text(f"That is the last {count}. For all of them, add --limit 0.", "dim")
    elif not count:
        screen.text("No entries.")


def _log_pages(
    screen: Draft, played: dict[int, str], everything: bool, entries: Iterable[EntryView]
) -> Iterator[tuple[int, str]]:
    last: object = None
    entries = iter(entries)
    while page := list(islice(entries, _PAGE)):
        listing = Listing(screen, page)
        for entry in page if everything else purchases_joined(page):
            group = (entry.by, entry.recorded_at.timestamp() // 60) if everything else entry.session
            if group != last:
                last = group
                title = signature_of(entry) if everything else _session(entry, played)
                screen.text(title, "dim" if everything else "bold")
            listing.show(entry)
        yield len(page), screen.take()


def _session(entry: EntryView, played: dict[int, str]) -> str:
    day = played.get(entry.session)
    return f"Game session {entry.session}" + (f", played {day}" if day else "")


def show_detail(screen: Screen, entry: EntryDetail) -> None:
    screen.heading(f"Entry {entry.number}")
    screen.text(headline(entry))
    for line, tone in particulars(look_of(entry)):
        screen.text(line, tone)
    screen.blank()
    rows: list[list[Cell]] = [
        ["Kind", entry.kind],
        ["Status", entry.status],
        [
            "Story",
            f"game session {entry.session}"
            + (f", {entry.clock.reading}" if entry.clock.minutes else ""),
        ],
        ["Recorded", f"{moment(entry.recorded_at)}, by {entry.by}"],
        ["Batch", span(entry.batch.first, entry.batch.last)],
    ]
    if source := entry.source:
        played = f", played {source.played}" if source.played else ""
        rows.append(["Imported", f"{source.file}, row {source.row}{played}"])
    if entry.broke:
        rows.append(["Broke", (f"{', '.join(entry.broke)}, when it was recorded", "yellow")])
    screen.table(rows, "<<")
    if entry.history:
        screen.blank()
        screen.heading("Versions, corrections, rulings and disputes")
        show_entries(screen, entry.history, signed=True)


def show_replay(screen: Screen, replay: Replay, pause: Callable[[], None]) -> None:
    screen.heading("Replay", replay.viewpoint)
    show_chapters(screen, replay, _show_chapter, pause)
    screen.blank()
    net = replay.net()
    screen.heading("Net change" if net else "No sheet has changed.")
    show_changes(screen, net)


def _show_chapter(screen: Screen, chapter: Chapter) -> None:
    if chapter.part == 1:
        screen.blank()
        title = f": {chapter.title}" if chapter.title else ""
        screen.heading(f"Game session {chapter.session}{title}", chapter.played or "")
    told = [each for each in chapter.entries if each.kind != "session-started" or each.note]
    show_entries(screen, told)
    if chapter.changes:
        screen.blank()
        show_changes(screen, chapter.changes)


def show_chapters(
    screen: Screen, replay: Replay, show: _ChapterLayout, pause: Callable[[], None]
) -> int:
    """Gives the number of game sessions."""
    sessions = 0
    for begins, text in replay.told_by(partial(_chapter_pages, screen.draft(), show)):
        if begins and sessions:
            pause()
        sessions += begins
        if text:
            screen.relay(text)
    return sessions


def _chapter_pages(
    screen: Draft, show: _ChapterLayout, chapters: Iterable[Chapter]
) -> Iterator[tuple[bool, str]]:
    def page_of(chapter: Chapter) -> tuple[bool, str]:
        show(screen, chapter)
        return chapter.part == 1, screen.take()

    return map(page_of, chapters)
