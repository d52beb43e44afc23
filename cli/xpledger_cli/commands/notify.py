"""notify. The web app is imported only as a command runs, and not for the help."""

from typing import TYPE_CHECKING

import click

from xpledger_cli.app import App
from xpledger_cli.commands.access import credentials_of
from xpledger_cli.making import command, group
from xpledger_cli.render.screen import Screen

if TYPE_CHECKING:
    from xpledger_web.notices.setup import NoticeSetup
    from xpledger_web.notices.webhook import Format

group("notify", "Tell a chat when a request or a dispute waits.")


@command("notify set", "notify set https://discord.com/api/webhooks/ID/TOKEN")
@click.argument("url")
@click.option(
    "--format",
    type=click.Choice(["discord", "slack"]),
    help="Default: slack at Slack's address, and else discord.",
)
@click.option("--story", is_flag=True, help="Post games, awards and corrections too.")
def set_(app: App, url: str, format: "Format | None", story: bool) -> None:
    """Post to a webhook from now on, while the web app is running.

    The address is kept with the logins, and never shown. --story needs the table to be open.
    """
    webhook = _setup(app).set(app.ledger, url, format, story)
    message = f"From now on, notices go to that {webhook.format.title()} webhook."
    app.show(message, Screen.text, {"format": webhook.format, "story": webhook.story})


@command("notify test", "notify test")
def test(app: App) -> None:
    """Post a test message now."""
    _setup(app).test()
    app.show("The webhook took a test message.", Screen.text, {"sent": True})


@command("notify off", "notify off")
def turn_off(app: App) -> None:
    """Stop the notices, and forget the webhook."""
    _setup(app).turn_off()
    app.show("Chat notices are off.", Screen.text, {"off": True})


def _setup(app: App) -> "NoticeSetup":
    from xpledger_web.notices.setup import NoticeSetup

    return NoticeSetup(credentials_of(app))
