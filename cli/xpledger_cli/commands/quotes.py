"""quote and chance."""

from typing import Any

import click

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, read_command
from xpledger_cli.options import spelt
from xpledger_cli.render import quotes


@command("quote", "quote zoe medical", "quote zoe", skill=spelt(required=False))
def quote(app: App, **options: Any) -> None:
    """A price with its working, or all that a character can afford."""
    if "skill" in options:
        app.show(app.ledger.quote(**options), quotes.show_quote)
    elif "to" in options:
        raise click.UsageError("--to needs a skill.")
    else:
        app.show(app.ledger.quote_all(**options), quotes.show_offers)


read_command(
    "chance",
    quotes.show_chance,
    'chance klik "open locks" --against 2',
    subskill=spelt(shell_complete=completion.subskills),
    against="LEVEL",
)
