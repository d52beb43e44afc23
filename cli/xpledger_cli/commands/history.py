"""log, show, replay, statement and audit."""

import sys
from functools import partial
from typing import Any

import click
from msgspec.structs import asdict

from xpledger_cli.app import App
from xpledger_cli.making import command, read_command
from xpledger_cli.options import spelt
from xpledger_cli.render.audit import show_audit
from xpledger_cli.render.history import show_detail, show_log, show_replay
from xpledger_cli.render.json import encoded_runs
from xpledger_cli.render.markdown import show_recap
from xpledger_cli.render.statement import show_statement
from xpledger_cli.render.terminal import is_terminal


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
    told = app.ledger.log(**options)
    data = asdict(told) | {"entries": partial(told.told_by, encoded_runs)}
    app.show(told, partial(show_log, everything="all" in options), data)


read_command("show", show_detail, "show 12")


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


read_command("statement", show_statement, "statement zoe --claim 14")


@command("audit", "audit", "audit zoe --session 3")
def audit(app: App, **options: Any) -> int:
    """Check the whole story against the rules then in force.

    Exits with 1 if it finds anything that no ruling covers.
    """
    result = app.ledger.audit(**options)
    app.show(result, show_audit)
    return 1 if result.findings else 0
