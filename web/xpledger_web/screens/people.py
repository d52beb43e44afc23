"""Who has access, and from where: invitations, newcomers, the open table and sharing."""

from typing import Any, cast

import segno
from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from xpledger import name_key
from xpledger_web.access.credentials import LIFE, Person, Rank
from xpledger_web.access.joining import Joining
from xpledger_web.actions import tell
from xpledger_web.context import campaign, gate, host, owners_only, referees_only

screen = Blueprint("people", __name__, url_prefix="/campaign/people")


@screen.before_request
def check() -> None:
    if request.endpoint != "people.own_link":
        referees_only()


@screen.get("")
def people() -> str:
    credentials = campaign().credentials
    members = credentials.members()
    known = {name_key(each.name) for each in members}
    players = {name_key(s.player): s.player for s in gate().party.characters if s.player}
    return render_template(
        "people.html",
        members=members,
        newcomers=credentials.newcomers(),
        has_join_link=_joining().is_on(),
        webhook=campaign().notices.webhook(),
        uninvited=[name for key, name in players.items() if key not in known],
        is_table_open=credentials.is_table_open(),
        addresses=host().addresses,
    )


@screen.post("/invite")
def invite() -> ResponseReturnValue:
    name, chosen = request.form.get("name", ""), request.form.get("role")
    invited = Person(name, cast(Rank, chosen) if chosen in ("owner", "referee") else "player")
    if invited.is_referee:
        owners_only()
    credentials = campaign().credentials
    if "token" in request.form:
        made = {"token": credentials.token(name, invited.role)}
    else:
        made = {"link": credentials.link(name, invited.rank, host().addresses.url)}
    return _show_secret(invited=invited, sheets=gate()("character_list", player=name), **made)


@screen.post("/own-link")
def own_link() -> ResponseReturnValue:
    """For another browser, as when a chat app's own has used the invitation."""
    name = gate().person.name
    campaign().player_writes.count(name_key(name))
    return _show_secret(link=campaign().credentials.another_link(name, host().addresses.url))


@screen.post("/join-link")
def join_link() -> ResponseReturnValue:
    if request.form.get("on") == "true":
        return _show_secret(link=_joining().new_link(host().addresses.url), is_join_link=True)
    _joining().turn_off()
    return back_to_people("The join link no longer works. Those who wait can still be admitted.")


@screen.post("/admit")
def admit() -> ResponseReturnValue:
    name = request.form.get("name", "")
    if campaign().credentials.rank_of(name) != "player":  # That would be a second tap.
        _joining().admit(name)
    return back_to_people(f"{name} is now a player.")


@screen.post("/revoke")
def revoke() -> ResponseReturnValue:
    name, credentials = request.form.get("name", ""), campaign().credentials
    rank = credentials.rank_of(name)
    if rank in ("owner", "referee"):
        owners_only()
    name = credentials.revoke(name)
    if rank == "newcomer":
        return back_to_people(f"{name} was turned away.")
    return back_to_people(f"{name} no longer has access. Their characters are as they were.")


@screen.post("/table")
def open_table() -> ResponseReturnValue:
    is_open = request.form.get("on") == "true"
    campaign().credentials.open_table(is_open)
    if is_open:
        return back_to_people("Players now see one another's sheets and the story.")
    return back_to_people("Players now see only their own characters.")


@screen.post("/share")
def share() -> ResponseReturnValue:
    if host().addresses.host:
        abort(400, "Where it listens was set when the server was started.")
    host().share(request.form.get("on") == "true")
    if host().addresses.shared:
        return back_to_people(f"Phones on this network can now connect, at {host().addresses.url}")
    return back_to_people("Only this computer can connect now.")


def _joining() -> Joining:
    return Joining(campaign().credentials, gate().ledger)


def _show_secret(link: str = "", **more: Any) -> str:
    """It is shown on this one page, and kept nowhere."""
    code = link and segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code")
    return render_template(
        "invitation.html",
        link=link,
        code=Markup(code),
        days=LIFE["link"].days,
        addresses=host().addresses,
        **more,
    )


def back_to_people(news: str) -> ResponseReturnValue:
    tell([news])
    return redirect("/campaign/people", 303)
