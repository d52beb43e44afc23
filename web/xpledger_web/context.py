"""What a view can reach while it answers a request."""

import re
from typing import TYPE_CHECKING, cast

from flask import g, request

from xpledger import Forbidden
from xpledger_web.access.gate import Gate
from xpledger_web.backups.files import Backup, backups_in
from xpledger_web.campaign import Campaign

if TYPE_CHECKING:
    from xpledger_web.server import Server

REQUEST_BYTES, UPLOAD_BYTES = 1024**2, 20 * 1024**2
#: A Chummer save holds its character's portraits.
PLAYER_UPLOAD_BYTES = 5 * 1024**2


def host() -> "Server":
    return cast("Server", g.host)


def campaign() -> Campaign:
    return cast(Campaign, g.campaign)


def gate() -> Gate:
    return cast(Gate, g.gate)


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
