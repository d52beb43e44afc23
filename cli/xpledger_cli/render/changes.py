"""Each sheet before and after, in the lines that differ."""

from collections.abc import Sequence

from xpledger import Change, change_lines
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.screen import Screen


def show_changes(screen: Screen, changes: Sequence[Change]) -> None:
    rows: list[tuple[Cell, ...]] = [
        ("" if index else (change.character, "bold"), what, how)
        for change in changes
        for index, (what, how) in enumerate(change_lines(change))
    ]
    screen.table(rows, "<<<")
