"""Where there is no campaign yet: pick a game and a name, bring a spreadsheet, or try the demo."""

import io
from hmac import compare_digest

from flask import Blueprint, g, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from xpledger import DEFAULT_RULES, InputError, Ledger, StoreError, XpledgerError
from xpledger_web.calls import rules_of
from xpledger_web.context import Lobby, host
from xpledger_web.failures import status_of
from xpledger_web.login import LoggedOut, spent_link
from xpledger_web.screens.importing import uploaded
from xpledger_web.templating import address

screen = Blueprint("start", __name__)


def identify() -> None:
    if session.get("login") != _lobby().login:
        raise LoggedOut


@screen.get("/launch/<link>")
def launch(link: str) -> ResponseReturnValue:
    lobby = _lobby()
    if request.method == "HEAD":
        return ""
    if lobby.link and compare_digest(link.encode(), lobby.link.encode()):
        lobby.link, session["login"] = None, lobby.login
    elif session.get("login") != lobby.login:
        return spent_link(lobby.failed_logins)
    return redirect("/", 303)


@screen.get("/")
def start(error: XpledgerError | None = None) -> ResponseReturnValue:
    try:
        Ledger.open(host().location).close()
    except StoreError:
        games = sorted(Ledger.rules_list(), key=lambda each: each.name != DEFAULT_RULES)
        page = render_template("start.html", games=games, error=error, typed=request.form)
        return page, status_of(error) if error else 200
    return redirect(host().open(), 303)  # A command has made the campaign meanwhile.


@screen.post("/start")
def create() -> ResponseReturnValue:
    sent, then = request.form, None
    try:
        if sent.get("step") == "export":
            Ledger.create_from(host().location, io.BytesIO(uploaded().content))
        else:
            rules = rules_of(sent.get("own_rules", "").strip() or sent.get("rules", DEFAULT_RULES))
            Ledger.create(host().location, sent.get("name", ""), rules=rules)
            then = "/import" if sent.get("step") == "import" else None
    except (InputError, StoreError) as error:
        return start(error)
    return redirect(address(host().open(), back=then), 303)


@screen.post("/demo")
def demo() -> ResponseReturnValue:
    return redirect(host().open_demo(), 303)


def _lobby() -> Lobby:
    found: Lobby = g.lobby
    return found
