"""rules list, show, check, adopt and update."""

from typing import Any

import click

from xpledger import Ledger, Ruleset
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import command, group, write_command
from xpledger_cli.options import SETTINGS, VIEWPOINT
from xpledger_cli.render.rules import show_rules, show_shipped
from xpledger_cli.render.screen import Screen

rules = group("rules", "List, show, check, adopt and update game rules.")


@command("list", "rules list", group=rules)
def list_rules(app: App) -> None:
    shipped = Ledger.rules_list()
    app.show(shipped, show_shipped, {"rulesets": shipped})


@command("show", "rules show", "rules show --session 3", shared=VIEWPOINT, group=rules)
def show(app: App, **viewpoint: Any) -> None:
    app.show(app.ledger.rules_show(**viewpoint), show_rules)


@command("check", "rules check house.toml", group=rules)
@click.argument("file", shell_complete=completion.files)
def check(app: App, file: str) -> None:
    """Check a house ruleset, and show what it comes to."""

    def render(screen: Screen, ruleset: Ruleset) -> None:
        show_rules(screen, ruleset)
        screen.blank()
        screen.text("The ruleset is sound.", "green")

    app.show(Ledger.rules_check(file), render)


write_command(
    "adopt",
    [
        click.Argument(
            ["rules"], metavar="[NAME|FILE]", required=False, shell_complete=completion.files
        ),
        SETTINGS,
    ],
    "rules adopt knight-hawks",
    "rules adopt --set calendar.days_per_month=30",
    group=rules,
)
write_command(
    "update",
    [click.Option(["--keep"], is_flag=True)],
    "rules update",
    "rules update --keep",
    group=rules,
)
