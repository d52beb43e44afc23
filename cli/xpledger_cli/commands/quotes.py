"""quote and chance."""

from typing import Any

import click

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import VIEWPOINT, character_argument
from xpledger_cli.render import quotes


@command("quote", "quote zoe medical", "quote zoe", shared=VIEWPOINT)
@character_argument()
@click.argument("skill", required=False, shell_complete=completion.skills)
@click.option("--to", type=int, metavar="LEVEL")
@click.option("--waiting", is_flag=True)
def quote(app: App, name: str, skill: str | None, to: int | None, **viewpoint: Any) -> None:
    """A price with its working, or all that a character can afford."""
    if skill is not None:
        app.show(app.ledger.quote(name, skill, to=to, **viewpoint), quotes.show_quote)
    elif to is not None:
        raise click.UsageError("--to needs a skill.")
    else:
        app.show(app.ledger.quote_all(name, **viewpoint), quotes.show_offers)


@command("chance", 'chance klik "open locks" --against 2', shared=VIEWPOINT)
@character_argument()
@click.argument("subskill", shell_complete=completion.subskills)
@click.option("--against", type=int, metavar="LEVEL")
def chance(app: App, **options: Any) -> None:
    app.show(app.ledger.chance(**options), quotes.show_chance)
