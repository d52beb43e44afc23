"""What a write did."""

from itertools import groupby

from xpledger import EntryView, Happening, Outcome, counted, news_of, suggest
from xpledger_cli.render.changes import show_changes
from xpledger_cli.render.entries import Listing, show_entries, show_finding
from xpledger_cli.render.screen import Screen

_MOST_SHOWN = 40


def show_outcome(screen: Screen, outcome: Outcome) -> None:
    verb = "Dry run. This would record" if outcome.dry_run else "Recorded"
    count = counted(outcome.count, "entry", "entries")
    sessions = {entry.session for entry in outcome.entries}
    if len(sessions) == 1 and outcome.count == len(outcome.entries):
        count += f" in game session {sessions.pop()}"
    screen.text(f"{verb} {count}:", "yellow" if outcome.dry_run else "green")
    first = outcome.entries[0]
    news, bookkeeping = news_of(outcome.entries, outcome.renumbered)
    if first.kind == "clock-advanced" and not first.amends:
        _show_advance(screen, news, outcome.happenings)
    else:
        show_entries(screen, news[:_MOST_SHOWN])
        _show_rest(screen, len(news) - _MOST_SHOWN, "entries")
    if bookkeeping:
        screen.text(bookkeeping)
    elif outcome.count > len(outcome.entries):
        screen.text(f"That counts only the first {len(outcome.entries):,}.", "dim")
    for verb, void in (("Taken back:", True), ("Brought back:", False)):
        if entries := [each for each in outcome.reversed if (each.status == "void") == void]:
            screen.text(verb)
            show_entries(screen, entries[:_MOST_SHOWN])
            if len(entries) > _MOST_SHOWN:
                screen.text("And more that are not shown.", "dim")
    show_waived(screen, outcome)
    # A new character's entry has already said all that is on the sheet.
    creation = outcome.count == 1 and first.kind == "character-created" and not first.amends
    if outcome.changes and not creation:
        screen.blank()
        show_changes(screen, outcome.changes[:_MOST_SHOWN])
        _show_rest(screen, len(outcome.changes) - _MOST_SHOWN, "sheets")
    if outcome.receipt:
        screen.line(f"Receipt for the players: {outcome.receipt}")


def show_waived(screen: Screen, outcome: Outcome) -> None:
    if outcome.waived:
        screen.blank()
        screen.text("Let stand, against the rules:", "yellow")
        for finding in outcome.waived:
            show_finding(screen, finding)


def _show_advance(screen: Screen, entries: list[EntryView], happenings: list[Happening]) -> None:
    """All that the time brought, in order, under the clock's readings."""
    advance, *rest = entries
    listing = Listing(screen, entries, *(each.character for each in happenings))
    listing.show(advance)
    passed: list[EntryView | Happening] = [*happenings, *rest]
    passed.sort(key=lambda each: each.clock.minutes)
    for reading, together in groupby(passed, lambda each: each.clock.reading):
        screen.text(reading.capitalize(), "bold")
        for each in together:
            if isinstance(each, EntryView):
                listing.show(each)
            else:
                listing.line("", each.character, each.summary)


def _show_rest(screen: Screen, count: int, what: str) -> None:
    if count > 0:
        screen.text(f"Not shown: {count:,} more {what}.", "dim")
        if what == "entries":
            screen.suggest(suggest("To see them", "log", all=True, limit=0))
