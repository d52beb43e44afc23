"""status."""

from typing import Any

from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import PAGE, VIEWPOINT
from xpledger_cli.render import overview


@command("status", "status", shared=(*PAGE, *VIEWPOINT))
def status(app: App, **viewpoint: Any) -> None:
    app.show(app.ledger.status(**viewpoint), overview.show_status)
