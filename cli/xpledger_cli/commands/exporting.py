"""export."""

import sys
from collections.abc import Iterable

import click
from msgspec.structs import asdict

from xpledger import Export, ExportFormat, counted
from xpledger_cli.app import App
from xpledger_cli.making import command
from xpledger_cli.options import spelt
from xpledger_cli.render.exports import export_notices
from xpledger_cli.render.json import encoded_runs
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.terminal import is_terminal


@command(
    "export",
    "export --format jsonl --private -o volturnus.jsonl",
    "export --format csv -o story.csv",
    "export --format ledger -o volturnus.journal",
    format=spelt("--format"),
    output=spelt(required=False),
)
def export_(
    app: App, format: ExportFormat, output: str = "-", private: bool = False, force: bool = False
) -> None:
    """Write the campaign out, for safe keeping or another program.

    jsonl holds every entry and seal, and `init --from` makes the same campaign from it. csv is the
    story, for a spreadsheet. ledger is a journal of XP and credits, for ledger-cli or hledger.
    """
    if output != "-":
        export = app.ledger.export(format, output, private=private, force=force)
        path = click.format_filename(output)
        message = f"Wrote {path}, with {counted(export.count, 'entry', 'entries')}."
        app.show(message, Screen.text, {"path": path, **asdict(export)})
    elif app.json or is_terminal(sys.stdout):
        export = _show(app, format, private)
    else:
        export = app.ledger.export(format, sys.stdout.buffer, private=private)
        app.progress.stop()
    app.warn(*export_notices(export, private))


def _show(app: App, format: ExportFormat, private: bool) -> Export:
    """By way of a file: JSON cannot turn into an error halfway, and a terminal must obey none."""
    from tempfile import TemporaryFile

    with TemporaryFile() as file:
        export = app.ledger.export(format, file, private=private)
        file.seek(0)
        lines = (line.decode("utf-8-sig").rstrip("\r\n") for line in file)
        app.show(lines, _show_lines, {**asdict(export), "lines": encoded_runs(lines)})
    return export


def _show_lines(screen: Screen, lines: Iterable[str]) -> None:
    for line in lines:
        screen.line(line)
