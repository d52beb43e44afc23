"""What a write did."""

from xpledger import EntryView, Outcome
from xpledger.api.outcome import Happening
from xpledger.names import counted
from xpledger_cli.render.entries import show_changes, show_entry, show_finding, show_numbered
from xpledger_cli.render.screen import Screen

_MOST_SHOWN = 40


def show_outcome(screen: Screen, outcome: Outcome) -> None:
    verb = "Dry run. This would record" if outcome.dry_run else "Recorded"
    screen.text(f"{verb} {counted(outcome.count, 'entry', 'entries')}:", "green")
    _show_entries(screen, outcome)
    if outcome.reversed:
        screen.text("Taken back:" if outcome.reversed[0].status == "void" else "Brought back:")
        for entry in outcome.reversed[:_MOST_SHOWN]:
            show_entry(screen, entry)
        if len(outcome.reversed) > _MOST_SHOWN:
            screen.text("and the rest of that batch.", indent=7)
    show_waived(screen, outcome)
    if outcome.changes:
        screen.blank()
        show_changes(screen, outcome.changes[:_MOST_SHOWN])
        _show_rest(screen, len(outcome.changes), "more sheets")
    if outcome.receipt:
        screen.blank()
        screen.text("The receipt for all that came before, for the players to keep:")
        screen.line(f"  {outcome.receipt}", "cyan")


def show_waived(screen: Screen, outcome: Outcome) -> None:
    if outcome.waived:
        screen.blank()
        screen.text("Let stand, against the rules:", "yellow")
        for finding in outcome.waived:
            show_finding(screen, finding)


def _show_entries(screen: Screen, outcome: Outcome) -> None:
    first, *rest = outcome.entries
    if first.kind != "clock-advanced" or first.amends:
        for entry in outcome.entries[:_MOST_SHOWN]:
            show_entry(screen, entry)
        _show_rest(screen, outcome.count, "more: xpledger log --all --limit 0")
        return
    show_entry(screen, first)
    passed: list[EntryView | Happening] = [*outcome.happenings, *rest]
    for each in sorted(passed, key=lambda each: each.clock.minutes):
        when = f"{each.clock.reading.capitalize()}. "
        if isinstance(each, EntryView):
            show_entry(screen, each, when)
        else:
            show_numbered(screen, "", [(f"{when}{each.character}: {each.summary}", "plain")])


def _show_rest(screen: Screen, count: int, what: str) -> None:
    if count > _MOST_SHOWN:
        screen.text(f"and {count - _MOST_SHOWN:,} {what}", "dim", indent=7)
