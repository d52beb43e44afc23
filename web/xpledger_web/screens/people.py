"""Who has access, and from where: invitations, the open table and sharing."""

from typing import Any

import segno
from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from xpledger import InputError, name_key
from xpledger_web.access.credentials import LIFE, Role
from xpledger_web.actions import tell
from xpledger_web.context import campaign, gate, host, referees_only
from xpledger_web.failures import status_of

screen = Blueprint("people", __name__, url_prefix="/campaign/people")
screen.before_request(referees_only)


@screen.get("")
def people(**more: Any) -> str:
    credentials = campaign().credentials
    members = credentials.members()
    known = {name_key(each.name) for each in members}
    players = {name_key(s.player): s.player for s in gate().party.characters if s.player}
    return render_template(
        "people.html",
        members=members,
        uninvited=[name for key, name in players.items() if key not in known],
        is_table_open=credentials.is_table_open(),
        addresses=host().addresses,
        **more,
    )


@screen.post("/invite")
def invite() -> ResponseReturnValue:
    """The secret is shown on this one page, and kept nowhere."""
    name, credentials = request.form.get("name", ""), campaign().credentials
    role: Role = "referee" if request.form.get("role") == "referee" else "player"
    try:
        if "token" in request.form:
            made: dict[str, Any] = {"token": credentials.token(name, role)}
        else:
            link = credentials.link(name, role, host().addresses.url)
            code = segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code")
            made = {"link": link, "code": Markup(code), "days": LIFE["link"].days}
    except InputError as error:
        return people(problem=error, typed=name, role=role), status_of(error)
    sheets = gate()("character_list", player=name)
    return render_template(
        "invitation.html", name=name, role=role, sheets=sheets, addresses=host().addresses, **made
    )


@screen.post("/revoke")
def revoke() -> ResponseReturnValue:
    name = campaign().credentials.revoke(request.form.get("name", ""))
    return _done(f"{name} no longer has access. Their characters are as they were.")


@screen.post("/table")
def open_table() -> ResponseReturnValue:
    is_open = request.form.get("on") == "true"
    campaign().credentials.open_table(is_open)
    if is_open:
        return _done("Players now see one another's sheets and the story.")
    return _done("Players now see only their own characters.")


@screen.post("/share")
def share() -> ResponseReturnValue:
    host().share(request.form.get("on") == "true")
    if host().addresses.shared:
        return _done(f"Phones on this network can now connect, at {host().addresses.url}")
    return _done("Only this computer can connect now.")


def _done(news: str) -> ResponseReturnValue:
    tell([news])
    return redirect("/campaign/people", 303)
