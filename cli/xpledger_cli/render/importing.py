"""What an import understood, and what it did."""

from xpledger import ImportOutcome, counted
from xpledger_cli.render.outcome import show_waived
from xpledger_cli.render.screen import Cell, Screen


def show_import(screen: Screen, outcome: ImportOutcome) -> None:
    screen.heading(f"{outcome.file}: a {outcome.layout}", outcome.form)
    if outcome.dry_run:
        columns: list[list[Cell]] = [
            [use.letter, use.header, use.meaning or ("not used", "yellow")]
            for use in outcome.columns
        ]
        screen.table(columns, "<<<", ["", "Column", "Understood as"])
        screen.blank()
    screen.text(_summary(outcome), "green")
    if outcome.known:
        screen.text(f"Passed over {outcome.known:,} that had been imported before.")
    show_waived(screen, outcome)
    if outcome.xp:
        screen.blank()
        rows: list[list[Cell]] = [
            [
                (each.character, "bold"),
                "new" if each.before is None else str(each.before),
                str(each.after),
            ]
            for each in outcome.xp
        ]
        screen.table(rows, "<>>", ["Character", "XP before", "XP after"])


def _summary(outcome: ImportOutcome) -> str:
    if not outcome.count:
        return "Nothing new to record."
    entries, first = counted(outcome.count, "entry", "entries"), outcome.entries[0].number
    if outcome.dry_run:
        return f"Dry run. This would record {entries}."
    numbers = f"{first} to {first + outcome.count - 1}" if outcome.count > 1 else first
    return f"Recorded {entries}: {numbers}."
