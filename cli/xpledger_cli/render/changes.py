"""Each sheet before and after, in the lines that differ."""

from collections.abc import Iterator, Sequence

from xpledger import Change, Difference
from xpledger_cli.render.screen import Cell, Screen

_TOTALS = {"XP earned": "earned", "XP spent": "spent", "XP held": "held"}


def show_changes(screen: Screen, changes: Sequence[Change]) -> None:
    rows: list[list[Cell]] = [
        ["" if index else (change.character, "bold"), what, how]
        for change in changes
        for index, (what, how) in enumerate(_lines(change))
    ]
    screen.table(rows, "<<<")


def _lines(change: Change) -> Iterator[tuple[str, str]]:
    differences = change.differences
    name, *facts = differences
    if change.new or (name.what == "Name" and name.after is None):
        yield "New" if change.new else "Gone", ", ".join(map(_fact, facts)) or "an empty sheet"
        return
    # The totals explain the balance, so they share its line where it has one.
    balance = next((each for each in differences if each.what == "XP available"), None)
    totals = [each for each in differences if balance and each.what in _TOTALS]
    for each in differences:
        if each is balance and totals:
            why = ", ".join(f"{_TOTALS[total.what]} {_move(total)}" for total in totals)
            yield each.what, f"{_move(each)} ({why})"
        elif each not in totals:
            yield each.what, _move(each)


def _fact(difference: Difference) -> str:
    value = _figure(difference.before if difference.after is None else difference.after)
    return f"{difference.what} " + (f"({value})" if " " in value else value)


def _move(difference: Difference) -> str:
    return f"{_figure(difference.before)} -> {_figure(difference.after)}"


def _figure(value: int | str | None) -> str:
    return f"{value:,}" if isinstance(value, int) else value or "none"
