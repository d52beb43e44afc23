"""The entry point: the table of commands, and the one place where errors become exit codes."""

import gc
import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from xpledger import XpledgerError
from xpledger_cli.app import App
from xpledger_cli.options import EVERYWHERE

#: For each heading of the help, its commands and the modules that define them.
TASKS = {
    "Setting up": {
        "init": "setup",
        "character": "setup",
        "session": "setup",
        "rules": "rules",
    },
    "Recording": dict.fromkeys(("award", "buy", "raise", "spend", "grant", "credits"), "recording"),
    "Game time": dict.fromkeys(("advance", "train", "item", "breakdown", "repair"), "downtime"),
    "Reading": {
        **dict.fromkeys(("status", "sheet", "quote", "chance"), "sheets"),
        **dict.fromkeys(("log", "show", "replay", "statement", "audit"), "history"),
    },
    "Correcting": dict.fromkeys(
        ("undo", "redo", "void", "restore", "amend", "allow", "dispute"), "correcting"
    ),
    "Trust and exchange": {
        **dict.fromkeys(("receipt", "verify", "rebuild", "backup"), "trust"),
    },
}
_MODULES = {name: module for task in TASKS.values() for name, module in task.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"xpledger_cli.commands.{_MODULES[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from xpledger.names import listed, nearest

            near = nearest(args[0], _MODULES)
            hint = f" Did you mean {listed(near, 'or')}?" if near else ""
            ctx.fail(f'There is no command called "{args[0]}".{hint}')
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in TASKS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl([(f"{c.name:9}", c.get_short_help_str(66)) for c in commands])


@click.group(
    "xpledger",
    cls=Commands,
    params=list(EVERYWHERE),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="New here? Try `xpledger demo`. Each command's --help has an example.",
)
@click.version_option(package_name="xpledger")
def xpledger() -> None:
    """The book of record for a tabletop RPG campaign: audit disputed XP, replay the campaign,
    and undo your mistakes."""


def main(arguments: Sequence[str], app: App | None = None) -> int:
    """Run one command line, and give its exit code."""
    app = app or App()
    app.arguments = list(arguments)
    # Known before parsing, so that a mistake in the command line is answered in JSON too.
    app.json = "--json" in arguments
    try:
        with app:
            status = xpledger.main(
                list(arguments),
                "xpledger",
                standalone_mode=False,
                obj=app,
                windows_expand_args=False,
            )
            sys.stdout.flush()
        return status or 0
    except XpledgerError as error:
        return _fail(app, error, 2 if error.code == "usage" else 1)
    except click.exceptions.NoArgsIsHelpError as error:
        if app.json:
            return _fail(app, XpledgerError("usage", "Name a command."), 2)
        error.show()
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "xpledger"
        message = error.format_message()
        if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdigit():
            message = "Amounts are whole numbers from 1. To take XP away, use spend, void or amend."
        return _fail(app, XpledgerError("usage", message, f"See: {path} --help"), 2)
    except (click.Abort, KeyboardInterrupt):
        hint = "A batch is saved whole or not at all. See what stands with: xpledger log --limit 5"
        return _fail(app, XpledgerError("interrupted", "Interrupted.", hint), 130)
    except OSError as error:
        _abandon_output()
        if not isinstance(error, BrokenPipeError):
            saved = " The batch itself was recorded." if app.recorded else ""
            app.errors.text(f"Error: cannot write the output: {error.strerror}.{saved}")
        return 0 if app.recorded else 1


def run() -> None:
    # A command is short and makes no cycles to speak of, so collecting would only slow it.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _fail(app: App, error: XpledgerError, status: int) -> int:
    from xpledger_cli.render.errors import show_error

    try:
        show_error(app, error)
        sys.stdout.flush()
    except OSError:
        _abandon_output()
    return status


def _abandon_output() -> None:
    """Or Python would try to flush it again as it exits, and complain."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
