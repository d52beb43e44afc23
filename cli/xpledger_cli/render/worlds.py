"""Games, accounts and caps."""

from xpledger import CapView, GameView, Sheet
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.screen import Screen


def show_games(screen: Screen, games: list[GameView]) -> None:
    if not games:
        screen.text("There are no games to show.")
    rows: list[list[Cell]] = [
        [each.entry, each.date, (each.title, "bold"), each.by, ", ".join(each.characters)]
        for each in games
    ]
    screen.table(rows, "><<<<", ["Entry", "Played", "Game", "Referee", "Characters"])


def show_accounts(screen: Screen, sheets: list[Sheet]) -> None:
    if not sheets:
        screen.text("There are no accounts to show.")
    rows: list[list[Cell]] = [
        [(each.name + " (retired)" * each.retired, "bold"), each.player or "", each.holdings()]
        for each in sheets
    ]
    screen.table(rows, "<<<", ["Account", "Player", "Holds"])


def show_caps(screen: Screen, caps: list[CapView]) -> None:
    if not caps:
        screen.text("No cap applies.")
    rows: list[list[Cell]] = [
        [
            each.when,
            f"{each.earned:,}",
            f"{each.most:,}",
            (each.currency.written(each.left), "bold"),
        ]
        for each in caps
    ]
    screen.table(rows, "<>>>", ["In", "Earned", "Cap", "Left"])
