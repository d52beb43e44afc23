"""The listening socket, and which app answers on it: a campaign's, or the Start screen."""

import errno
import logging
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

from xpledger import InputError, StoreError
from xpledger_web.addresses import LOOPBACK, Addresses
from xpledger_web.app import campaign_app, start_app
from xpledger_web.campaign import Campaign
from xpledger_web.context import UPLOAD_BYTES, Lobby


class Server:
    """It listens as soon as it is made, and answers while `run` runs.

    `location` need not hold a campaign yet. `make_demo` makes a sample at the path it is given.
    """

    def __init__(
        self, location: str, addresses: Addresses, make_demo: Callable[[str], object]
    ) -> None:
        self.location, self.addresses, self._make_demo = location, addresses, make_demo
        self.campaign: Campaign | None = None
        self._demo_folder: Path | None = None
        self._app: WSGIApplication
        listener = _listen(addresses.port, addresses.shared)
        addresses.port = listener.getsockname()[1]
        try:
            #: The single-use link for whoever started the server.
            self.login = self.open()
        except BaseException:
            listener.close()
            raise
        self._sockets: dict[int, Any] = {}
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
            trusted_proxy=LOOPBACK if addresses.public_url else None,
            trusted_proxy_headers="x-forwarded-for" if addresses.public_url else "",
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waitress.task_dispatcher.shutdown()
        self._close_sockets()
        self._leave()

    def run(self) -> None:
        """Until Ctrl-C, or `stop`."""
        self._waitress.run()

    def stop(self) -> None:
        self._waitress.trigger.pull_trigger(self._close_sockets)

    def open(self) -> str:
        """Serve the campaign, or the Start screen if there is none. Gives a launch link."""
        try:
            return self._serve(Campaign(self.location))
        except StoreError as error:
            if error.code != "no-campaign":
                raise
        lobby = Lobby()
        self._app = start_app(self, lobby)
        self._leave()
        return f"{self.addresses.own}launch/{lobby.link}"

    def open_demo(self) -> str:
        """It is made out of the way, so that the campaign's own place stays free."""
        folder = Path(tempfile.mkdtemp(prefix="xpledger-demo-"))
        self._make_demo(str(folder / "demo.xpl"))
        link = self._serve(Campaign(str(folder / "demo.xpl"), is_demo=True))
        self._demo_folder = folder
        return link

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
        if self.campaign:
            self.campaign.credentials.served_at(self.addresses.url)

    def _rebind(self, shared: bool) -> None:
        server, addresses = self._waitress, self.addresses
        server.del_channel()
        server.socket.close()
        try:
            listener = _listen(addresses.port, shared)
            addresses.shared = shared
        except InputError:
            listener = _listen(addresses.port, addresses.shared)
            raise
        finally:
            listener.setblocking(False)
            server.set_socket(listener)
        for channel in server.active_channels.values():
            if not (shared or _is_loopback(channel.addr[0])):
                channel.will_close = True

    def _serve(self, campaign: Campaign) -> str:
        self._app = campaign_app(self, campaign)
        self._leave()
        self.campaign = campaign
        campaign.credentials.served_at(self.addresses.url)
        return campaign.credentials.launch_link(campaign.host, self.addresses.own)

    def _leave(self) -> None:
        if self.campaign:
            self.campaign.close()
        if self._demo_folder:
            shutil.rmtree(self._demo_folder, ignore_errors=True)
        self.campaign = self._demo_folder = None

    def _close_sockets(self) -> None:
        for channel in list(self._sockets.values()):
            channel.close()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._app(environ, start_response)


def _listen(port: int, shared: bool) -> socket.socket:
    try:
        if shared and socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("" if shared else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by another xpledger that is still serving."
            raise InputError("port-in-use", problem) from None
        problem = f"Port {port} cannot be used: {error.strerror}."
        raise InputError("bad-port", problem) from None


def _is_loopback(address: str) -> bool:
    return ip_address(address.removeprefix("::ffff:")).is_loopback
