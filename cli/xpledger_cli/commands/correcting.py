"""undo, redo, void, restore, amend and allow."""

import click

from xpledger import InputError, suggest
from xpledger_cli.making import write_command
from xpledger_cli.options import spelt


def _numbers(ctx: click.Context, _: click.Parameter, entries: tuple[str, ...]) -> tuple[str, ...]:
    if entries and entries[0].lower().endswith(".xpl"):
        way = suggest("To go back to that backup", "recover", path=entries[0])
        raise InputError("usage", f"`{ctx.info_name}` takes the numbers of entries.", way)
    return entries


_ENTRIES = spelt(callback=_numbers)

write_command("undo", "undo", "undo 12")
write_command("redo", "redo")
write_command("void", 'void 12 -m "Never happened"', "void 12-15 --cascade", entries=_ENTRIES)
write_command("restore", "restore 12", entries=_ENTRIES)
write_command(
    "amend",
    'amend 12 --xp 7 --batch -m "The party got 7, not 5"',
    'amend 12 --character klik -m "Wrong character"',
    # Second names for --skill, --takes and --name, which are no options of their own commands.
    **dict.fromkeys(("ability", "skill_or_ability", "skills", "duration", "new")),
)
write_command("allow", 'allow 12 -m "Agreed at the table"')
