"""import."""

from typing import Any

import click
from msgspec.structs import asdict

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import CORRECTING, pairs
from xpledger_cli.render.importing import show_import
from xpledger_cli.render.json import encoded_runs

#: How a file is read. Pass the value of --map through `pairs`.
READING = (
    click.Option(["--sheet"], metavar="NAME", help="Only this sheet of a workbook."),
    click.Option(
        ["--running-totals/--no-running-totals"],
        default=None,
        help="Whether each figure is the total so far.",
    ),
    click.Option(
        ["--map"], multiple=True, metavar="FIELD=PLACE", help="Say what a column, row or table is."
    ),
    click.Option(
        ["--ignore"], multiple=True, metavar="PLACE", help="Leave out a column, row or table."
    ),
    click.Option(["--day-first"], is_flag=True, help="01/02/2026 is 1 February."),
    click.Option(["--month-first"], is_flag=True, help="01/02/2026 is 2 January."),
    click.Option(
        ["--decimal-mark"], type=click.Choice(["point", "comma"]), help="With comma, 1.250 is 1250."
    ),
    click.Option(["--encoding"], metavar="NAME", help="A CSV file's encoding, if it is misread."),
)


@command(
    "import",
    "import roster.csv",
    "import campaign.xlsx --dry-run",
    "import ana.csv --character ana --map xp=Points",
    shared=(*READING, *CORRECTING),
)
@click.argument("file", shell_complete=completion.files)
@click.option("--as-is", is_flag=True, help="Record rows that break game rules, for audit to show.")
@click.option("--update", is_flag=True, help="Correct what was imported before, to match the file.")
@click.option(
    "--partial", is_flag=True, help="The ledger also holds entries that the file does not."
)
@click.option("--new", is_flag=True, help="Every row is new, even if it looks imported before.")
@click.option(
    "--lookalikes",
    type=click.Choice(["skip", "add"]),
    help="For rows that look like entries from elsewhere.",
)
@click.option(
    "--character",
    metavar="NAME",
    shell_complete=completion.characters,
    help="The whole table is this character's log.",
)
@click.option("--name", metavar="NAME", help="Record the file under another name.")
def import_(app: App, map: list[str], **options: Any) -> None:
    """Bring in a roster, XP logs or a Chummer save.

    FILE is CSV, TSV, XLSX, XLS, ODS, Markdown, CHUM5 or CHUM5LZ. Rows that were imported before are
    passed over, and one undo takes the whole import back.
    """
    outcome = app.ledger.import_(map=pairs(map, "--map"), **options)
    app.recorded = bool(outcome.count) and not outcome.dry_run
    entries = encoded_runs(app.ledger.imported_entries(outcome))
    app.show(outcome, show_import, asdict(outcome) | {"entries": entries})
    app.warn(*outcome.notices, *outcome.suggestions)
