"""access and notify. The web app is imported only as a command runs, and not for the help."""

from contextlib import closing
from typing import TYPE_CHECKING

import click

from xpledger import counted, suggest
from xpledger_cli.app import App
from xpledger_cli.making import command, group
from xpledger_cli.render.screen import Screen

if TYPE_CHECKING:
    from xpledger_web.access.credentials import Credentials, Member
    from xpledger_web.access.joining import Joining
    from xpledger_web.notices.setup import NoticeSetup
    from xpledger_web.notices.webhook import Format

group("access", "Let players, referees and scripts into the web app.")
_name = click.argument("name")
_referee = click.option("--referee", is_flag=True, help="With the right to record anything.")


@command("access invite", "access invite Sam", "access invite Kim --referee")
@_name
@_referee
@click.option("--owner", is_flag=True, help="A referee who manages referees, notices and recovery.")
def invite(app: App, name: str, referee: bool, owner: bool) -> None:
    """Make a link that logs one browser in. It works once, within 7 days.

    NAME is the player, as on their characters' sheets. The first referee is an owner.
    """
    link = _credentials(app).link(name, "owner" if owner else "referee" if referee else "player")
    _show_link(
        app, link, "It logs in one browser, once, within 7 days, while the web app is running."
    )


@command("access join-link", "access join-link", "access join-link --off")
@click.option("--off", is_flag=True, help="End the link, and make no other.")
def join_link(app: App, off: bool) -> None:
    """Make one link with which many can ask for a login. Any earlier one stops working."""
    if off:
        _joining(app).turn_off()
        app.show("There is now no join link.", Screen.text, {"link": None})
    else:
        about = "Whoever uses it gives a name, and sees nothing until a referee admits them."
        _show_link(app, _joining(app).new_link(), about)


@command("access admit", "access admit Sam")
@_name
def admit(app: App, name: str) -> None:
    """Make a player of someone who has used the join link."""
    _joining(app).admit(name)
    app.show(f"{name} is now a player.", Screen.text, {"admitted": name})


@command("access token", "access token Dicebot --referee")
@_name
@_referee
def token(app: App, name: str, referee: bool) -> None:
    """Make a token for a script or a chat bot. It is shown only now."""
    made = _credentials(app).token(name, "referee" if referee else "player")
    app.show(made, Screen.line, {"token": made})


@command("access list", "access list")
def list_people(app: App) -> None:
    """List who has access, and who waits to be admitted."""
    credentials = _credentials(app)
    people, waiting = credentials.members(), credentials.newcomers()
    lines = [*map(_described, people), *(f"{name} waits to be admitted" for name in waiting)]
    app.show(
        lines or ["Nobody has access yet."], _show_lines, {"people": people, "waiting": waiting}
    )


@command("access revoke", "access revoke Sam")
@_name
def revoke(app: App, name: str) -> None:
    """End all of a person's logins, links and tokens at once, or turn a newcomer away."""
    name = _credentials(app).revoke(name)
    app.show(f"{name} no longer has access.", Screen.text, {"revoked": name})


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
    webhook = _notices(app).set(app.ledger, url, format, story)
    message = f"From now on, notices go to that {webhook.format.title()} webhook."
    app.show(message, Screen.text, {"format": webhook.format, "story": webhook.story})


@command("notify test", "notify test")
def test(app: App) -> None:
    """Post a test message now."""
    _notices(app).test()
    app.show("The webhook took a test message.", Screen.text, {"sent": True})


@command("notify off", "notify off")
def turn_off(app: App) -> None:
    """Stop the notices, and forget the webhook."""
    _notices(app).turn_off()
    app.show("Chat notices are off.", Screen.text, {"off": True})


def _notices(app: App) -> "NoticeSetup":
    from xpledger_web.notices.setup import NoticeSetup

    return NoticeSetup(_credentials(app))


def _credentials(app: App) -> "Credentials":
    from xpledger_web.access.credentials import Credentials

    return app.enter_context(closing(Credentials(app.campaign, app.ledger)))


def _joining(app: App) -> "Joining":
    from xpledger_web.access.joining import Joining

    return Joining(_credentials(app), app.ledger)


def _show_link(app: App, link: str, about: str) -> None:
    app.show(link, Screen.line, {"link": link})
    app.warn(about)
    if "//127.0.0.1:" in link:
        sharing = "It works only on this computer. For a phone, share first and then invite again"
        app.warn(suggest(sharing, "serve", share=True))


def _described(member: "Member") -> str:
    held = {"login": member.logins, "unused link": member.links, "token": member.tokens}
    what = ", ".join(counted(count, word) for word, count in held.items() if count)
    rank = "owner" if member.owner else member.role
    return f"{member.name}, {rank}: {what or 'no way in at present'}"


def _show_lines(screen: Screen, lines: list[str]) -> None:
    for line in lines:
        screen.text(line)
