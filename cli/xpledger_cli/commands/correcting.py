"""undo, redo, void, restore and allow."""

import click
from click import Argument, Option

from xpledger import InputError, suggest
from xpledger_cli.making import write_command
from xpledger_cli.options import (
    CORRECTING,
    WITHOUT_NOTE,
    WRITING,
    entry,
    text_after_m,
)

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
