"""import."""

from typing import Any

import click
from msgspec.structs import asdict

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.import_questions import asking
from xpledger_cli.making import command
from xpledger_cli.options import CORRECTING, pairs
from xpledger_cli.render.importing import show_import
from xpledger_cli.render.json import encoded_runs

#: How a file is read. Pass the value of --map through `pairs`.
READING = (
    click.Option(["--sheet"], metavar="NAME"),
    click.Option(["--running-totals/--no-running-totals"], default=None),
    click.Option(["--map"], multiple=True, metavar="FIELD=PLACE"),
    click.Option(["--ignore"], multiple=True, metavar="PLACE"),
    click.Option(["--day-first"], is_flag=True),
    click.Option(["--month-first"], is_flag=True),
    click.Option(["--decimal-mark"], type=click.Choice(["point", "comma"])),
    click.Option(["--encoding"], metavar="NAME"),
)


@command(
    "import",
    "import roster.csv",
    "import campaign.xlsx --dry-run",
    "import ana.csv --character ana --map xp=Points",
    shared=(*READING, *CORRECTING),
)
@click.argument("file", shell_complete=completion.files)
@click.option("--as-is", is_flag=True)
@click.option("--update", is_flag=True)
@click.option("--partial", is_flag=True)
@click.option("--new", is_flag=True)
@click.option("--lookalikes", type=click.Choice(["skip", "add"]))
@click.option("--character", metavar="NAME", shell_complete=completion.characters)
@click.option("--name", metavar="NAME")
def import_(app: App, map: list[str], **options: Any) -> None:
    """Bring in a roster, XP logs or a Chummer save.

    FILE is CSV, TSV, XLSX, XLS, ODS, Markdown, CHUM5 or CHUM5LZ. You are asked about whatever is
    not plain, once. Rows that were imported before are passed over, and one undo takes the whole
    import back.
    """
    outcome = asking(app, app.ledger.import_, {**options, "map": pairs(map, "--map")})
    app.recorded = bool(outcome.count) and not outcome.dry_run
    entries = encoded_runs(app.ledger.imported_entries(outcome))
    app.show(outcome, show_import, asdict(outcome) | {"entries": entries})
    app.warn(*outcome.notices, *outcome.suggestions)
