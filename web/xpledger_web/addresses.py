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
    #: Where to listen, in place of the choice that `shared` makes.
    host: str | None = None
    #: The proxy that is believed about who is asking.
    proxy: str | None = None
    #: The port that was wanted, if it could not be had.
    moved_from: int | None = None

    def __post_init__(self) -> None:
        if self.host and self.shared:
            raise InputError("usage", "Either share it or say where to listen, and not both.")
        self.host, self.proxy = (each and _checked_ip(each) for each in (self.host, self.proxy))
        if self.public_url is not None:
            self.public_url = _checked(self.public_url)
            self.proxy = self.proxy or LOOPBACK
        elif self.host:
            self.shared = not ip_address(self.host).is_loopback

    @property
    def own(self) -> str:
        """For a browser on this computer."""
        return self.public_url or self._at(self._only_host or LOOPBACK)

    @property
    def url(self) -> str:
        """For everyone else."""
        if self.shared and not (self.public_url or self._only_host):
            return self._at(local_address())
        return self.own

    @property
    def _only_host(self) -> str | None:
        return self.host if self.host and not ip_address(self.host).is_unspecified else None

    def _at(self, address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{self.port}/"

    @property
    def is_https(self) -> bool:
        return self.own.startswith("https:")

    def trusts(self, host: str) -> bool:
        """A stranger's site can point its own name at this server, but has no bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if name in (LOOPBACK, "::1", "localhost", self.host, urlsplit(self.own).hostname):
            return True
        if not self.shared:
            return False
        with suppress(ValueError):
            return bool(ip_address(name))
        computer = socket.gethostname().lower()
        return name in (computer, f"{computer.partition('.')[0]}.local")


def local_address() -> str:
    """This computer's address on the network that leads outwards, or else on any other."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))  # That sends nothing, and only chooses an interface.
        return str(probe.getsockname()[0])
    import ifaddr

    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = (ip_address(each) for each in found if isinstance(each, str))  # Those of IPv4.
    best = min(addresses, key=lambda each: (each.is_loopback, each.is_link_local), default=LOOPBACK)
    return str(best)


def is_own_address(address: str) -> bool:
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.bind((address, 0))
        return True
    return False


def _checked(url: str) -> str:
    """As a browser sends it, with any other letters in ASCII."""
    with suppress(ValueError):
        parts = urlsplit(url)
        extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not extras:
            site = parts.netloc.lower()
            if not site.isascii():
                import idna

                name, colon, port = site.partition(":")
                site = idna.encode(name, uts46=True).decode() + colon + port
            return f"{parts.scheme}://{site}/"
    raise InputError(
        "usage", "A public address is a host name with no path, such as https://xp.example.org."
    )


def _checked_ip(address: str) -> str:
    try:
        return str(ip_address(address.strip("[]")))
    except ValueError:
        problem = f'"{address[:80]}" is not an IP address, such as 0.0.0.0 or 172.30.0.2.'
        raise InputError("usage", problem) from None
