"""Before a campaign is open: the list of those in the folder, and the ways to make one."""

import io
from collections.abc import Callable
from pathlib import Path
from threading import Timer

from flask import Blueprint, Response, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from xpledger import DEFAULT_RULES, InputError, Ledger, StoreError, XpledgerError, is_url
from xpledger_web.calls import Upload, rules_of
from xpledger_web.context import host
from xpledger_web.desktop import Desktop
from xpledger_web.failures import status_of
from xpledger_web.lobby import PATH
from xpledger_web.login import LoggedOut, spent_link
from xpledger_web.recovery import on_disk
from xpledger_web.screens.importing import uploaded
from xpledger_web.shelf import Shelved
from xpledger_web.templating import address

screen = Blueprint("start", __name__)

#: The seconds that the last page has to reach the browser.
_FAREWELL = 0.5


def identify() -> None:
    if session.get("login") != host().lobby.login:
        raise LoggedOut


@screen.get(f"{PATH}/launch/<link>")
def launch(link: str) -> ResponseReturnValue:
    lobby = host().lobby
    if request.method == "HEAD":
        return ""
    if lobby.redeem(link):
        session["login"] = lobby.login
    elif session.get("login") != lobby.login:
        return spent_link(lobby.failed_logins)
    return redirect(PATH, 303)


@screen.get("/")
@screen.get(PATH)
def start(error: XpledgerError | None = None) -> ResponseReturnValue:
    home, served = host().home, host().served
    campaigns: list[Shelved] = []
    if isinstance(home, Desktop):
        try:
            campaigns = home.shelf.campaigns()
        except StoreError as unreadable:
            error = error or unreadable
    elif _is_there(home):  # A command has made the campaign meanwhile.
        return redirect(host().open(), 303)
    page = render_template(
        "start.html",
        games=sorted(Ledger.rules_list(), key=lambda each: each.name != DEFAULT_RULES),
        folder=home.shelf.folder if isinstance(home, Desktop) else None,
        campaigns=campaigns,
        served=served and Path(served),
        addresses=host().addresses,
        error=error,
        typed=request.form,
    )
    return page, status_of(error) if error else 200


@screen.errorhandler(InputError)
@screen.errorhandler(StoreError)
def refuse(error: XpledgerError) -> ResponseReturnValue:
    return start(error)


@screen.post(PATH)
def create() -> ResponseReturnValue:
    sent = request.form
    if sent.get("step") == "load":
        file = uploaded()
        return _make(file.name.rpartition(".")[0], lambda location: _load(location, file))
    name, then = sent.get("name", ""), "/import" if sent.get("step") == "import" else None
    rules = rules_of(sent.get("own_rules", "").strip() or sent.get("rules", DEFAULT_RULES))
    return _make(name, lambda location: Ledger.create(location, name, rules=rules), then)


@screen.post(f"{PATH}/demo")
def demo() -> ResponseReturnValue:
    if host().desktop:
        return _make("sample", host().make_demo)
    return redirect(host().open_demo(), 303)


@screen.post(f"{PATH}/open")
def open_campaign() -> ResponseReturnValue:
    path = _desktop().shelf.find(request.form.get("campaign", ""))
    with host().lobby.turn:
        return redirect(host().switch_to(str(path)), 303)


@screen.post(f"{PATH}/quit")
def quit_() -> Response:
    _desktop().note(address="")  # A double click from now on waits, and then starts afresh.
    page = Response(render_template("stopped.html"))
    page.call_on_close(Timer(_FAREWELL, host().stop).start)
    return page


def _desktop() -> Desktop:
    return host().desktop or abort(404)


def _make(
    words: str, make: Callable[[str], object], then: str | None = None
) -> ResponseReturnValue:
    """`words` are what its file is named after, where there is a choice."""
    home, lobby, key = host().home, host().lobby, request.form.get("key", "")
    with lobby.turn:
        if not (key and (location := lobby.made.get(key))):
            location = str(home.shelf.free_path(words)) if isinstance(home, Desktop) else home
            make(location)
            lobby.made[key] = location
        return redirect(address(host().switch_to(location), back=then), 303)


def _load(location: str, file: Upload) -> None:
    if not file.content.startswith(b"SQLite format 3"):
        Ledger.create_from(location, io.BytesIO(file.content))
        return
    with on_disk(file) as backup:
        if is_url(location):
            Ledger.recover(location, backup)
        else:  # Unlike `recover`, this never takes another file's place.
            with Ledger.open(backup) as ledger:
                ledger.backup(location)


def _is_there(location: str) -> bool:
    try:
        Ledger.open(location).close()
    except StoreError:
        return False
    return True
