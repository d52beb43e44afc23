"""The listening socket, and which app answers on it: a campaign's, or the Start screen."""

import errno
import logging
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from threading import Thread
from typing import Any, Self, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server
from werkzeug.exceptions import Forbidden

from xpledger import InputError, StoreError, XpledgerError
from xpledger_web import lobby
from xpledger_web.access.copies import campaign_last_at
from xpledger_web.addresses import LOOPBACK, Addresses, is_own_address, local_address
from xpledger_web.app import campaign_app, start_app
from xpledger_web.campaign import Campaign
from xpledger_web.context import UPLOAD_BYTES
from xpledger_web.desktop import Desktop
from xpledger_web.recovery import Recoveries, problem_of
from xpledger_web.uploads import UploadingChannel

_SPARE_PORTS = 10
#: The errors of a campaign's file that a backup mends.
_MENDED_BY_A_BACKUP = ("damaged", "altered-schema", "not-a-campaign")


class Server:
    """It listens as soon as it is made, and answers while `run` runs.

    `home` is a campaign's location, which need not hold one yet, or the desktop with its folder of
    them. `make_demo` makes a sample at the path it is given. `backups` is the folder for the
    automatic backups, if any are to be made.
    """

    def __init__(
        self,
        home: str | Desktop,
        addresses: Addresses,
        make_demo: Callable[[str], object],
        backups: Path | None = None,
    ) -> None:
        self.home, self.addresses, self.make_demo = home, addresses, make_demo
        self.backups, self.recoveries = backups, Recoveries()
        self.desktop = home if isinstance(home, Desktop) else None
        self.campaign: Campaign | None = None
        #: The location of `campaign`.
        self.served: str | None = None
        self._demo_folder: Path | None = None
        #: Campaigns that were left, and may still be making their last backup.
        self._closing: list[Thread] = []
        #: This computer's address on the network that it is shared on.
        self._shared_on = local_address() if addresses.shared and not addresses.host else ""
        listen = _listen_nearby if self.desktop else _listen
        listener = listen(addresses.port, addresses.host or _interface(addresses.shared))
        wanted, addresses.port = addresses.port, listener.getsockname()[1]
        addresses.moved_from = wanted if wanted not in (0, addresses.port) else None
        self.lobby = lobby.Lobby()
        self._lobby_app = start_app(self)
        self._app: WSGIApplication = self._lobby_app
        #: Without a desktop, it closes once it has led whoever started the server to the campaign.
        self._is_lobby_open = True
        try:
            #: The single-use link for whoever started the server.
            self.login = self.open()
        except BaseException:
            listener.close()
            raise
        self._sockets: dict[int, Any] = {}
        self._unpolled: list[Any] = []
        self._waitress: Any = create_server(
            self,
            map=self._sockets,
            sockets=[listener],
            threads=8,
            # Each phone keeps a few connections open, and the default of 100 is soon used up.
            connection_limit=500,
            channel_timeout=30,
            asyncore_use_poll=True,
            # Above the app's own limits, so that a file that is a little too large is explained.
            max_request_body_size=2 * UPLOAD_BYTES,
            ident="xpledger",
            trusted_proxy=addresses.proxy,
            trusted_proxy_headers="x-forwarded-for" if addresses.proxy else "",
        )
        cast(Any, self._waitress).channel_class = UploadingChannel
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waitress.task_dispatcher.shutdown()
        self._stop_polling()
        for channel in self._unpolled:
            channel.close()
        self._leave()
        for thread in self._closing:
            thread.join()

    def run(self) -> None:
        """Until Ctrl-C, or `stop`."""
        self._waitress.run()

    def stop(self) -> None:
        if self._sockets:
            self._waitress.trigger.pull_trigger(self._stop_polling)

    def open(self) -> str:
        """Serve the campaign, or the Start screen if it is absent or damaged. Gives a launch link.

        On the desktop, the last campaign is served for its players, and the link is to the list.
        """
        if isinstance(self.home, Desktop):
            self.home.take_in_documents(self.backups)
            if last := self.home.last_campaign():
                with suppress(XpledgerError):  # The list says what is wrong with it.
                    self._serve(str(last))
            self.home.note(address=self.addresses.own, key=self.lobby.key)
            return self.lobby_link()
        try:
            return self.switch_to(self.home)
        except StoreError as error:
            # A file that was never served, and is no campaign, is more likely a slip.
            is_mendable = error.code in _MENDED_BY_A_BACKUP and (
                error.code != "not-a-campaign" or campaign_last_at(self.home)
            )
            if not (is_mendable or error.code == "no-campaign"):
                raise
        self._app, self._is_lobby_open = self._lobby_app, True
        self._leave()
        return self.lobby_link()

    def switch_to(self, location: str) -> str:
        """Serve a campaign in place of any other. Gives a launch link."""
        campaign = self.campaign if location == self.served else None
        if not campaign or campaign.is_replaced():
            campaign = self._serve(location)
        link = self._launch_link(campaign)
        if self.desktop:
            self.desktop.note(campaign=Path(location).name)
        return link

    def open_demo(self) -> str:
        """It is made out of the way, so that the campaign's own place stays free."""
        folder = Path(tempfile.mkdtemp(prefix="xpledger-demo-"))
        self.make_demo(str(folder / "demo.xpl"))
        campaign = self._serve(str(folder / "demo.xpl"), is_demo=True)
        self._demo_folder = folder
        return self._launch_link(campaign)

    def lobby_link(self) -> str:
        return lobby.launch_link(self.addresses.own, self.lobby.key)

    def share(self, shared: bool) -> None:
        """Open the port to the local network, or close it again."""
        done = Future[None]()

        def rebind() -> None:  # The sockets belong to the thread that polls them.
            try:
                self._rebind(shared)
                done.set_result(None)
            except InputError as error:
                done.set_exception(error)

        self._waitress.trigger.pull_trigger(rebind)
        done.result()
        self._shared_on = local_address() if shared else ""
        if self.desktop:
            self.desktop.note(shared_on=self._shared_on)
        if self.campaign:
            self.campaign.credentials.served_at(self.addresses.url)

    def _rebind(self, shared: bool) -> None:
        server, addresses = self._waitress, self.addresses
        server.del_channel()
        server.socket.close()
        try:
            listener = _listen(addresses.port, _interface(shared))
            addresses.shared = shared
        except InputError:
            listener = _listen(addresses.port, _interface(addresses.shared))
            raise
        finally:
            listener.setblocking(False)
            server.set_socket(listener)
        for channel in server.active_channels.values():
            if not (shared or _is_loopback(channel.addr[0])):
                channel.will_close = True

    def _serve(self, location: str, *, is_demo: bool = False) -> Campaign:
        campaign = Campaign(location, None if is_demo else self.backups, is_demo=is_demo)
        self._app = campaign_app(self, campaign)
        self._leave()
        self.campaign, self.served = campaign, location
        campaign.credentials.served_at(self.addresses.url)
        return campaign

    def _launch_link(self, campaign: Campaign) -> str:
        self._is_lobby_open = bool(self.desktop)
        return campaign.credentials.launch_link(campaign.host, self.addresses.own)

    def _leave(self) -> None:
        if self.campaign:
            self._closing.append(Thread(target=self.campaign.close))
            self._closing[-1].start()
        if self._demo_folder:
            shutil.rmtree(self._demo_folder, ignore_errors=True)
        self.campaign = self.served = self._demo_folder = None

    def _stop_polling(self) -> None:
        """They are closed only on leaving, since other threads may still write to them."""
        self._unpolled += self._sockets.values()
        self._sockets.clear()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._has_changed_network(environ.get("REMOTE_ADDR", LOOPBACK)):
            self.share(False)
            return Forbidden("This is no longer shared.")(environ, start_response)
        path = environ["PATH_INFO"]
        # The Start screen can be looked at while the players carry on.
        if self._is_lobby_open and f"{path}/".startswith(f"{lobby.PATH}/"):
            return self._lobby_app(environ, start_response)
        if not path.startswith("/static/"):
            self._follow_replacement()
        return self._app(environ, start_response)

    def _has_changed_network(self, asker: str) -> bool:
        """A laptop may be woken on a network that nobody chose to share it on."""
        if not self._shared_on or self.addresses.public_url or _is_loopback(asker):
            return False
        return not is_own_address(self._shared_on)

    def _follow_replacement(self) -> None:
        """A campaign that takes the place of ours, or of none, is served with its own logins."""
        location = None
        if campaign := self.campaign:
            location = campaign.location if campaign.is_replaced() else None
        elif isinstance(self.home, str) and not problem_of(self.home):
            location = self.home
        if location:
            with self.lobby.turn, suppress(XpledgerError):
                if campaign is self.campaign:
                    self._serve(location)


def _interface(shared: bool) -> str:
    """Never IPv6, where the whole internet may be able to reach a computer's address."""
    return "0.0.0.0" if shared else LOOPBACK


def _listen_nearby(port: int, interface: str) -> socket.socket:
    """The same spare port each time, if it can be, so that players' bookmarks last."""
    for each in range(port, min(port + _SPARE_PORTS, 2**16)):
        with suppress(InputError):
            return _listen(each, interface)
    return _listen(0, interface)


def _listen(port: int, interface: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in interface else socket.AF_INET
        return socket.create_server((interface, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by another xpledger that is still serving."
            raise InputError("port-in-use", problem) from None
        problem = f"Port {port} of {interface} cannot be used: {error.strerror}."
        raise InputError("bad-port", problem) from None


def _is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback
