"""game, account and caps."""

from xpledger_cli.making import group, read_command, write_command
from xpledger_cli.options import spelt

group("game", "Report and list games that are played on any day.")
write_command(
    "game add",
    'game add "The Docks" zoe klik --reward 6 --reward "800 credits"',
    "game add Tower zoe klik --date 2026-03-04 --reward 5 --extra zoe=1",
    names=spelt(required=True),
    reward='"AMOUNT [CURRENCY]"',
    extra='"NAME=AMOUNT [CURRENCY]"',
)
read_command("game list", "worlds.show_games", "game list", "game list zoe")

group("account", "Open and list accounts, which hold currencies and are no characters.")
write_command("account add", 'account add "Party purse"', "account add Bank --player Lee")
read_command("account list", "worlds.show_accounts", "account list")

read_command("caps", "worlds.show_caps", "caps zoe", "caps zoe --date 2026-03-01")
