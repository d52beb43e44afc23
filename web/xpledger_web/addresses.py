"""Where the server is reached, and which names it answers to."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from xpledger import InputError

DEFAULT_PORT = 8765
LOOPBACK = "127.0.0.1"


@dataclass
class Addresses:
    port: int = DEFAULT_PORT
    #: Whether the local network can connect.
    shared: bool = False
    #: Where a proxy offers the server.
    public_url: str | None = None
    #: The port that was wanted, if it could not be had.
    moved_from: int | None = None

    def __post_init__(self) -> None:
        if self.public_url is not None:
            self.public_url = _checked(self.public_url)

    @property
    def own(self) -> str:
        """For a browser on this computer."""
        return self.public_url or f"http://{LOOPBACK}:{self.port}/"

    @property
    def url(self) -> str:
        """For everyone else."""
        if self.shared and not self.public_url:
            return f"http://{_local_address()}:{self.port}/"
        return self.own

    @property
    def is_https(self) -> bool:
        return self.own.startswith("https:")

    def trusts(self, host: str) -> bool:
        """A stranger's site can point its own name at this server, but has no bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if name in (LOOPBACK, "::1", "localhost", urlsplit(self.own).hostname):
            return True
        if not self.shared:
            return False
        with suppress(ValueError):
            return bool(ip_address(name))
        computer = socket.gethostname().lower()
        return name in (computer, f"{computer.partition('.')[0]}.local")


def _checked(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not extras:
            return f"{parts.scheme}://{parts.netloc.lower()}/"
    raise InputError(
        "usage", "A public address is a host name with no path, such as https://xp.example.org."
    )


def _local_address() -> str:
    """Connecting a UDP socket sends nothing: it only asks which interface leads outwards."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
