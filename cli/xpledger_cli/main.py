"""The entry point: the table of commands, and the one place where errors become exit codes."""

import atexit
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import click

from xpledger import Suggestion, XpledgerError, is_url, suggest, without_password
from xpledger_cli.app import App, abandon
from xpledger_cli.commands import MODULES, TASKS, command_named
from xpledger_cli.options import EVERYWHERE

_RECORDED = "The batch itself was recorded."
#: What follows these is the user's own text, whatever it looks like.
_NOTES = ("-m", "--note", "--private-note", "--new-note", "--ruling")
_LATEST = suggest("To see what stands", "log", limit=5)
#: What other programs call a command, which no likeness of spelling would find.
_MEANT = {
    **dict.fromkeys(("change", "correct", "edit", "fix"), ("amend",)),
    **dict.fromkeys(("delete", "remove"), ("void", "undo")),
    "add": ("character add", "award"),
    "history": ("log", "replay"),
    "invite": ("access invite",),
    "new": ("init",),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] == "help" and not ctx.resilient_parsing:
            if len(args) == 1:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"]
        if args[0] not in MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from xpledger import listed, nearest

            near = _MEANT.get(args[0].lower()) or nearest(args[0], MODULES)
            hint = f" Did you mean {listed(near, 'or')}?" if near else ""
            ctx.fail(f'There is no command called "{args[0]}".{hint}')
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """click would count a reader who has seen enough, as `head` has, as a failure."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            abandon(sys.stdout)
            return 0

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
    # Known before parsing, so that a mistake in the command line is answered in JSON too.
    app.json = "--json" in arguments
    app.command_lines.typed = arguments
    try:
        _refuse_stray_url(arguments)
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
        if error.code == "no-campaign" and not is_url(app.campaign):
            error.hint = "If you have one, point to it with -c FILE."
        return _fail(app, error, 2 if error.code == "usage" else 1)
    except click.exceptions.NoArgsIsHelpError as error:
        if app.json:
            return _fail(app, XpledgerError("usage", "Name a command."), 2)
        error.show()
        return 2
    except click.UsageError as error:
        from xpledger_cli.usage import usage_error

        return _fail(app, usage_error(error, app.command_lines), 2)
    except (click.Abort, KeyboardInterrupt):
        advice: list[str | Suggestion]
        advice = [_RECORDED] if app.recorded else ["A batch is saved whole or not at all.", _LATEST]
        return _fail(app, XpledgerError("interrupted", "Interrupted.", *advice), 130)
    except OSError as error:
        abandon(sys.stdout)
        # A script that saw a failure would record the batch again.
        status = 0 if app.recorded else 1
        if isinstance(error, BrokenPipeError):
            return status
        app.json = False
        what = f"use {error.filename}" if error.filename else "write the output"
        message, hint = f"Cannot {what}: {error.strerror}.", _RECORDED if app.recorded else ""
        return _fail(app, XpledgerError("cannot-write", message, hint), status)
    except Exception as error:
        if damage := _damage(app):
            return _fail(app, damage, 1)
        if app.raises_faults:
            raise
        message = f"xpledger has a fault of its own: {type(error).__name__}: {error}"
        hint = "To see where, for a bug report, run the command again with PYTHONDEVMODE=1."
        hint = f"{_RECORDED} Do not type it again." if app.recorded else hint
        return _fail(app, XpledgerError("fault", message, hint), 1)


def run() -> None:
    status = None

    @atexit.register
    def leave() -> None:
        """After all other tidying up. Taking the interpreter apart would only keep the user."""
        if status is not None:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError):
                    stream.flush()
            os._exit(status)

    status = main(sys.argv[1:], prepared_app())
    sys.exit(status)


def prepared_app() -> App:
    """For a process of its own, whose streams are set up first."""
    for name in ("stdout", "stderr"):
        # Python gives None for a stream that the caller closed.
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
        # Windows would write to a file or a pipe in its old code page, which lacks most letters.
        legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
        stream.reconfigure(encoding="utf-8" if legacy else None, errors="backslashreplace")
        setattr(sys, name, stream)
    app = App()
    app.raises_faults = sys.flags.dev_mode
    return app


def _refuse_stray_url(arguments: Sequence[str]) -> None:
    """Without -c, `init URL` would store the password for good, as the campaign's name."""
    for previous, word in pairwise(["", *arguments]):
        if previous in ("-c", "--campaign") or word.startswith("-") or not is_url(word):
            continue
        secret = without_password(word) != word and previous not in _NOTES
        if secret or re.match(r"(?i)\s*(jdbc:)?postgres", word):
            raise XpledgerError(
                "usage",
                "A server's address only ever goes after -c.",
                "To move a campaign to a server, use `backup FILE` and then `recover FILE -c URL`.",
            )


def _damage(app: App) -> XpledgerError | None:
    """Code that trusts the stored events can fail in any way on ones that were tampered with."""
    if "ledger" not in vars(app):
        return None
    from xpledger import Ledger

    with suppress(Exception), Ledger.open(app.campaign) as ledger:
        for problem in ledger.verify().problems:
            message = f"The campaign is damaged. {problem.message}"
            return XpledgerError("damaged", message, suggest("For what to do", "verify"))
    return None


def _fail(app: App, error: XpledgerError, status: int) -> int:
    from xpledger_cli.render.errors import show_error

    try:
        show_error(app, error)
        sys.stdout.flush()
    except OSError:
        abandon(sys.stdout)
        abandon(sys.stderr)
    return status
