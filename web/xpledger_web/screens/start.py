"""Before a campaign is open: the list of those in the folder, and the ways to make one."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Timer

from flask import Blueprint, Response, abort, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from xpledger import DEFAULT_RULES, InputError, Ledger, StoreError, XpledgerError, is_url
from xpledger_web.access.copies import campaign_last_at, mark_as_new_copy
from xpledger_web.backups.files import Backup, latest_states
from xpledger_web.calls import Upload, rules_of
from xpledger_web.context import host, listed_backups
from xpledger_web.desktop import Desktop
from xpledger_web.failures import status_of
from xpledger_web.lobby import PATH
from xpledger_web.login import LoggedOut, browser_secret, hand_over, is_confirmed, spent_link
from xpledger_web.recovery import on_disk, problem_of, receipt_of
from xpledger_web.screens.importing import uploaded
from xpledger_web.shelf import Shelved, file_name, is_set_aside, shelved
from xpledger_web.templating import address
from xpledger_web.wording import GAMES, RARER_GAMES

screen = Blueprint("start", __name__)

#: The seconds that the last page has to reach the browser.
_FAREWELL = 0.5


def identify() -> None:
    if session.get("login") != host().lobby.login:
        check_is_not_damaged()
        raise LoggedOut


def check_is_not_damaged() -> None:
    """Players and health checks are told so, while the one campaign waits for its backup."""
    home = host().home
    if isinstance(home, str) and (problem := problem_of(home)) and problem.code != "no-campaign":
        abort(503, "The campaign cannot be read. Whoever runs the server can go back to a backup.")


@screen.route(f"{PATH}/launch/<link>", methods=["GET", "POST"])
def launch(link: str) -> ResponseReturnValue:
    lobby = host().lobby
    if is_confirmed() and lobby.redeem(link, browser_secret()):
        session["login"] = lobby.login
    if session.get("login") == lobby.login:
        return redirect(PATH, 303)
    if lobby.is_unused(link):
        return render_template("login.html", offered="launch")
    return spent_link(lobby.failed_logins)


@screen.get("/")
@screen.get(PATH)
def start(error: XpledgerError | None = None) -> ResponseReturnValue:
    home, served = host().home, host().served
    campaigns: list[Shelved] = []
    staying: list[Shelved] = []
    if isinstance(home, Desktop):
        try:
            with host().lobby.turn:
                staying = home.take_in_documents(host().backups)
            campaigns = home.shelf.campaigns()
        except StoreError as unreadable:
            error = error or unreadable
    elif not (problem := problem_of(home)):  # A command has made the campaign meanwhile.
        return hand_over(host().open())
    elif problem.code != "no-campaign":
        return redirect(f"{PATH}/recover/campaign", 303)
    page = render_template(
        "start.html",
        games=GAMES,
        rarer_games=RARER_GAMES,
        descriptions={each.name: each.description for each in Ledger.rules_list()},
        folder=home.shelf.folder if isinstance(home, Desktop) else None,
        campaigns=campaigns,
        staying=staying,
        found={each: shelved(each.path).status for each in _only_in_backups()},
        hidden_ids=home.notes().hidden if isinstance(home, Desktop) else [],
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
    return hand_over(host().open_demo())


@screen.post(f"{PATH}/open")
def open_campaign() -> ResponseReturnValue:
    path = _desktop().shelf.find(request.form.get("campaign", ""))
    with host().lobby.turn:
        return hand_over(host().switch_to(str(path)))


@screen.post(f"{PATH}/restore")
def restore() -> ResponseReturnValue:
    """Carry on with a campaign that is only in the backups, as on a new computer."""
    for each in latest_states(listed_backups("")):
        if each.id == request.form.get("backup") and (status := shelved(each.path).status):
            return _make(status.campaign, partial(_restore, each))
    raise InputError("usage", "That backup is no longer the latest in the folder. Choose again.")


@screen.post(f"{PATH}/hide")
def hide() -> ResponseReturnValue:
    desktop, id_ = _desktop(), request.form.get("campaign", "")[:40]
    others = [each for each in desktop.notes().hidden if each != id_]
    desktop.note(hidden=[*others, id_] if request.form.get("on") == "true" else others)
    return redirect(PATH, 303)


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
    home, lobby = host().home, host().lobby
    # A second tap sends the same form again. With another name or game, it is another campaign.
    sent = repr([words, *map(request.form.get, ("key", "rules", "own_rules"))])
    with lobby.turn:
        if not ("key" in request.form and (location := lobby.made.get(sent))):
            location = (
                str(home.shelf.free_path(file_name(words))) if isinstance(home, Desktop) else home
            )
            make(location)
            lobby.made[sent] = location
        return hand_over(address(host().switch_to(location), back=then))


def _load(location: str, file: Upload) -> None:
    if file.content.startswith(b"SQLite format 3"):
        _copy(file, location)
    else:
        Ledger.create_from(location, io.BytesIO(file.content))
    mark_as_new_copy(location)


def _restore(latest: Backup, location: str) -> None:
    """If it is damaged, an earlier one is taken. The owner is then shown the one that failed."""
    *others, oldest = (e for e in listed_backups(latest.campaign) if e.made <= latest.made)
    for each in others:
        try:
            return _copy(each.path, location)
        except InputError as error:
            if error.code not in ("damaged", "not-a-campaign"):
                raise
    return _copy(oldest.path, location)


def _copy(file: Upload | Path, location: str) -> None:
    with on_disk(file) as backup:
        if is_url(location):
            Ledger.recover(location, backup)
        else:  # Unlike `recover`, this never takes another file's place.
            with Ledger.open(backup) as ledger:
                ledger.backup(location)


def _only_in_backups() -> list[Backup]:
    """The newest of each campaign that this computer does not have."""
    newest = {each.campaign: each for each in reversed(latest_states(listed_backups("")))}
    if desktop := host().desktop:
        for path in (each for each in desktop.shelf.files() if not is_set_aside(each)):
            # One that is damaged is known by its logins, and has its own way back to a backup.
            known = receipt_of(str(path)) or campaign_last_at(str(path))
            newest.pop(known[:6], None)
    return sorted(newest.values(), reverse=True)
