"""init, character and session."""

import sys
from typing import Any

import click
from click import Argument, Option
from msgspec.structs import asdict

import xpledger
from xpledger import listed
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import (
    ABILITIES,
    AMOUNT,
    CORRECTING,
    PAGE,
    PAID,
    PSA,
    RANKS,
    SETTINGS,
    VIEWPOINT,
    WRITING,
    character,
    levels,
)
from xpledger_cli.render.exports import show_loaded
from xpledger_cli.render.overview import show_characters, show_sessions


@command(
    "init",
    "init Volturnus",
    "init Frontier --set training.required=true",
    "init --from volturnus.jsonl -c copy.xpl",
    shared=(SETTINGS, *WRITING),
)
@click.argument("name", required=False)
@click.option(
    "--rules",
    metavar="NAME|FILE",
    shell_complete=completion.files,
    help="One that `rules list` gives, or a TOML file. Default: alpha-dawn.",
)
@click.option(
    "--from",
    "export",
    metavar="FILE",
    shell_complete=completion.files,
    help="Make it from a jsonl export; - is standard input.",
)
def init(
    app: App,
    name: str | None,
    rules: str | None,
    settings: dict[str, str],
    export: str | None,
    **options: Any,
) -> None:
    """Make a campaign. It never overwrites one."""
    if export is not None:
        others = {"NAME": name, "--rules": rules, "--set": settings or None}
        for option in ("note", "private_note", "ruling", "key", "expect"):
            others[f"--{option.replace('_', '-')}"] = options[option]
        if given := [option for option, value in others.items() if value is not None]:
            raise click.UsageError(
                f"--from copies a campaign just as it is, so it takes no {listed(given, 'or')}."
            )
        _init_from(app, export, options["dry_run"])
        return
    if name is None:
        raise click.UsageError("Give the campaign a NAME, or make it --from an export.")
    app.done(
        xpledger.Ledger.create(
            app.campaign,
            name,
            rules=rules,
            settings=settings,
            surroundings=app.surroundings,
            **options,
        )
    )


def _init_from(app: App, export: str, dry_run: bool) -> None:
    loaded = xpledger.Ledger.create_from(
        app.campaign,
        sys.stdin.buffer if export == "-" else export,
        dry_run=dry_run,
        surroundings=app.surroundings,
    )
    app.recorded = not dry_run
    # Every write lists the entries that it added, and a copy adds none.
    app.show(loaded, show_loaded, {"entries": [], **asdict(loaded)})


characters = group("character", "Add, change, retire and list characters.")
write_command(
    "add",
    [
        Argument(["name"]),
        PSA,
        Option(["--favour"], metavar="X", multiple=True),
        Option(
            ["--skill", "skills"],
            metavar="SKILL[=LEVEL]",
            multiple=True,
            callback=levels,
            shell_complete=completion.skills,
        ),
        RANKS,
        Option(["--level"], type=int, metavar="N"),
        Option(["--race"]),
        Option(["--player"]),
        Option(["--xp"], type=AMOUNT, metavar="N"),
        Option(["--credits"], type=AMOUNT, default=0, metavar="N"),
        ABILITIES,
        Option(["--opening"], is_flag=True),
        Option(["--experienced"], is_flag=True),
    ],
    'character add "Zoë Dara" --psa military --skill beam --skill medical',
    "character add Vex --opening --psa biosocial --skill medical=4",
    "character add Ana --clan Brujah --skill strength=2 --skill potence=2",
    group=characters,
)
write_command(
    "rename",
    [character(), Argument(["new"])],
    'character rename zoe "Captain Dara"',
    group=characters,
)
write_command(
    "favour",
    [
        character(),
        Option(["--add"], metavar="X", multiple=True),
        Option(["--drop"], metavar="X", multiple=True),
        PSA,
        PAID,
    ],
    'character favour ana --drop WS --add "Lore (Taxes)"',
    group=characters,
)
write_command(
    "set",
    [character(), Option(["--player"], metavar="NAME", required=True)],
    "character set zoe --player Sam",
    group=characters,
)
write_command("retire", [character()], "character retire zoe", group=characters)


@command("list", "character list", shared=(*PAGE, *VIEWPOINT), group=characters)
@click.option("--player", metavar="NAME")
def list_characters(app: App, **viewpoint: Any) -> None:
    sheets = app.ledger.character_list(**viewpoint)
    app.show(sheets, show_characters, {"characters": sheets})


session = group("session", "Start, merge and list game sessions.")
write_command(
    "start",
    [
        Argument(["title"], required=False),
        Option(["--date"], metavar="YYYY-MM-DD"),
        Option(["--number"], type=int, metavar="S"),
        Option(["--before"], type=int, metavar="N"),
    ],
    'session start "Crash on Volturnus"',
    "session start --before 12",
    shared=WRITING,
    group=session,
)
write_command(
    "merge",
    [Argument(["session"], type=int, metavar="S")],
    'session merge 3 -m "Started twice"',
    shared=CORRECTING,
    group=session,
)


@command("list", "session list", shared=(*PAGE, *VIEWPOINT), group=session)
def list_sessions(app: App, **viewpoint: Any) -> None:
    sessions = app.ledger.session_list(**viewpoint)
    app.show(sessions, show_sessions, {"sessions": sessions})
