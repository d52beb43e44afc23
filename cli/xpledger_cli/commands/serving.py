"""app, serve and access. The web app is imported only as one runs, and not for the help."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

import click

from xpledger import InputError, Ledger, XpledgerError, counted, suggest
from xpledger_cli.app import App
from xpledger_cli.making import command, group
from xpledger_cli.render.screen import Screen

if TYPE_CHECKING:
    from xpledger_web.access.credentials import Credentials, Member
    from xpledger_web.server import Server

_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Default: 8765. With 0, any that is free.",
)
_no_browser = click.option("--no-browser", is_flag=True, help="Only print the link.")


@command("app", "app")
@_port
@_no_browser
def desktop(app: App, port: int | None, no_browser: bool) -> None:
    """List your campaigns in a browser, open one or start another.

    They are kept in the folder xpledger, in your documents folder. This is what a double click on
    the application does. If it is running already, you get another link to it.
    """
    run_desktop(app, port, no_browser)


def run_desktop(app: App, port: int | None, no_browser: bool) -> None:
    from xpledger_web.addresses import DEFAULT_PORT, Addresses
    from xpledger_web.desktop import Desktop
    from xpledger_web.server import Server

    home = Desktop()
    with home.claim() as running:
        if running:
            import webbrowser

            app.show({"url": home.notes().address, "login": running}, _show_running)
            if not (no_browser or webbrowser.open(running)):
                problem = "xpledger is running already, but no browser could be opened."
                raise XpledgerError("no-browser", problem, f"Open this link in one: {running}")
            return
        addresses = Addresses(DEFAULT_PORT if port is None else port, home.notes().shared)
        _run(app, Server(home, addresses, make_demo), _show_desktop, no_browser)


@command("serve", "serve", "serve --share", "serve --public-url https://xp.example.org")
@_port
@click.option("--share", is_flag=True, help="Let phones on the local network connect.")
@click.option("--public-url", metavar="URL", help="Where a proxy on this computer offers it.")
@_no_browser
def serve(
    app: App, port: int | None, share: bool, public_url: str | None, no_browser: bool
) -> None:
    """Run the whole campaign in a browser, for you and your players.

    It prints a link that logs you in, and opens it. If there is no campaign yet, the first
    screen starts one. Ctrl-C stops it.
    """
    from xpledger_web.addresses import DEFAULT_PORT, Addresses
    from xpledger_web.server import Server

    addresses = Addresses(DEFAULT_PORT if port is None else port, share, public_url)
    try:
        server = Server(app.campaign, addresses, make_demo)
    except InputError as error:
        if error.code == "port-in-use":
            again = {"share": share or None, "public_url": public_url}
            given = {name: value for name, value in again.items() if value}
            error.suggestions.append(suggest("To take a free port", "serve", port=0, **given))
        raise
    _run(app, server, _show_links, no_browser)


def _run(
    app: App, server: "Server", show: Callable[[Screen, dict[str, str]], None], no_browser: bool
) -> None:
    import threading
    import webbrowser

    addresses = server.addresses
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Closing the window stops it as cleanly, unless nohup has said to carry on.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with server:
        app.show({"url": addresses.url, "login": server.login}, show)
        if addresses.shared and not addresses.is_https:
            app.warn("This is plain HTTP, which others on the same network can overhear.")
        if not no_browser:
            # Opening a browser can wait for it to close, and it needs the server meanwhile.
            threading.Thread(target=webbrowser.open, args=[server.login], daemon=True).start()
        gc.freeze()
        gc.enable()  # A short command does without it, but a server runs for weeks.
        # A page gives up Python's lock at each query, and would wait 5 ms each time to get it back.
        sys.setswitchinterval(0.0005)
        server.run()


def _show_links(screen: Screen, links: dict[str, str]) -> None:
    screen.line(f"Serving at {links['url']} until you press Ctrl-C.", "green")
    _show_login(screen, links)


def _show_desktop(screen: Screen, links: dict[str, str]) -> None:
    screen.line(f"xpledger is running at {links['url']}", "green")
    screen.text("Leave this window open while you play.")
    screen.text('To stop, choose "Quit xpledger" in the browser, or close this window.')
    _show_login(screen, links)


def _show_running(screen: Screen, links: dict[str, str]) -> None:
    screen.line(f"xpledger is running already, at {links['url']}", "green")
    _show_login(screen, links)


def _show_login(screen: Screen, links: dict[str, str]) -> None:
    screen.line("This link logs you in as the referee, and works once:")
    screen.line(f"  {links['login']}")


def make_demo(path: str) -> None:
    from xpledger_cli.demo.campaign import Evenings, play

    evenings = Evenings()
    with Ledger.init(path, "The Long Road", now=evenings, by="referee") as ledger:
        play(ledger, evenings)


access = group("access", "Let players, referees and scripts into the web app.")
_name = click.argument("name")
_referee = click.option("--referee", is_flag=True, help="With the right to do everything.")


@command("invite", "access invite Sam", "access invite Kim --referee", group=access)
@_name
@_referee
def invite(app: App, name: str, referee: bool) -> None:
    """Make a link that logs one browser in. It works once, within 7 days.

    NAME is the player, as on their characters' sheets.
    """
    link = _credentials(app).link(name, "referee" if referee else "player")
    app.show(link, Screen.line, {"link": link})
    app.warn("It logs in one browser, once, within 7 days, while the web app is running.")
    if "//127.0.0.1:" in link:
        sharing = "It works only on this computer. For a phone, share first and then invite again"
        app.warn(suggest(sharing, "serve", share=True))


@command("token", "access token Dicebot --referee", group=access)
@_name
@_referee
def token(app: App, name: str, referee: bool) -> None:
    """Make a token for a script or a chat bot. It is shown only now."""
    made = _credentials(app).token(name, "referee" if referee else "player")
    app.show(made, Screen.line, {"token": made})


@command("list", "access list", group=access)
def list_people(app: App) -> None:
    """List who has access."""
    people = _credentials(app).members()
    app.show(people, _show_people, {"people": people})


@command("revoke", "access revoke Sam", group=access)
@_name
def revoke(app: App, name: str) -> None:
    """End all of a person's logins, links and tokens at once."""
    name = _credentials(app).revoke(name)
    app.show(f"{name} no longer has access.", Screen.text, {"revoked": name})


def _credentials(app: App) -> "Credentials":
    from xpledger_web.access.credentials import Credentials

    return app.enter_context(closing(Credentials(app.campaign, app.ledger)))


def _show_people(screen: Screen, people: "list[Member]") -> None:
    for each in people:
        held = {"login": each.logins, "unused link": each.links, "token": each.tokens}
        what = ", ".join(counted(count, word) for word, count in held.items() if count)
        screen.text(f"{each.name}, {each.role}: {what or 'no way in at present'}")
    if not people:
        screen.text("Nobody has access yet.")
