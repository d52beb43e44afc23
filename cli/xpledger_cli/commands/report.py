"""report."""

from typing import Any

import click

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import PRIVATE, VIEWPOINT, character_argument, command
from xpledger_cli.render.screen import Screen


@command(
    "report",
    "report -o chronicle.html",
    "report zoe --session 4 -o zoe.html",
    shared=(*VIEWPOINT, PRIVATE),
)
@character_argument(required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PATH",
    shell_complete=completion.files,
    help="The file to write.",
)
@click.option("--from", "from_", type=int, default=0, metavar="S", help="The first game session.")
@click.option("--force", is_flag=True, help="Replace a file that holds something else.")
def report_(app: App, output: str, **options: Any) -> None:
    """Write a web page for the players, in one file.

    With a name, it is that character's sheet, chart and statement. With none, it is the
    chronicle: the party, the awards, the story, and a slider that replays it.
    """
    page = app.ledger.report(output=output, **options).encode()
    path = click.format_filename(output)
    what = "the chronicle" if options["name"] is None else "the character's page"
    app.show(f"Wrote {what} to {path}", Screen.line, {"path": path, "bytes": len(page)})
    if options["private"]:
        app.warn("The page includes private notes. Keep it from the players.")
