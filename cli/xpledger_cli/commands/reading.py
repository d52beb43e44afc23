"""The commands that only read. Each imports its own rendering, and so no other's report."""

import sys
from functools import partial
from typing import Any

import click
from msgspec.structs import asdict

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, read_command
from xpledger_cli.options import spelt
from xpledger_cli.render.json import encoded_runs
from xpledger_cli.render.terminal import is_terminal

read_command("status", "overview.show_status", "status")
read_command("sheet", "sheets.show_sheet", "sheet zoe", "sheet zoe --session 4 --as-then")


@command("quote", "quote zoe medical", "quote zoe", skill=spelt(required=False))
def quote(app: App, **options: Any) -> None:
    """A price with its working, or all that a character can afford."""
    from xpledger_cli.render import quotes

    if "skill" in options:
        app.show(app.ledger.quote(**options), quotes.show_quote)
    elif "to" in options:
        raise click.UsageError("--to needs a skill.")
    else:
        app.show(app.ledger.quote_all(**options), quotes.show_offers)


read_command(
    "chance",
    "quotes.show_chance",
    'chance klik "open locks" --against 2',
    subskill=spelt(shell_complete=completion.subskills),
    against="LEVEL",
)


@command(
    "log",
    "log zoe",
    "log --words ferry",
    "log --all --kind xp-awarded --limit 0",
    kind="K",
    by=spelt(metavar="AUTHOR", callback=None),
    to="S",
)
def log(app: App, **options: Any) -> None:
    from xpledger_cli.render.history import show_log

    told = app.ledger.log(**options)
    data = asdict(told) | {"entries": partial(told.told_by, encoded_runs)}
    app.show(told, partial(show_log, everything="all" in options), data)


read_command("show", "history.show_detail", "show 12")


@command(
    "replay",
    "replay --step",
    "replay zoe --from 2 --to 4",
    "replay --from 4 --to 4 --format markdown",
    to="S",
)
@click.option("--step", is_flag=True, help="Wait for a key between game sessions; q stops.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "markdown"]),
    default="text",
    help="With markdown, a recap to paste into a chat.",
)
def replay(app: App, step: bool, format_: str, **options: Any) -> None:
    from xpledger_cli.render.history import show_replay
    from xpledger_cli.render.markdown import show_recap

    told = app.ledger.replay(**options)
    pause = _wait if step and _is_watched() else _go_on
    sessions = partial(told.told_by, partial(encoded_runs, length=1))
    data = {"sessions": sessions, "net": told.net, "viewpoint": told.viewpoint}
    render = show_recap if format_ == "markdown" else show_replay
    app.show(told, partial(render, pause=pause), data)


def _is_watched() -> bool:
    return all(stream and is_terminal(stream) for stream in (sys.stdin, sys.stdout))


def _wait() -> None:
    click.echo("Press q to stop, or any other key for the next game session.", nl=False)
    try:
        key = click.getchar()
    except (KeyboardInterrupt, EOFError):
        key = "q"
    click.echo()
    if key.lower() == "q":
        raise click.exceptions.Exit


def _go_on() -> None:
    pass


read_command("statement", "statement.show_statement", "statement zoe --claim 14")


@command("audit", "audit", "audit zoe --session 3")
def audit(app: App, **options: Any) -> int:
    """Check the whole story against the rules then in force.

    Exits with 1 if it finds anything that no ruling covers.
    """
    from xpledger_cli.render.audit import show_audit

    result = app.ledger.audit(**options)
    app.show(result, show_audit)
    return 1 if result.findings else 0
