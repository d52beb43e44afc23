"""request and table."""

from typing import Any

import click
from click import Argument

from xpledger import operation_named, operations
from xpledger_cli.app import App
from xpledger_cli.command_lines import command_for
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import (
    BACKDATING,
    EVERYWHERE,
    PAGE,
    PRIVATE,
    VIEWPOINT,
    WITHOUT_NOTE,
    WRITING,
    character,
    character_argument,
    entry,
    text_after_m,
)
from xpledger_cli.render.club import show_requests, show_tables


class _Requests(click.Group):
    """Each request that the library declares has the parameters of the command that it asks for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        declared = (name for name, each in operations().items() if each.asks_for)
        return sorted({*self.commands, *(name.removeprefix("request_") for name in declared)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        declared = None if cmd_name in self.commands else operation_named(f"request_{cmd_name}")
        if declared and declared.asks_for:
            wanted = command_for(declared.asks_for.name)
            own = [each for each in wanted.params if each not in (*BACKDATING, *EVERYWHERE)]
            shortest = min(wanted.examples, key=len)
            example = f"request {cmd_name}{shortest.removeprefix(wanted.path)}"
            write_command(cmd_name, own, example, shared=WRITING, group=self)
        return super().get_command(ctx, cmd_name)


request = _Requests(
    "request", help="Ask for a purchase, and answer what players ask.", params=list(EVERYWHERE)
)


@command(
    "list",
    "request list",
    "request list zoe --all",
    shared=(*PAGE, *VIEWPOINT, PRIVATE),
    group=request,
)
@character_argument(required=False)
@click.option("--all", is_flag=True)
def list_requests(app: App, **options: Any) -> None:
    requests = app.ledger.request_list(**options)
    app.show(requests, show_requests, {"requests": requests})


write_command(
    "approve",
    [Argument(["entries"], type=int, metavar="N...", nargs=-1, required=True)],
    "request approve 12 14",
    shared=WRITING,
    group=request,
)
write_command(
    "decline",
    [entry(), text_after_m("reason")],
    'request decline 12 -m "Not during the chase"',
    shared=WITHOUT_NOTE,
    group=request,
)
write_command("withdraw", [entry()], "request withdraw 12 --by Sam", shared=WRITING, group=request)

table = group("table", "Seat and list the tables of a game night.")
write_command(
    "seat",
    [Argument(["table"]), character("names", nargs=-1, required=True)],
    "table seat North zoe klik",
    group=table,
)


@command("list", "table list", "table list --session 3", shared=VIEWPOINT, group=table)
def list_tables(app: App, **viewpoint: Any) -> None:
    tables = app.ledger.table_list(**viewpoint)
    app.show(tables, show_tables, {"tables": tables})
