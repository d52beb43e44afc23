"""undo, redo, void, restore, amend, allow and dispute."""

from typing import Any

import click

from xpledger import InputError, suggest
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import (
    AMOUNT,
    BACKDATING,
    CORRECTING,
    CURRENCY,
    PAGE,
    PRIVATE,
    PSA,
    VIEWPOINT,
    WITHOUT_NOTE,
    WRITING,
    command,
    figures,
    group,
    pairs,
)
from xpledger_cli.render.disputes import show_disputes

_force = click.option("--force", is_flag=True, help="Even if it was another author's.")
_entry = click.argument("entry", type=int, metavar="N")
_entries = click.argument("entries", metavar="N...", nargs=-1, required=True)
_reason = click.option("-m", "--note", "reason", metavar="TEXT", required=True, help="Your reason.")
_text = click.option("-m", "--note", "text", metavar="TEXT", required=True, help="What is said.")


@command("undo", "undo", "undo 12", shared=CORRECTING)
@click.argument("entry", type=int, metavar="[N]", required=False)
@_force
def undo(app: App, **options: Any) -> None:
    """Take back the last command, or the one that recorded entry N.

    Again goes further back.
    """
    app.done(app.ledger.undo(**options))


@command("redo", "redo", shared=WRITING)
@_force
def redo(app: App, **options: Any) -> None:
    """Reverse the last undo."""
    app.done(app.ledger.redo(**options))


@command("void", 'void 12 -m "Never happened"', "void 12-15 --cascade", shared=CORRECTING)
@_entries
@click.option("--batch", is_flag=True, help="Void the like entries of N's batch too.")
def void(app: App, entries: list[str], **options: Any) -> None:
    """Take entries of any age out of the story."""
    app.done(app.ledger.void(*entries, **options))


@command("restore", "restore 12", shared=CORRECTING)
@_entries
def restore(app: App, entries: list[str], **options: Any) -> None:
    """Put voided or undone entries back."""
    if entries and entries[0].lower().endswith(".xpl"):
        way = suggest("To go back to that backup", "recover", path=entries[0])
        raise InputError("usage", "`restore` takes the numbers of entries.", way)
    app.done(app.ledger.restore(*entries, **options))


