"""The way in to the Start screen. It has no campaign to keep a login in, so that lasts one run."""

import hmac
from threading import Lock

from xpledger_web.access.credentials import new_secret
from xpledger_web.access.rates import FAILED_LOGINS, Rate
from xpledger_web.addresses import Addresses

#: Every page of the lobby is at this address, or under it.
PATH = "/start"


class Lobby:
    def __init__(self) -> None:
        #: Whoever has this can make a launch link.
        self.key = new_secret()
        self.login = new_secret()
        self.failed_logins = Rate(FAILED_LOGINS, "failed logins")
        #: Held while a campaign is made or opened.
        self.turn = Lock()
        #: The campaign that each form made, so that a double tap makes one.
        self.made: dict[str, str] = {}
        #: The browser that used each link.
        self._used: dict[str, str] = {}

    def is_unused(self, link: str) -> bool:
        return self._is_ours(link) and link not in self._used

    def redeem(self, link: str, browser: str) -> bool:
        """True for one browser only, even if two race."""
        return self._is_ours(link) and self._used.setdefault(link, browser) == browser

    def _is_ours(self, link: str) -> bool:
        expected = _signed(self.key, link.partition(".")[0])
        return hmac.compare_digest(link.encode(), expected.encode())


def launch_link(address: str, key: str) -> str:
    return f"{address.rstrip('/')}{PATH}/launch/{_signed(key, new_secret())}"


def cookie_name(addresses: Addresses) -> str:
    return f"xpledger-start-{addresses.port}"


def _signed(key: str, nonce: str) -> str:
    return f"{nonce}.{hmac.new(key.encode(), nonce.encode(), 'sha256').hexdigest()[:32]}"
