"""compare, changes and dispute."""

from typing import Any

import click
import msgspec
from click import Option

from xpledger import Comparison, EarningsComparison
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.commands.importing import READING
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import (
    AMOUNT,
    CORRECTING,
    CURRENCY,
    PAGE,
    PRIVATE,
    VIEWPOINT,
    WITHOUT_NOTE,
    character_argument,
    entry,
    pairs,
    text_after_m,
)
from xpledger_cli.render.comparing import (
    show_comparison,
    show_copies,
    show_earnings,
    show_past_changes,
)
from xpledger_cli.render.disputes import show_dispute, show_disputes


@command(
    "compare",
    "compare ana bo",
    "compare ana --with anas-log.csv",
    "compare --with kims-copy.xpl",
    shared=(CURRENCY, *READING),
)
@character_argument(required=False)
@character_argument("other", required=False)
@click.option("--with", "with_", metavar="FILE", shell_complete=completion.files)
@click.option("--from-player", is_flag=True)
def compare(app: App, map: list[str], **options: Any) -> None:
    """Set two accounts side by side, and show the rows that differ.

    Compare what two characters earned, a character with their own log or Chummer save, or the
    campaign with another copy of it. Nothing is recorded.
    """
    found = app.ledger.compare(map=pairs(map, "--map"), **options)
    if isinstance(found, EarningsComparison):
        app.show(found, show_earnings)
    elif isinstance(found, Comparison):
        app.show(found, show_comparison)
        app.warn(*found.notices)
    else:
        app.show(found, show_copies)


@command(
    "changes",
    "changes --since 3fa9c1-42-6c0f5be2a4d1497e8b3a70c9d5e1f246",
    "changes zoe --since 2026-03-14",
    "changes --session 4",
    shared=(CURRENCY, PRIVATE),
)
@character_argument(required=False)
@click.option("--since", metavar="N|TIME|RECEIPT")
@click.option("--session", type=int, metavar="S")
def changes(app: App, **options: Any) -> None:
    app.show(app.ledger.changes(**options), show_past_changes)


dispute = group("dispute", "Open, look into and settle players' challenges.")


@command(
    "open",
    'dispute open 12 -m "I had 7, not 5"',
    'dispute open --character zoe --claim 14 -m "I was there"',
    'dispute open --character zoe --with zoes-log.csv -m "See my log"',
    shared=(
        entry(required=False),
        Option(["--character"], metavar="NAME", shell_complete=completion.characters),
        Option(["--claim"], type=AMOUNT, metavar="XP"),
        CURRENCY,
        Option(
            ["--with", "with_"],
            metavar="FILE",
            shell_complete=completion.files,
            help="Their own log: its balance is the claim, and the rows that differ are kept.",
        ),
        Option(["--row", "rows"], metavar="JSON", multiple=True),
        text_after_m("text"),
        *WITHOUT_NOTE,
    ),
    group=dispute,
)
def open_dispute(app: App, with_: str | None, **options: Any) -> None:
    if with_ is not None:
        if options["character"] is None or options["claim"] is not None or options["rows"]:
            raise click.UsageError(
                "--with goes with --character, and gives the claim and the rows."
            )
        found = app.ledger.compare(options["character"], with_=with_, in_=options["in_"])
        assert isinstance(found, Comparison)
        rows = [msgspec.json.encode(row).decode() for row in found.disputed_rows()]
        options |= {"claim": found.theirs, "rows": rows}
    app.done(app.ledger.dispute_open(**options))


@command("show", "dispute show 12", shared=(entry(), PRIVATE), group=dispute)
def show(app: App, **options: Any) -> None:
    app.show(app.ledger.dispute_show(**options), show_dispute)


write_command(
    "settle",
    [entry(), Option(["--take"], type=int, metavar="ROW", multiple=True), text_after_m("text")],
    'dispute settle 12 -m "It was 5"',
    'dispute settle 14 --take 1 --take 3 -m "You were at the mill"',
    shared=[option for option in CORRECTING if option.name != "note"],
    group=dispute,
)


@command("list", "dispute list", shared=(*PAGE, *VIEWPOINT, PRIVATE), group=dispute)
def list_disputes(app: App, **options: Any) -> None:
    disputes = app.ledger.dispute_list(**options)
    app.show(disputes, show_disputes, {"disputes": disputes})
