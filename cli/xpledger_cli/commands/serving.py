"""app and serve. The web app is imported only as one runs, and not for the help."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xpledger import InputError, XpledgerError, suggest
from xpledger_cli.app import App
from xpledger_cli.demo.campaign import make_demo
from xpledger_cli.making import command
from xpledger_cli.render.screen import Screen

if TYPE_CHECKING:
    from xpledger_web.server import Server

_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Default: 8765. With 0, any that is free.",
)
_no_browser = click.option("--no-browser", is_flag=True, help="Only print the link.")
_backups = click.option(
    "--backups",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path, resolve_path=True),
    help="Where automatic backups go. Default: xpledger/backups, in your documents folder.",
)
_no_backups = click.option("--no-backups", is_flag=True, help="Make no automatic backups.")


@command("app", "app")
@_port
@_backups
@_no_backups
@_no_browser
def desktop(
    app: App, port: int | None, backups: Path | None, no_backups: bool, no_browser: bool
) -> None:
    """List your campaigns in a browser, open one or start another.

    They are kept in your data folder, and backed up to your documents folder. This is what a
    double click on the application does. If it is running already, you get another link to it.
    """
    from xpledger_web.addresses import DEFAULT_PORT, Addresses, local_address
    from xpledger_web.desktop import Desktop
    from xpledger_web.server import Server

    home, backups = Desktop(), _backups_folder(backups, no_backups)
    with home.claim() as running:
        if running:
            import webbrowser

            app.show({"url": home.notes().address, "login": running}, _show_running)
            if not (no_browser or webbrowser.open(running)):
                problem = "xpledger is running already, but no browser could be opened."
                raise XpledgerError("no-browser", problem, f"Open this link in one: {running}")
            return
        shared_on = home.notes().shared_on
        is_same_network = bool(shared_on) and shared_on == local_address()
        addresses = Addresses(DEFAULT_PORT if port is None else port, is_same_network)
        _run(app, Server(home, addresses, make_demo, backups), _show_desktop, no_browser)


@command("serve", "serve", "serve --share", "serve --public-url https://xp.example.org")
@_port
@click.option("--share", is_flag=True, help="Let phones on the local network connect.")
@click.option("--public-url", metavar="URL", help="Where a proxy offers it.")
@click.option("--host", metavar="ADDRESS", help="Where to listen, such as 0.0.0.0 in a container.")
@click.option("--proxy", metavar="ADDRESS", help="The proxy to believe. Default: this computer.")
@_backups
@_no_backups
@_no_browser
def serve(
    app: App,
    port: int | None,
    share: bool,
    public_url: str | None,
    host: str | None,
    proxy: str | None,
    backups: Path | None,
    no_backups: bool,
    no_browser: bool,
) -> None:
    """Run the whole campaign in a browser, for you and your players.

    It prints a link that logs you in, and opens it. If there is no campaign yet, the first
    screen starts one. Ctrl-C stops it.
    """
    from xpledger_web.addresses import DEFAULT_PORT, Addresses
    from xpledger_web.server import Server

    addresses = Addresses(DEFAULT_PORT if port is None else port, share, public_url, host, proxy)
    try:
        server = Server(app.campaign, addresses, make_demo, _backups_folder(backups, no_backups))
    except InputError as error:
        if error.code == "port-in-use":
            again = click.get_current_context().params | {"port": None, "no_browser": False}
            again["backups"] = backups and str(backups)
            given = {name: value for name, value in again.items() if value}
            error.suggestions.append(suggest("To take a free port", "serve", port=0, **given))
        raise
    _run(app, server, _show_links, no_browser)


def _backups_folder(chosen: Path | None, is_off: bool) -> Path | None:
    from xpledger_web.folders import backups_folder, documents_folder

    if chosen and is_off:
        raise InputError("usage", "Give either --backups or --no-backups, and not both.")
    if chosen and chosen == documents_folder().resolve():
        problem = f"The application takes in any campaign that it finds in {chosen}."
        raise InputError("usage", problem, "Choose a folder inside it, or another.")
    return None if is_off else chosen or backups_folder()


def _run(
    app: App, server: "Server", show: Callable[[Screen, dict[str, str]], None], no_browser: bool
) -> None:
    import threading
    import webbrowser

    addresses = server.addresses
    with server:
        _stop_at_a_signal(server)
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


def _stop_at_a_signal(server: "Server") -> None:
    """Ctrl-C, SIGTERM or closing the window. None raises, so none cuts the last backup short."""
    import threading
    from queue import SimpleQueue

    signals = SimpleQueue[int]()  # Unlike a lock, it is safe to use in a handler.

    def stop() -> None:
        signals.get()
        server.stop()

    threading.Thread(target=stop, daemon=True).start()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and nohup says to ignore it.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: signals.put(received))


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
