"""What a view can reach while it answers a request."""

import re
from typing import Protocol

from flask import g, request

from xpledger_web.access.credentials import new_secret
from xpledger_web.access.gate import Gate
from xpledger_web.access.rates import FAILED_LOGINS, Rate
from xpledger_web.access.roles import Forbidden
from xpledger_web.addresses import Addresses
from xpledger_web.campaign import Campaign

REQUEST_BYTES, UPLOAD_BYTES = 1024**2, 20 * 1024**2


class Host(Protocol):
    """The server, as its apps know it."""

    location: str
    addresses: Addresses

    def open(self) -> str: ...
    def open_demo(self) -> str: ...
    def share(self, shared: bool) -> None: ...


class Lobby:
    """Until there is a campaign there is nowhere to keep a login, so the one login is here."""

    def __init__(self) -> None:
        self.link: str | None = new_secret()
        self.login = new_secret()
        self.failed_logins = Rate(FAILED_LOGINS, "failed logins")


def host() -> Host:
    found: Host = g.host
    return found


def campaign() -> Campaign:
    found: Campaign = g.campaign
    return found


def gate() -> Gate:
    found: Gate = g.gate
    return found


def referees_only() -> None:
    """For what is no operation of `Ledger`, and so is not in the table of roles."""
    if not gate().person.is_referee:
        raise Forbidden


def back() -> str:
    """Where a form leads afterwards, which is always a page of this app."""
    given = request.values.get("back", "")
    return given if re.fullmatch(r"/(?![/\\])[!-~]*", given) else "/"


def is_following() -> bool:
    """Whether an open page is asking for itself again, and not a person for a page."""
    return "X-Version" in request.headers
