"""sheet."""

from typing import Any

from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import VIEWPOINT, character_argument
from xpledger_cli.render import sheets


@command("sheet", "sheet zoe", "sheet zoe --session 4 --as-then", shared=VIEWPOINT)
@character_argument()
def sheet(app: App, **options: Any) -> None:
    app.show(app.ledger.sheet(**options), sheets.show_sheet)
