"""Making a command. Its help is read from the library's declaration, and only when it is shown."""

from collections.abc import Callable, Iterable, Sequence
from inspect import getdoc
from typing import Any

import click

from xpledger import Operation, in_game_words, operation_named
from xpledger_cli.app import App, pass_app
from xpledger_cli.options import BACKDATING, EVERYWHERE, WHOLE

Callback = Callable[..., Any]

#: The methods whose names are not their commands'.
METHODS = {"init": "create", "raise": "raise_", "import": "import_"}


class Command(click.Command):
    def __init__(self, *args: Any, examples: Sequence[str], path: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples, self.path = examples, path

    @property
    def operation(self) -> Operation | None:
        """The method of `Ledger` that it is named for, if there is one."""
        return operation_named(METHODS.get(self.path, self.path.replace(" ", "_")))

    def read_help(self) -> None:
        """Take from the declaration whatever the command does not say for itself."""
        if not (operation := self.operation):
            return
        self.help = self.help or getdoc(operation.method)
        for option in self.params:
            declared = operation.parameters.get(str(option.name))
            if isinstance(option, click.Option) and declared and not option.help:
                option.help = in_game_words(f"{declared.label}. {declared.help}".strip())

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.read_help()
        super().format_help(ctx, formatter)

    def get_short_help_str(self, limit: int = 45) -> str:
        self.read_help()
        return super().get_short_help_str(limit)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(f"  xpledger {example}\n")


def command(
    name: str,
    *examples: str,
    shared: Iterable[click.Parameter] = (),
    group: click.Group | None = None,
) -> Callable[[Callback], Command]:
    """A command that is passed the App, with its own parameters first and then the shared ones."""

    def make(callback: Callback) -> Command:
        path = f"{group.name} {name}" if group else name
        made = click.command(name, Command, examples=examples, path=path)(pass_app(callback))
        made.params += [*shared, *EVERYWHERE]
        for each in made.params:
            each.type = WHOLE if each.type is click.INT else each.type
        if group:
            group.add_command(made)
        return made

    return make


def write_command(
    name: str,
    own: Iterable[click.Parameter],
    *examples: str,
    shared: Iterable[click.Parameter] = BACKDATING,
    group: click.Group | None = None,
) -> Command:
    """One that only passes its parameters to its method, and prints the outcome."""

    @command(name, *examples, shared=(*own, *shared), group=group)
    def made(app: App, **arguments: Any) -> None:
        assert made.operation
        app.done(made.operation.call(app.ledger, arguments))

    return made


def group(name: str, summary: str) -> click.Group:
    return click.Group(name, help=summary, params=list(EVERYWHERE))
