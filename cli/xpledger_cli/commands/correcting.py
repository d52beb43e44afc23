"""undo, redo, void, restore, allow and dispute."""

from typing import Any

import click
from click import Argument, Option

from xpledger import InputError, suggest
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import (
    AMOUNT,
    CORRECTING,
    PAGE,
    PRIVATE,
    VIEWPOINT,
    WITHOUT_NOTE,
    WRITING,
    entry,
    text_after_m,
)
from xpledger_cli.render.disputes import show_disputes

_FORCE = Option(["--force"], is_flag=True)


def _numbers(ctx: click.Context, _: click.Parameter, entries: tuple[str, ...]) -> tuple[str, ...]:
    if entries and entries[0].lower().endswith(".xpl"):
        way = suggest("To go back to that backup", "recover", path=entries[0])
        raise InputError("usage", f"`{ctx.info_name}` takes the numbers of entries.", way)
    return entries


_ENTRIES = Argument(["entries"], metavar="N...", nargs=-1, required=True, callback=_numbers)

undo = write_command("undo", [entry(required=False), _FORCE], "undo", "undo 12", shared=CORRECTING)
redo = write_command("redo", [_FORCE], "redo", shared=WRITING)
void = write_command(
    "void",
    [_ENTRIES, Option(["--batch"], is_flag=True)],
    'void 12 -m "Never happened"',
    "void 12-15 --cascade",
    shared=CORRECTING,
)
restore = write_command("restore", [_ENTRIES], "restore 12", shared=CORRECTING)
allow = write_command(
    "allow",
    [entry(), text_after_m("reason")],
    'allow 12 -m "Agreed at the table"',
    shared=WITHOUT_NOTE,
)

dispute = group("dispute", "Open, settle and list players' challenges.")
write_command(
    "open",
    [
        entry(required=False),
        Option(["--character"], metavar="NAME", shell_complete=completion.characters),
        Option(["--claim"], type=AMOUNT, metavar="XP"),
        text_after_m("text"),
    ],
    'dispute open 12 -m "I had 7, not 5"',
    'dispute open --character zoe --claim 14 -m "I was there"',
    shared=WITHOUT_NOTE,
    group=dispute,
)
write_command(
    "settle",
    [entry(), text_after_m("text")],
    'dispute settle 12 -m "It was 5"',
    shared=WITHOUT_NOTE,
    group=dispute,
)


@command("list", "dispute list", shared=(*PAGE, *VIEWPOINT, PRIVATE), group=dispute)
def list_disputes(app: App, **options: Any) -> None:
    disputes = app.ledger.dispute_list(**options)
    app.show(disputes, show_disputes, {"disputes": disputes})
