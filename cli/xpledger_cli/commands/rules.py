"""rules list, show, check, adopt and update."""

import xpledger
from xpledger import Ruleset
from xpledger_cli.app import App
from xpledger_cli.making import command, group, read_command, write_command
from xpledger_cli.render.rules import show_rules, show_shipped
from xpledger_cli.render.screen import Screen

group("rules", "List, show, check, adopt and update game rules.")


@command("rules list", "rules list")
def list_rules(app: App) -> None:
    shipped = xpledger.Ledger.rules_list()
    app.show(shipped, show_shipped, {"rulesets": shipped})


read_command("rules show", "rules.show_rules", "rules show", "rules show --session 3")


@command("rules check", "rules check house.toml", rules="FILE", settings=None)
def check(app: App, rules: str) -> None:
    """Check a house ruleset, and show what it comes to."""

    def render(screen: Screen, ruleset: Ruleset) -> None:
        show_rules(screen, ruleset)
        screen.blank()
        screen.text("The ruleset is sound.", "green")

    app.show(xpledger.Ledger.rules_check(rules), render)


write_command(
    "rules adopt", "rules adopt knight-hawks", "rules adopt --set calendar.days_per_month=30"
)
write_command("rules update", "rules update", "rules update --keep")
