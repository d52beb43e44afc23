"""init, character and session."""

import sys
from typing import Any

import click
from msgspec.structs import asdict

import xpledger
from xpledger import listed
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, group, read_command, write_command
from xpledger_cli.options import spelt


@command(
    "init",
    "init Volturnus",
    "init Frontier --set training.required=true",
    "init --from volturnus.jsonl -c copy.xpl",
    name=spelt(required=False),
    rules=spelt(help="One that `rules list` gives, or a TOML file. Default: alpha-dawn."),
)
@click.option(
    "--from",
    "export",
    metavar="FILE",
    shell_complete=completion.files,
    help="Make it from a jsonl export; - is standard input.",
)
def init(app: App, export: str | None, **options: Any) -> None:
    """Make a campaign. It never overwrites one."""
    if export is not None:
        _init_from(app, export, options)
    elif "name" in options:
        app.done(xpledger.Ledger.create(app.campaign, surroundings=app.surroundings, **options))
    else:
        raise click.UsageError("Give the campaign a NAME, or make it --from an export.")


def _init_from(app: App, export: str, options: dict[str, Any]) -> None:
    from xpledger_cli.render.exports import show_loaded

    if given := [
        each.opts[-1] if isinstance(each, click.Option) else "NAME"
        for each in init.params
        if each.name in options.keys() - {"by", "dry_run"}
    ]:
        raise click.UsageError(
            f"--from copies a campaign just as it is, so it takes no {listed(given, 'or')}."
        )
    loaded = xpledger.Ledger.create_from(
        app.campaign,
        sys.stdin.buffer if export == "-" else export,
        dry_run="dry_run" in options,
        surroundings=app.surroundings,
    )
    app.recorded = not loaded.dry_run
    # Every write lists the entries that it added, and a copy adds none.
    app.show(loaded, show_loaded, {"entries": [], **asdict(loaded)})


group("character", "Add, change, retire and list characters.")
write_command(
    "character add",
    'character add "Zoë Dara" --psa military --skill beam --skill medical',
    "character add Vex --opening --psa biosocial --skill medical=4",
    "character add Ana --clan Brujah --skill strength=2 --skill potence=2",
    skills=spelt("--skill", metavar="SKILL[=LEVEL]"),
)
write_command("character rename", 'character rename zoe "Captain Dara"')
write_command("character favour", 'character favour ana --drop WS --add "Lore (Taxes)"')
write_command("character set", "character set zoe --player Sam")
write_command("character retire", "character retire zoe")
read_command("character list", "overview.show_characters", "character list")

group("session", "Start, merge and list game sessions.")
write_command(
    "session start", 'session start "Crash on Volturnus"', "session start --before 12", number="S"
)
write_command("session merge", 'session merge 3 -m "Started twice"')
read_command("session list", "overview.show_sessions", "session list")
