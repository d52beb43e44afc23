"""The log, one entry in full, the replay, and disputes."""

from collections.abc import Callable

from xpledger import Dispute, EntryDetail, Log, Replay
from xpledger.projections.summaries import span
from xpledger_cli.render.entries import (
    headline,
    particulars,
    show_changes,
    show_entry,
    show_numbered,
    signature,
)
from xpledger_cli.render.screen import Cell, Screen, moment


def show_log(screen: Screen, log: Log, everything: bool) -> None:
    screen.heading("Everything, in recorded order" if everything else "The story", log.viewpoint)
    last: object = None
    count = 0
    for count, entry in enumerate(log.entries, 1):  # noqa: B007
        group = (entry.by, entry.recorded_at.timestamp() // 60) if everything else entry.session
        if group != last:
            screen.text(signature(entry) if everything else f"Game session {entry.session}", "bold")
        last = group
        show_entry(screen, entry)
    if log.more:
        screen.text(f"These are the last {count}. For all of them, add --limit 0.", "dim")
    elif not count:
        screen.text("No entries.")


def show_detail(screen: Screen, entry: EntryDetail) -> None:
    screen.heading(f"Entry {entry.number}: {headline(entry)}")
    for line, tone in particulars(entry):
        screen.text(line, tone)
    screen.blank()
    rows: list[list[Cell]] = [
        ["Kind", entry.kind],
        ["Status", entry.status],
        ["Story", f"game session {entry.session}, {entry.clock.reading}"],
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
        for other in entry.history:
            show_entry(screen, other, signed=True)


def show_replay(screen: Screen, replay: Replay, pause: Callable[[], None]) -> None:
    screen.heading("Replay", replay.viewpoint)
    for index, chapter in enumerate(replay):
        if chapter.part == 1:
            if index:
                pause()
            screen.blank()
            title = f": {chapter.title}" if chapter.title else ""
            screen.heading(f"Game session {chapter.session}{title}")
        for entry in chapter.entries:
            if entry.kind != "session-started" or entry.note:
                show_entry(screen, entry)
        if chapter.changes:
            screen.blank()
            show_changes(screen, chapter.changes)
    screen.blank()
    net = replay.net()
    screen.heading("Net change" if net else "No sheet has changed.")
    show_changes(screen, net)


def show_disputes(screen: Screen, disputes: list[Dispute]) -> None:
    if not disputes:
        screen.text("No entry has been disputed.")
    for each in disputes:
        opened, settled = each.opened, each.settled
        show_numbered(
            screen,
            str(each.entry.number),
            [
                (headline(each.entry), "plain"),
                (f'Disputed: "{opened.note}" ({signature(opened)})', "yellow"),
                (f'Settled: "{settled.note}" ({signature(settled)})', "green")
                if settled
                else (f"Answer with: xpledger dispute settle {each.entry.number} -m TEXT", "dim"),
            ],
        )
