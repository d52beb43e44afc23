"""The page before play, and the lists of characters and game sessions."""

from xpledger import (
    XP,
    Blank,
    GameSession,
    Sheet,
    Status,
    moment,
    suggest,
)
from xpledger_cli.render.club import show_requests, show_tables
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.disputes import show_disputes
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.sheets import course_lines


def show_status(screen: Screen, status: Status) -> None:
    screen.heading(status.campaign, status.viewpoint)
    title = f" ({status.title})" if status.title else ""
    clock = f"; {status.clock.reading}" if status.terms.keeps_time else ""
    screen.text(f"Game session {status.session}{title}{clock}; {status.rules} rules")
    screen.blank()
    _show_balances(screen, status.characters)
    if len(status.characters) < status.party_size:
        screen.text(f"That is {len(status.characters):,} of {status.party_size:,}.", "dim")
    training = [[each.name, course] for each in status.characters for course in course_lines(each)]
    items = [
        [each.name, f"{name}: {item.condition}"]
        for each in status.characters
        for name, item in each.items.items()
        if item.state != "working"
    ]
    for heading, rows in (("Training", training), ("Items that need attention", items)):
        if rows:
            screen.blank()
            screen.heading(heading)
            screen.table(rows, "<<")
    if status.tables:
        screen.blank()
        show_tables(screen, status.tables)
    if status.requests:
        screen.blank()
        screen.heading("Requests that wait")
        show_requests(screen, status.requests)
    if status.disputes:
        screen.blank()
        screen.heading("Open disputes")
        show_disputes(screen, status.disputes)


def show_characters(screen: Screen, sheets: list[Sheet]) -> None:
    if sheets:
        screen.heading("Characters", sheets[0].viewpoint)
    _show_balances(screen, sheets)


def _show_balances(screen: Screen, sheets: list[Sheet]) -> None:
    if not sheets:
        screen.suggest(
            suggest("There are no characters yet. To add one", "character_add", name=Blank.NAME)
        )
        return
    terms = sheets[0].terms
    currencies = {
        key: currency for each in sheets for key, currency in each.terms.currencies.items()
    }
    xp = currencies.pop(XP).title
    rows: list[list[Cell]] = [
        [
            each.name + (" (retired)" if each.retired else ""),
            each.player or "",
            each.psa or "",
            each.level or "",
            (f"{each.xp.available:,}", "red" if each.xp.available < 0 else "bold"),
            f"{each.xp.held:,}" if each.xp.held else "",
            f"{each.xp.earned:,}",
            *(
                currency.shown(each.balances[key].available) if key in each.balances else ""
                for key, currency in currencies.items()
            ),
        ]
        for each in sheets
    ]
    psa = terms.psa[:1].upper() + terms.psa[1:]
    headings = ["Character", "Player", psa, "Level", f"{xp} available", "Held", "Earned"]
    screen.table(
        rows,
        "<<<" + ">" * (4 + len(currencies)),
        [*headings, *(c.heading for c in currencies.values())],
    )


def show_sessions(screen: Screen, sessions: list[GameSession]) -> None:
    screen.table(
        (
            [
                s.number,
                s.title,
                s.played or moment(s.recorded_at),
                s.clock.reading if sessions[-1].clock.minutes else "",
                s.entry,
            ]
            for s in sessions
        ),
        "><<<>",
        ["Session", "Title", "Played", "Began on", "Entry"],
    )
