"""export and report."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from xpledger import Export, ExportFormat, counted, listed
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


@command(
    "report",
    "report -o chronicle.html",
    "report zoe --session 4 -o zoe.html",
    "report --all -o pages",
    output=spelt(required=True, help="The file to write, or with --all the folder."),
)
@click.option(
    "--all", is_flag=True, help="Write an index, the chronicle and every character's page."
)
def report_(app: App, output: str, all: bool, name: str | None = None, **options: Any) -> None:
    """Write a web page for the players, or a folder of them.

    With a name, it is that character's sheet, chart and statement. With none, it is the
    chronicle: the party, the awards, the story, and a slider that replays it.
    """
    if all and name is not None:
        raise click.UsageError("Give a character's name or --all, not both.")
    if all:
        _write_all(app, output, options)
    else:
        _write_one(app, name, output, options)


def _write_one(app: App, name: str | None, output: str, options: dict[str, Any]) -> None:
    page = app.ledger.report(name, output=output, **options).encode()
    path = click.format_filename(output)
    what = "the chronicle" if name is None else "the character's page"
    app.show(f"Wrote {what} to {path}", Screen.line, {"path": path, "bytes": len(page)})
    if "private" in options:
        app.warn("The page includes private notes. Keep it from the players.")


def _write_all(app: App, output: str, options: dict[str, Any]) -> None:
    written = app.ledger.report_all(output, **options)
    path, index = map(click.format_filename, (written.path, written.index))
    lines = [f"Wrote {counted(written.pages, 'page')} to {path}. Start at its {Path(index).name}."]
    if written.removed:
        lines.append(f"Removed what was out of date: {listed(written.removed)}")
    app.show(lines, _show_lines, replace(written, path=path, index=index))
    if "private" in options:
        app.warn("The pages include private notes. Keep them from the players.")
