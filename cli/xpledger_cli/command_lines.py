"""A suggestion as a command that does what it says when it is pasted.

The words come from the commands' own declarations, whose parameters are named as the methods' are.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import click
from msgspec import Struct

from xpledger import Suggestion, is_url, listed, without_controls, without_password
from xpledger_cli.commands import command_named
from xpledger_cli.program import program

if TYPE_CHECKING:
    from xpledger_cli.making import Command

#: The methods whose names are not their commands'.
_COMMANDS = {"create": "init", "create_from": "init", "quote_all": "quote", "report_all": "report"}
#: The flag that picks one of those, where its arguments do not.
_FLAGS = {"report_all": {"all": True}}


class CommandLine(Struct, frozen=True):
    text: str
    #: A sentence that names the secrets which were left out, if any were.
    reminder: str


class CommandLines:
    """Keeps what the user said about the campaign and the author, to say it again."""

    def __init__(self) -> None:
        self.campaign: str | None = None
        self.by: str | None = None
        #: The command line, for its spelling of an option that has several.
        self.typed: Sequence[str] = ()

    def of(self, suggestion: Suggestion) -> CommandLine:
        command = command_for(suggestion.operation)
        path = command.path.split()
        given = suggestion.arguments | _FLAGS.get(suggestion.operation, {})
        if self.by and any(parameter.name == "dry_run" for parameter in command.params):
            given.setdefault("by", self.by)
        arguments: list[str] = []
        options: list[str] = []
        for parameter in command.params:
            if (value := given.pop(str(parameter.name), None)) is None:
                continue
            if isinstance(parameter, click.Option):
                options += _option(parameter, value, self.typed)
            else:
                arguments += _values(value)
        if given:
            raise TypeError(f"{' '.join(path)} has no parameter called {min(given)}")
        if any(argument.startswith("-") and argument != "-" for argument in arguments):
            words = [*path, *options, *self._choice(), "--", *arguments]
        else:
            words = [*path, *arguments, *options, *self._choice()]
        secrets = [f"--{name.replace('_', '-')}" for name in suggestion.withheld]
        if self.campaign and self._choice()[1] != self.campaign:
            secrets.append("the password")
        reminder = f"Add {listed(secrets)} again: secrets are never printed." if secrets else ""
        return CommandLine(" ".join([program(quoted), *map(quoted, words)]), reminder)

    def example(self, words: str) -> str:
        return " ".join([program(quoted), words, *map(quoted, self._choice())])

    def _choice(self) -> list[str]:
        if self.campaign is None:
            return []
        return ["-c", without_password(self.campaign) if is_url(self.campaign) else self.campaign]


def command_for(operation: str) -> "Command":
    first, _, second = _COMMANDS.get(operation, operation).strip("_").partition("_")
    command = command_named(first)
    if isinstance(command, click.Group):
        command = command.get_command(click.Context(command), second)
    return cast("Command", command)


def quoted(word: str) -> str:
    """One word for a shell. Double quotes come first, because Windows knows no others."""
    if re.fullmatch(r"[\w./=:+-]+", word):
        return word
    if without_controls(word) != word or re.search("[\t\n]", word):
        escaped = (
            each if each.isprintable() and each not in "'\\" else _bytes_of(each) for each in word
        )
        return f"$'{''.join(escaped)}'"
    if re.search(r'["$`!]|\\\\|\\$', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'


def _bytes_of(character: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="surrogateescape"))


def _option(option: click.Option, value: Any, typed: Sequence[str]) -> Iterator[str]:
    if option.is_flag:
        yield from (option.opts if value else option.secondary_opts)[:1]
        return
    flags = (word.partition("=")[0] for word in typed)
    flag = next((each for each in flags if each in option.opts), option.opts[0])
    for each in _values(value):
        yield from (flag, each)


def _values(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [key if each is None else f"{key}={each}" for key, each in value.items()]
    return list(map(str, value if isinstance(value, list | tuple) else [value]))
