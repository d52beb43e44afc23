"""compare, changes and dispute."""

from typing import Any

import click
import msgspec

import xpledger
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, group, read_command, write_command
from xpledger_cli.options import EVERYWHERE, spelt


@command(
    "compare", "compare ana bo", "compare ana --with anas-log.csv", "compare --with kims-copy.xpl"
)
def compare(app: App, **options: Any) -> None:
    """Set two accounts side by side, and show the rows that differ.

    Compare what two characters earned, a character with their own log or Chummer save, or the
    campaign with another copy of it. Nothing is recorded.
    """
    from xpledger_cli.render.comparing import show_comparison, show_copies, show_earnings

    found = app.ledger.compare(**options)
    if isinstance(found, xpledger.EarningsComparison):
        app.show(found, show_earnings)
    elif isinstance(found, xpledger.Comparison):
        app.show(found, show_comparison)
        app.warn(*found.notices)
    else:
        app.show(found, show_copies)


read_command(
    "changes",
    "comparing.show_past_changes",
    "changes --since 3fa9c1-42-6c0f5be2a4d1497e8b3a70c9d5e1f246",
    "changes zoe --since 2026-03-14",
    "changes --session 4",
    since="N|TIME|RECEIPT",
)

group("dispute", "Open, look into and settle players' challenges.")


@command(
    "dispute open",
    'dispute open 12 -m "I had 7, not 5"',
    'dispute open --character zoe --claim 14 -m "I was there"',
    'dispute open --character zoe --with zoes-log.csv -m "See my log"',
    rows=spelt("--row", metavar="JSON"),
)
@click.option(
    "--with",
    "with_",
    metavar="FILE",
    shell_complete=completion.files,
    help="Their own log: its balance is the claim, and the rows that differ are kept.",
)
def open_dispute(app: App, with_: str | None, **options: Any) -> None:
    reading = {each.name: options.pop(each.name) for each in _reading() if each.name in options}
    if with_ is not None or reading:
        if with_ is None or "character" not in options or options.keys() & {"claim", "rows"}:
            raise click.UsageError(
                "A log goes with --character and --with, and gives the claim and the rows."
            )
        name, in_ = options["character"], options.get("in_")
        found = app.ledger.compare(name, with_=with_, in_=in_, **reading)
        assert isinstance(found, xpledger.Comparison)
        rows = [msgspec.json.encode(row).decode() for row in found.disputed_rows()]
        options |= {"claim": found.theirs, "rows": rows}
    app.done(app.ledger.dispute_open(**options))


def _reading() -> list[click.Parameter]:
    """The options by which `compare` reads a file."""
    others = ("name", "other", "with_", "in_")
    return [each for each in compare.params if each.name not in others and each not in EVERYWHERE]


open_dispute.borrowed = _reading
read_command("dispute show", "disputes.show_dispute", "dispute show 12")
write_command(
    "dispute settle",
    'dispute settle 12 -m "It was 5"',
    'dispute settle 14 --take 1 --take 3 -m "You were at the mill"',
    take="ROW",
)
read_command("dispute list", "disputes.show_disputes", "dispute list")
