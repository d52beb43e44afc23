"""undo, redo, void, restore, amend, allow and dispute."""

from typing import Any

import click

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import BACKDATING, CORRECTING, PRIVATE, VIEWPOINT, WRITING, command, group
from xpledger_cli.render.history import show_disputes

_force = click.option("--force", is_flag=True, help="Even if it was another author's.")
_entry = click.argument("entry", type=int, metavar="N")
_entries = click.argument("entries", metavar="N...", nargs=-1, required=True)
_reason = click.option("-m", "--note", "reason", metavar="TEXT", required=True, help="Your reason.")
_text = click.option("-m", "--note", "text", metavar="TEXT", required=True, help="What is said.")
_WITHOUT_NOTE = [option for option in WRITING if option.name != "note"]


@command("undo", "undo", shared=WRITING)
@_force
def undo(app: App, **options: Any) -> None:
    """Take back the last command. Again goes further back."""
    app.done(app.ledger.undo(**options))


@command("redo", "redo", shared=WRITING)
@_force
def redo(app: App, **options: Any) -> None:
    """Reverse the last undo."""
    app.done(app.ledger.redo(**options))


@command("void", 'void 12 -m "Never happened"', "void 12-15 --cascade", shared=CORRECTING)
@_entries
def void(app: App, entries: list[str], **options: Any) -> None:
    """Take entries of any age out of the story."""
    app.done(app.ledger.void(*entries, **options))


@command("restore", "restore 12", shared=CORRECTING)
@_entries
def restore(app: App, entries: list[str], **options: Any) -> None:
    """Put voided or undone entries back."""
    app.done(app.ledger.restore(*entries, **options))


@command(
    "amend",
    'amend 12 --xp 7 --batch -m "The party got 7, not 5"',
    'amend 12 --character klik -m "Wrong character"',
    shared=BACKDATING,
)
@_entry
@click.option("--xp", type=int, metavar="N", help="The XP awarded or spent.")
@click.option("--credits", type=int, metavar="N", help="The credits, or the fee.")
@click.option(
    "--character", metavar="NAME", shell_complete=completion.characters, help="Whose it is."
)
@click.option(
    "--skill", shell_complete=completion.skills, help="The skill; OLD=NEW for a starting skill."
)
@click.option("--psa", metavar="AREA", shell_complete=completion.areas, help="The character's PSA.")
@click.option("--field/--shop", default=None, help="Where a repair was made.")
@click.option("--takes", metavar="DURATION", help="The length of an advance.")
@click.option("--paid", type=int, metavar="XP", help="The price paid.")
@click.option("--title", metavar="TEXT", help="The title of a game session.")
@click.option("--new-note", metavar="TEXT", help="The entry's own note.")
@click.option("--batch", is_flag=True, help="Amend the like entries of N's batch too.")
def amend(app: App, **options: Any) -> None:
    """Replace an entry in its place. Give your reason with -m."""
    app.done(app.ledger.amend(**options))


@command("allow", 'allow 12 -m "Agreed at the table"', shared=_WITHOUT_NOTE)
@_entry
@_reason
def allow(app: App, **options: Any) -> None:
    """Rule that an entry stands, although it breaks the rules."""
    app.done(app.ledger.allow(**options))


dispute = group("dispute", "Open, settle and list players' challenges.")


@command("open", 'dispute open 12 -m "I had 7, not 5"', shared=_WITHOUT_NOTE, group=dispute)
@_entry
@_text
def open_dispute(app: App, **options: Any) -> None:
    """Record a player's challenge to an entry."""
    app.done(app.ledger.dispute_open(**options))


@command("settle", 'dispute settle 12 -m "It was 5"', shared=_WITHOUT_NOTE, group=dispute)
@_entry
@_text
def settle(app: App, **options: Any) -> None:
    """Record your answer to the dispute over an entry."""
    app.done(app.ledger.dispute_settle(**options))


@command("list", "dispute list", shared=(*VIEWPOINT, PRIVATE), group=dispute)
def list_disputes(app: App, **options: Any) -> None:
    """List the disputes, open and settled."""
    disputes = app.ledger.dispute_list(**options)
    app.show(disputes, show_disputes, {"disputes": disputes})