@command(
    "amend",
    'amend 12 --xp 7 --batch -m "The party got 7, not 5"',
    'amend 12 --character klik -m "Wrong character"',
    shared=(PSA, CURRENCY, *BACKDATING),
)
@_entry
@click.option(
    "--character", metavar="NAME", shell_complete=completion.characters, help="Whose it is."
)
@click.option("--new-note", metavar="TEXT", help="The entry's own note.")
@click.option("--batch", is_flag=True, help="Amend the like entries of N's batch too.")
@click.option("--xp", type=AMOUNT, metavar="N", help="The XP awarded or spent.")
@click.option("--credits", type=AMOUNT, metavar="N", help="The money added or spent.")
@click.option("--amount", type=AMOUNT, metavar="N", help="The amount, in any currency.")
@click.option("--split", is_flag=True, help="Divide that sum among those who shared the award.")
@click.option("--gets", type=AMOUNT, metavar="N", help="What an exchange bought.")
@click.option("--gets-in", metavar="CURRENCY", help="The currency that it bought.")
@click.option("--table", metavar="TABLE", multiple=True, help="The table that it was for, or at.")
@click.option("--party", is_flag=True, help="It was for everyone who was there.")
@click.option("--except", "except_", metavar="NAME", multiple=True, help="It was not for this one.")
@click.option(
    "--skill",
    multiple=True,
    shell_complete=completion.skills,
    help="The skill. For a starting skill, OLD=NEW or SKILL=LEVEL.",
)
@click.option("--to", type=int, metavar="N", help="The level or the score.")
@click.option("--points", type=int, metavar="N", help="The points of an ability.")
@click.option("--paid", type=AMOUNT, metavar="XP", help="The price paid.")
@click.option("--name", help="The name of the character, or of the campaign.")
@click.option("--favour", metavar="X", multiple=True, help="All that a new character favours.")
@click.option("--add", metavar="X", multiple=True, help="What became favoured.")
@click.option("--drop", metavar="X", multiple=True, help="What stopped being favoured.")
@click.option("--race", help="The character's race.")
@click.option("--player", help="Who plays the character.")
@click.option("--ability", "abilities", metavar="STR=45", multiple=True, help="A starting score.")
@click.option("--opening", is_flag=True, help="The character was there from the start.")
@click.option("--experienced", is_flag=True, help="The character joined with a past.")
@click.option("--method", shell_complete=completion.methods, help="The method of training.")
@click.option("--teacher", metavar="NAME", shell_complete=completion.characters, help="Who taught.")
@click.option("--teacher-level", type=int, metavar="N", help="For a teacher not on the ledger.")
@click.option("--takes", metavar="DURATION", help="The length of an advance, course or repair.")
@click.option("--fee", type=AMOUNT, metavar="N", help="The fee for a course or a repair.")
@click.option("--stop-at-breakdown", is_flag=True, help="End an advance where something broke.")
@click.option("--item", metavar="NAME", help="The item, or a new item's name.")
@click.option("--kind", help="The kind of item.")
@click.option("--level", type=int, metavar="N", help="A robot's level.")
@click.option("--for", "for_", metavar="SKILL", help="The skill that an item serves.")
@click.option("--receiver", metavar="NAME", help="To whom it was handed.")
@click.option(
    "--severity", metavar="HOW", help='minor, major or total. For a repair, "" names none.'
)
@click.option("--field/--shop", default=None, help="Where a repair was made.")
@click.option("--mechanic", metavar="NAME", help='Who made the repair, or "" to name nobody.')
@click.option("--roll", type=int, metavar="D100", help="The roll of a repair or a patch check.")
@click.option("--time-roll", type=int, metavar="D10", help="The roll for a repair's time.")
@click.option("--title", metavar="TEXT", help="The title of a game session.")
@click.option("--date", metavar="YYYY-MM-DD", help="Its day of play.")
@click.option("--number", type=int, metavar="S", help="Its number. Later ones move with it.")
@click.option("--rules", metavar="NAME|FILE", help="The ruleset that was adopted.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="The rules changed.")
def amend(app: App, abilities: list[str], settings: list[str], **options: Any) -> None:
    """Replace an entry in its place. Give your reason with -m.

    It takes the options of the entry's own command, under the same names.
    """
    scores, changes = figures(abilities, "--ability"), pairs(settings, "--set")
    app.done(app.ledger.amend(abilities=scores, settings=changes, **options))


@command("allow", 'allow 12 -m "Agreed at the table"', shared=WITHOUT_NOTE)
@_entry
@_reason
def allow(app: App, **options: Any) -> None:
    """Rule that an entry stands, although it breaks the rules."""
    app.done(app.ledger.allow(**options))


dispute = group("dispute", "Open, settle and list players' challenges.")


@command(
    "open",
    'dispute open 12 -m "I had 7, not 5"',
    'dispute open --character zoe --claim 14 -m "I was there"',
    shared=WITHOUT_NOTE,
    group=dispute,
)
@click.argument("entry", type=int, metavar="[N]", required=False)
@click.option(
    "--character",
    metavar="NAME",
    shell_complete=completion.characters,
    help="Whose total is disputed.",
)
@click.option("--claim", type=AMOUNT, metavar="XP", help="The player's own figure for it.")
@_text
def open_dispute(app: App, **options: Any) -> None:
    """Record a player's challenge to an entry, or to a total."""
    app.done(app.ledger.dispute_open(**options))


@command("settle", 'dispute settle 12 -m "It was 5"', shared=WITHOUT_NOTE, group=dispute)
@_entry
@_text
def settle(app: App, **options: Any) -> None:
    """Record your answer to the dispute over an entry."""
    app.done(app.ledger.dispute_settle(**options))


@command("list", "dispute list", shared=(*PAGE, *VIEWPOINT, PRIVATE), group=dispute)
def list_disputes(app: App, **options: Any) -> None:
    """List the disputes, open and settled."""
    disputes = app.ledger.dispute_list(**options)
    app.show(disputes, show_disputes, {"disputes": disputes})
