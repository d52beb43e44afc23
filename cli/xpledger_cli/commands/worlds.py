"""game, account and caps."""

from typing import Any

import click
from click import Argument, Option

from xpledger_cli.app import App
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import PAGE, VIEWPOINT, character, character_argument
from xpledger_cli.render.worlds import show_accounts, show_caps, show_games

_DATE = Option(["--date"], metavar="YYYY-MM-DD")

game = group("game", "Report and list games that are played on any day.")
write_command(
    "add",
    [
        Argument(["title"]),
        character("names", nargs=-1, required=True),
        _DATE,
        Option(["--reward"], metavar='"AMOUNT [CURRENCY]"', multiple=True),
        Option(["--extra"], metavar='"NAME=AMOUNT [CURRENCY]"', multiple=True),
    ],
    'game add "The Docks" zoe klik --reward 6 --reward "800 credits"',
    "game add Tower zoe klik --date 2026-03-04 --reward 5 --extra zoe=1",
    group=game,
)


@command("list", "game list", "game list zoe", shared=VIEWPOINT, group=game)
@character_argument(required=False)
@click.option("--limit", type=int, default=0, metavar="N")
def list_games(app: App, **options: Any) -> None:
    games = app.ledger.game_list(**options)
    app.show(games, show_games, {"games": games})


account = group("account", "Open and list accounts, which hold currencies and are no characters.")
write_command(
    "add",
    [Argument(["name"]), Option(["--player"], metavar="NAME")],
    'account add "Party purse"',
    "account add Bank --player Lee",
    group=account,
)


@command("list", "account list", shared=(*PAGE, *VIEWPOINT), group=account)
@click.option("--player", metavar="NAME")
def list_accounts(app: App, **options: Any) -> None:
    sheets = app.ledger.account_list(**options)
    app.show(sheets, show_accounts, {"accounts": sheets})


@command("caps", "caps zoe", "caps zoe --date 2026-03-01", shared=(_DATE, *VIEWPOINT))
@character_argument()
def caps(app: App, **options: Any) -> None:
    found = app.ledger.caps(**options)
    app.show(found, show_caps, {"caps": found})
