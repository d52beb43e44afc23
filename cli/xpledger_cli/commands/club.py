"""request and table."""

import click

from xpledger import operation_named, operations
from xpledger_cli.command_lines import command_for
from xpledger_cli.making import group, read_command, write_command
from xpledger_cli.options import spelt


class _Requests(click.Group):
    """Each request that the library declares has the parameters of the command that it asks for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        declared = (name for name, each in operations().items() if each.asks_for)
        return sorted({*self.commands, *(name.removeprefix("request_") for name in declared)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        declared = None if cmd_name in self.commands else operation_named(f"request_{cmd_name}")
        if declared and declared.asks_for:
            wanted = command_for(declared.asks_for.name)
            path, shortest = f"request {cmd_name}", min(wanted.examples, key=len)
            write_command(path, shortest.replace(wanted.path, path, 1), **wanted.spellings)
        return super().get_command(ctx, cmd_name)


group("request", "Ask for a purchase, and answer what players ask.", _Requests)
read_command("request list", "club.show_requests", "request list", "request list zoe --all")
write_command("request approve", "request approve 12 14")
write_command("request decline", 'request decline 12 -m "Not during the chase"')
write_command("request withdraw", "request withdraw 12 --by Sam")

group("table", "Seat and list the tables of a game night.")
write_command("table seat", "table seat North zoe klik", names=spelt(required=True))
read_command("table list", "club.show_tables", "table list", "table list --session 3")
