"""import."""

from typing import Any

from msgspec.structs import asdict

from xpledger_cli.app import App
from xpledger_cli.import_questions import asking
from xpledger_cli.making import command
from xpledger_cli.render.importing import show_import
from xpledger_cli.render.json import encoded_runs


@command(
    "import",
    "import roster.csv",
    "import campaign.xlsx --dry-run",
    "import ana.csv --character ana --map xp=Points",
    name="NAME",
)
def import_(app: App, **options: Any) -> None:
    """Bring in a roster, XP logs or a Chummer save.

    FILE is CSV, TSV, XLSX, XLS, ODS, Markdown, CHUM5 or CHUM5LZ. You are asked about whatever is
    not plain, once. Rows that were imported before are passed over, and one undo takes the whole
    import back.
    """
    outcome = asking(app, app.ledger.import_, options)
    app.recorded = bool(outcome.count) and not outcome.dry_run
    entries = encoded_runs(app.ledger.imported_entries(outcome))
    app.show(outcome, show_import, asdict(outcome) | {"entries": entries})
    app.warn(*outcome.notices, *outcome.suggestions)
