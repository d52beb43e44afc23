"""A mistake in the command line, told in a referee's words and with an example."""

from typing import cast

import click

from xpledger import CHARACTERS, XpledgerError, in_game_words, listed
from xpledger_cli.command_lines import CommandLines, quoted
from xpledger_cli.making import Command
from xpledger_cli.options import AMOUNT, WHOLE
from xpledger_cli.program import NAME, program


class UsageError(XpledgerError):
    """`example` is a whole command of the kind that was mistyped."""

    example = ""


def usage_error(error: click.UsageError, command_lines: CommandLines) -> UsageError:
    path = error.ctx.command_path if error.ctx else "xpledger"
    asking = f"{program(quoted)}{path.removeprefix(NAME)} --help"
    told = UsageError("usage", error.format_message(), f"See `{asking}`.")
    if error.ctx and isinstance(command := error.ctx.command, Command):
        told.message = _reworded(error, command, path.partition(" ")[2]) or told.message
        told.example = command_lines.example(command.examples[0])
    elif error.ctx and error.ctx.parent and told.message.startswith("No such command"):
        known = listed(cast(click.Group, command).list_commands(error.ctx), "or")
        told.message = f"After `{path.partition(' ')[2]}` comes {known}."
    return told


def _reworded(error: click.UsageError, command: Command, name: str) -> str | None:
    if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdigit():
        return "Amounts are above 0. To take some away, use spend, deduct, void or amend."
    arguments: dict[click.Parameter, str] = {
        each: _in_words(command, each)
        for each in command.params
        if isinstance(each, click.Argument)
    }
    order = f"`{name}` takes {', then '.join(arguments.values()) or 'only options'}."
    if error.message.startswith("Got unexpected extra argument"):
        spare = error.message[error.message.index("(") :]
        return f"There are too many words {spare}. {order} Text with spaces goes in quotes."
    if not (isinstance(error, click.BadParameter) and (parameter := error.param)):
        return None
    if isinstance(error, click.MissingParameter):
        if isinstance(parameter, click.Option):
            if not (parameter.metavar and (what := parameter.help)):
                return None
            return f"Add {parameter.opts[0]} {parameter.metavar}: {what[0].lower()}{what[1:]}"
        return f"Give {arguments[parameter]}. {order if len(arguments) > 1 else ''}".strip()
    if parameter.type not in (WHOLE, AMOUNT):
        return None
    # click keeps what was typed only in its message, in quotes.
    typed = error.message.rpartition(" is not ")[0][1:-1]
    number = "number" if parameter.type is AMOUNT else "whole number"
    if parameter in arguments:
        return f'"{typed}" is not a {number}. {order}'
    return f'{parameter.opts[-1]} takes a {number}, not "{typed}".'


def _in_words(command: Command, argument: click.Argument) -> str:
    declared = command.operation and command.operation.parameters.get(str(argument.name))
    if not (declared and declared.label):
        return f"the {argument.name}"
    label = in_game_words(declared.label).lower()
    what = "name" if declared.names in CHARACTERS else "number" if declared.names == "entry" else ""
    if not what:
        return f"the {label}"
    return f"the {label}' {what}s" if declared.many else f"the {label}'s {what}"
