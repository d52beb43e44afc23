"""What an import understood, and what it did."""

from collections.abc import Iterable
from typing import Any

from xpledger import ImportOutcome, counted
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.outcome import show_waived
from xpledger_cli.render.screen import Screen


def show_import(screen: Screen, outcome: ImportOutcome) -> None:
    for table in outcome.tables:
        if table.layout:
            what = f"{table.character}'s log" if table.layout == "character's log" else ""
            screen.heading(f"{outcome.file}: {what or f'a {table.layout}'}", table.form)
        if table.layout and outcome.dry_run:
            columns: list[list[Cell]] = [
                [use.letter, use.header, use.meaning or ("not used", "yellow")]
                for use in table.columns
            ]
            columns += [
                [row.reference.rpartition(":")[2], row.label, row.meaning] for row in table.skipped
            ]
            screen.table(columns, "<<<", ["", "Heading", "Understood as"])
            screen.blank()
    if outcome.corrected:
        screen.text("To be corrected:" if outcome.dry_run else "Corrected:", "yellow")
    for sentence in outcome.corrected:
        screen.text(sentence, indent=2, hang=2)
    screen.text(_summary(outcome), "green")
    if outcome.known:
        screen.text(f"Passed over {outcome.known:,} that the ledger already had.")
    show_waived(screen, outcome)
    if outcome.not_recorded:
        screen.text("Read, and not recorded:")
    for sentence in outcome.not_recorded:
        screen.text(sentence, indent=2, hang=2)
    if outcome.xp:
        screen.blank()
        show_balances(screen, outcome.xp, outcome.xp_word)


def show_balances(screen: Screen, changes: Iterable[Any], word: str) -> None:
    rows: list[list[Cell]] = [
        [
            (each.character, "bold"),
            "new" if each.before is None else str(each.before),
            str(each.after),
        ]
        for each in changes
    ]
    screen.table(rows, "<>>", ["Character", f"{word} before", f"{word} after"])


def _summary(outcome: ImportOutcome) -> str:
    if not outcome.count:
        return "Nothing new to record."
    entries, first = counted(outcome.count, "entry", "entries"), outcome.entries[0].number
    if outcome.dry_run:
        return f"Dry run. This would record {entries}."
    numbers = f"{first} to {first + outcome.count - 1}" if outcome.count > 1 else first
    return f"Recorded {entries}: {numbers}."
