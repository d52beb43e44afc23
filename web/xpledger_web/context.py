"""What a view can reach while it answers a request."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from flask import g, request

from xpledger import Forbidden
from xpledger_web.access.gate import Gate
from xpledger_web.addresses import Addresses
from xpledger_web.backups.files import Backup, backups_in
from xpledger_web.campaign import Campaign
from xpledger_web.desktop import Desktop
from xpledger_web.lobby import Lobby
from xpledger_web.recovery import Recoveries

REQUEST_BYTES, UPLOAD_BYTES = 1024**2, 20 * 1024**2
#: A Chummer save holds its character's portraits.
PLAYER_UPLOAD_BYTES = 5 * 1024**2


class Host(Protocol):
    """The server, as its apps know it."""

    home: str | Desktop
    desktop: Desktop | None
    served: str | None
    addresses: Addresses
    lobby: Lobby
    backups: Path | None
    recoveries: Recoveries
    make_demo: Callable[[str], object]

    def open(self) -> str: ...
    def switch_to(self, location: str) -> str: ...
    def open_demo(self) -> str: ...
    def lobby_link(self) -> str: ...
    def share(self, shared: bool) -> None: ...
    def stop(self) -> None: ...


def host() -> Host:
    found: Host = g.host
    return found


def campaign() -> Campaign:
    found: Campaign = g.campaign
    return found


def gate() -> Gate:
    found: Gate = g.gate
    return found


def listed_backups(campaign_id: str) -> list[Backup]:
    """Those of one campaign or, with "", of all. The newest is first."""
    folder = host().backups
    return backups_in(folder, campaign_id) if folder else []


def referees_only() -> None:
    """For what is no operation of `Ledger`, and so is not in the table of roles."""
    if not gate().person.is_referee:
        raise Forbidden


def owners_only() -> None:
    if not gate().person.is_owner:
        raise Forbidden("Only an owner can manage referees, notices and recovery.")


def back() -> str:
    """Where a form leads afterwards, which is always a page of this app."""
    given = request.values.get("back", "")
    return given if re.fullmatch(r"/(?![/\\])[!-~]*", given) else "/"


def is_following() -> bool:
    """Whether an open page is asking for itself again, and not a person for a page."""
    return "X-Version" in request.headers
