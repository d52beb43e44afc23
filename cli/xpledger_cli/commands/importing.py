"""import."""

from typing import Any

import click
from msgspec.structs import asdict

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import CORRECTING, command, pairs
from xpledger_cli.render.importing import show_import


@command(
    "import",
    "import roster.csv",
    "import campaign.xlsx --sheet Log --map xp=Points --dry-run",
    shared=CORRECTING,
)
@click.argument("file", shell_complete=completion.files)
@click.option("--as-is", is_flag=True, help="Record rows that break game rules, for audit to show.")
@click.option("--new", is_flag=True, help="Every row is new, even if it looks imported before.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")
@click.option("--map", multiple=True, metavar="FIELD=COLUMN", help="Say what a column holds.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out.")
@click.option("--day-first", is_flag=True, help="01/02/2026 is 1 February.")
@click.option("--month-first", is_flag=True, help="01/02/2026 is 2 January.")
@click.option(
    "--decimal-mark", type=click.Choice(["point", "comma"]), help="With comma, 1.250 is 1250."
)
@click.option("--encoding", metavar="NAME", help="A CSV file's encoding, if it is misread.")
def import_(app: App, map: list[str], **options: Any) -> None:
    """Bring in a roster or an XP log from a spreadsheet.

    FILE is CSV, TSV, XLSX or ODS. Rows that were imported before are passed over, and one undo
    takes the whole import back.
    """
    outcome = app.ledger.import_(map=pairs(map, "--map"), **options)
    app.recorded = bool(outcome.count) and not outcome.dry_run
    entries = app.ledger.imported_entries(outcome)
    app.show(outcome, show_import, asdict(outcome) | {"entries": entries})
    app.warn(*outcome.notices, *outcome.suggestions)
