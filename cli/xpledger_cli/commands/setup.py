"""init, character and session."""

import sys
from typing import Any

import click
from msgspec.structs import asdict

import xpledger
from xpledger import listed
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import (
    AMOUNT,
    BACKDATING,
    CORRECTING,
    PAGE,
    PSA,
    VIEWPOINT,
    WRITING,
    character_argument,
    command,
    figures,
    group,
    pairs,
)
from xpledger_cli.render.exports import show_loaded
from xpledger_cli.render.sheets import show_characters, show_sessions


@command(
    "init",
    "init Volturnus",
    "init Frontier --set training.required=true",
    "init --from volturnus.jsonl -c copy.xpl",
    shared=WRITING,
)
@click.argument("name", required=False)
@click.option(
    "--rules",
    metavar="NAME|FILE",
    shell_complete=completion.files,
    help="One that `rules list` gives, or a TOML file. Default: alpha-dawn.",
)
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change one rule.")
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
    settings: list[str],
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
            settings=pairs(settings, "--set"),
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


character = group("character", "Add, change, retire and list characters.")


@command(
    "add",
    'character add "Zoë Dara" --psa military --skill beam --skill medical',
    "character add Vex --opening --psa biosocial --skill medical=4",
    "character add Ana --clan Brujah --skill strength=2 --skill potence=2",
    shared=(PSA, *BACKDATING),
    group=character,
)
@click.argument("name")
@click.option("--favour", metavar="X", multiple=True, help="A favoured area or single trait.")
@click.option(
    "--skill",
    "skills",
    metavar="SKILL[=LEVEL]",
    multiple=True,
    shell_complete=completion.skills,
    help="A starting skill or other trait, with its level if it is not the usual.",
)
@click.option("--race", help="A race may bring an ability.")
@click.option("--player", help="Who plays the character.")
@click.option("--credits", type=AMOUNT, default=0, metavar="N", help="Starting credits.")
@click.option("--ability", "abilities", metavar="STR=45", multiple=True, help="An ability score.")
@click.option("--opening", is_flag=True, help="Was there from the start: no creation rules.")
@click.option("--experienced", is_flag=True, help="Joins now, with levels: no creation rules.")
def add(app: App, skills: list[str], abilities: list[str], **options: Any) -> None:
    """Add a character."""
    levels = {
        **dict.fromkeys(skill for skill in skills if "=" not in skill),
        **figures([skill for skill in skills if "=" in skill], "--skill"),
    }
    scores = figures(abilities, "--ability")
    app.done(app.ledger.character_add(skills=levels, abilities=scores, **options))


@command("rename", 'character rename zoe "Captain Dara"', shared=BACKDATING, group=character)
@character_argument()
@click.argument("new")
def rename(app: App, **options: Any) -> None:
    """Rename a character. The former name still finds them."""
    app.done(app.ledger.character_rename(**options))


@command(
    "favour",
    'character favour ana --drop WS --add "Lore (Taxes)"',
    shared=(PSA, *BACKDATING),
    group=character,
)
@character_argument()
@click.option("--add", metavar="X", multiple=True, help="An area or a trait that is now favoured.")
@click.option("--drop", metavar="X", multiple=True, help="One that no longer is.")
def favour(app: App, **options: Any) -> None:
    """Change what is favoured from here on, as for a new career."""
    app.done(app.ledger.character_favour(**options))


@command("set", "character set zoe --player Sam", shared=BACKDATING, group=character)
@character_argument()
@click.option("--player", metavar="NAME", required=True, help='Who plays them, or "" for nobody.')
def set_(app: App, **options: Any) -> None:
    """Say who plays a character from here on."""
    app.done(app.ledger.character_set(**options))


@command("retire", "character retire zoe", shared=BACKDATING, group=character)
@character_argument()
def retire(app: App, **options: Any) -> None:
    """Take a character out of play. Their history stays."""
    app.done(app.ledger.character_retire(**options))


@command("list", "character list", shared=(*PAGE, *VIEWPOINT), group=character)
@click.option("--player", metavar="NAME", help="Only the characters of this player.")
def list_characters(app: App, **viewpoint: Any) -> None:
    """List everyone, the retired included."""
    sheets = app.ledger.character_list(**viewpoint)
    app.show(sheets, show_characters, {"characters": sheets})


session = group("session", "Start, merge and list game sessions.")


@command(
    "start",
    'session start "Crash on Volturnus"',
    "session start --before 12",
    shared=WRITING,
    group=session,
)
@click.argument("title", required=False)
@click.option("--date", metavar="YYYY-MM-DD", help="The day of play. Default: today.")
@click.option("--number", type=int, metavar="S", help="Skip ahead, in a campaign under way.")
@click.option("--before", type=int, metavar="N", help="A forgotten start: just before entry N.")
def start(app: App, **options: Any) -> None:
    """Open the next game session, with a receipt for the last."""
    app.done(app.ledger.session_start(**options))


@command("merge", 'session merge 3 -m "Started twice"', shared=CORRECTING, group=session)
@click.argument("session", type=int, metavar="S")
def merge(app: App, **options: Any) -> None:
    """Make game session S part of the one before it."""
    app.done(app.ledger.session_merge(**options))


@command("list", "session list", shared=(*PAGE, *VIEWPOINT), group=session)
def list_sessions(app: App, **viewpoint: Any) -> None:
    """List the game sessions."""
    sessions = app.ledger.session_list(**viewpoint)
    app.show(sessions, show_sessions, {"sessions": sessions})
