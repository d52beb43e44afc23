"""Making a command from the method of `Ledger` that it is named for.

The method's declaration gives the command's arguments, its options and its help. It is read only
when they are needed, so a command imports no other's method.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from inspect import getdoc
from keyword import iskeyword
from typing import Any

import click
from click.core import ParameterSource
from msgspec.structs import replace

from xpledger import Operation, operation_named
from xpledger_cli.app import App
from xpledger_cli.commands import DEFINED
from xpledger_cli.options import EVERYWHERE, Spelling, in_order, parameters_for

Callback = Callable[..., Any]

_ALWAYS_KNOWN = ("-m", "-c", "--campaign", "--json")


class Command(click.Command):
    """Its callback is passed the App. Of the declared parameters, it gets only those typed."""

    def __init__(
        self,
        name: str,
        path: str,
        examples: Sequence[str],
        spellings: Mapping[str, Spelling],
        **settings: Any,
    ) -> None:
        super().__init__(name, **settings)
        self.path, self.examples, self.spellings = path, examples, spellings
        #: Gives more options, which belong to another command's method.
        self.borrowed: Callable[[], list[click.Parameter]] = list
        self._own_params, self._own_help = self.params, self.help
        del self.params, self.help  # They are worked out below.

    @cached_property
    def operation(self) -> Operation | None:
        name = "create" if self.path == "init" else self.path.replace(" ", "_")
        return operation_named(f"{name}_" if iskeyword(name) else name)

    @cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        declared = parameters_for(self.operation, self.spellings) if self.operation else []
        return [*in_order([*declared, *self._own_params, *self.borrowed()]), *EVERYWHERE]

    @cached_property
    def help(self) -> str | None:  # type: ignore[override]
        if self._own_help or not self.operation:
            return self._own_help
        return getdoc(self.operation.method)

    def make_context(self, info_name: str | None, args: list[str], *more: Any, **extra: Any) -> Any:
        """`amend` has every operation's options, and reads only as far as those that are typed.

        Any that is repeated, or not spelt as its name is, has it read them all.
        """
        flags = [each for each in args if each.startswith("-") and each not in _ALWAYS_KNOWN]
        typed = [each.partition("=")[0].strip("-").replace("-", "_") for each in flags]
        if self.path != "amend" or len({*typed}) < len(typed) or extra.get("resilient_parsing"):
            return super().make_context(info_name, args, *more, **extra)
        assert self.operation
        brief = Command(self.path, self.path, self.examples, self.spellings, callback=self.callback)
        brief.operation = replace(self.operation, wanted=typed)
        return click.Command.make_context(brief, info_name, args, *more, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        own = [each.name for each in self._own_params]
        given = {
            name: value
            for name, value in ctx.params.items()
            if name in own or ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
        }
        assert self.callback
        return ctx.invoke(self.callback, ctx.find_object(App), **given)

    def call(self, app: App, arguments: Mapping[str, Any]) -> Any:
        assert self.operation
        return self.operation.call(app.ledger, arguments)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(f"  xpledger {example}\n")


def command(path: str, /, *examples: str, **spellings: Spelling) -> Callable[[Callback], Command]:
    """`path` is its name, after its group's. `spellings` are by the names of its parameters."""

    def make(callback: Callback) -> Command:
        parent, _, name = path.rpartition(" ")
        decorate = click.command(name, Command, path=path, examples=examples, spellings=spellings)
        made = decorate(callback)
        if isinstance(within := DEFINED.get(parent), click.Group):
            within.add_command(made)
        DEFINED[path] = made
        return made

    return make


def write_command(path: str, /, *examples: str, **spellings: Spelling) -> None:
    """One that only calls its method, and prints the outcome."""

    @command(path, *examples, **spellings)
    def made(app: App, **arguments: Any) -> None:
        app.done(made.call(app, arguments))


def read_command(path: str, render: str, /, *examples: str, **spellings: Spelling) -> None:
    """One that only calls its method, and prints the report with a function in `render/`."""

    @command(path, *examples, **spellings)
    def made(app: App, **arguments: Any) -> None:
        module, _, function = f"xpledger_cli.render.{render}".rpartition(".")
        report, key = made.call(app, arguments), made.operation and made.operation.gives
        app.show(report, getattr(import_module(module), function), {key: report} if key else None)


def group(name: str, summary: str, sort: type[click.Group] = click.Group) -> None:
    DEFINED[name] = sort(name, help=summary, params=list(EVERYWHERE))
