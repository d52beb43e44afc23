"""receipt, verify, rebuild, backup and recover."""

from functools import partial

import click
from msgspec.structs import asdict

import xpledger
from xpledger import counted, is_url
from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import spelt
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.verification import show_recovery, show_verification


@command("receipt", "receipt")
def receipt(app: App) -> None:
    code = app.ledger.receipt()
    app.show(code, Screen.line, {"receipt": code})


@command(
    "verify",
    "verify",
    "verify --receipt 3fa9c1-42-6c0f5be2a4d1497e8b3a70c9d5e1f246",
    receipts=spelt("--receipt", metavar="CODE"),
)
def verify(app: App, receipts: tuple[str, ...] = ()) -> int:
    """Check that nothing recorded has been changed.

    Exits with 1 if the chain, a receipt or a cache fails.
    """
    found = app.ledger.verify(receipts)
    app.show(found, show_verification)
    return 1 if found.problems else 0


@command("rebuild", "rebuild")
def rebuild(app: App) -> None:
    """Make every snapshot and index again from the entries."""
    entries = app.ledger.rebuild()
    message = f"Rebuilt the caches from {counted(entries, 'entry', 'entries')}."
    app.show(message, Screen.text, {"entries": entries})


@command("backup", "backup volturnus-march.xpl")
def backup(app: App, path: str) -> None:
    """Write a complete, verified copy, private notes included."""
    entries = app.ledger.backup(path).entries
    message = f"Wrote and verified {path}, with {counted(entries, 'entry', 'entries')}."
    app.show(message, Screen.text, {"path": click.format_filename(path), "entries": entries})


@command("recover", "recover volturnus-march.xpl", path="BACKUP", by=None)
def recover(app: App, path: str) -> None:
    """Put a backup in the campaign's place, and keep what was there.

    The backup is verified first, and is itself left as it is.
    """
    done = xpledger.Ledger.recover(app.campaign, path, **app.surroundings)
    message = (
        f"The campaign is now as {path} has it, with {counted(done.entries, 'entry', 'entries')}."
    )
    if done.kept:
        kept = f'the schema "{done.kept}"' if is_url(app.campaign) else done.kept
        message += f" What was there is kept as {kept}."
    if done.other_campaign:
        app.warn("That was another campaign, and no copy of this one. Its logins stay with it.")
    app.show(
        message,
        partial(show_recovery, set_aside=done.set_aside if done.kept else []),
        {**asdict(done), "kept": done.kept and click.format_filename(done.kept)},
    )
