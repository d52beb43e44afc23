"""Requests and tables."""

from xpledger import RequestView, TableView, look_of, moment, suggest
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.entries import headline, particulars, show_numbered, told
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Toned


def show_requests(screen: Screen, requests: list[RequestView]) -> None:
    if not requests:
        screen.text("There are no requests to show.")
    for each in requests:
        lines: list[Toned] = [
            (moment(each.asked.recorded_at), "dim"),
            *particulars(look_of(each.asked)),
        ]
        if each.answer:
            lines.append(
                (told(look_of(each.answer)), "green" if each.status == "approved" else "yellow")
            )
        if each.obstacle:
            lines.append((f"It cannot be granted: {each.obstacle}", "red"))
        show_numbered(screen, str(each.entry), headline(each.asked), lines)
    if ready := [each.entry for each in requests if each.status == "waiting" and not each.obstacle]:
        screen.suggest(suggest("To approve the first", "request_approve", entries=ready[:1]))


def show_tables(screen: Screen, tables: list[TableView]) -> None:
    if not tables:
        screen.text("No table is seated in this game session.")
    rows: list[list[Cell]] = [
        [(t.name, "bold"), ", ".join(t.referees), ", ".join(t.characters)] for t in tables
    ]
    screen.table(rows, "<<<", ["Table", "Seated by", "Characters"])
