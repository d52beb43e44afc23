"""Logging in by a link, asking to join, and knowing who a request is from."""

from urllib.parse import urlsplit

from flask import Blueprint, redirect, render_template, request, session
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from werkzeug import Response

from xpledger import XpledgerError, checked_name, name_key
from xpledger_web.access.credentials import Person, digest
from xpledger_web.access.gate import Gate
from xpledger_web.access.joining import Joining
from xpledger_web.access.rates import Rate
from xpledger_web.context import back, campaign, host
from xpledger_web.lobby import cookie_name

screen = Blueprint("login", __name__)

_HANDOVER = "xpledger-handover"


class LoggedOut(XpledgerError):
    def __init__(self) -> None:
        super().__init__("logged-out", "You are not logged in.")


def is_api() -> bool:
    return request.path.startswith("/api/")


def identify() -> Gate:
    """The API takes only tokens, so that no other site can make a browser call it."""
    if is_api():
        given = request.authorization
        token = given.token if given and given.type == "bearer" else None
        person = campaign().credentials.person(token, "token") if token else None
        if token and not person:
            campaign().failed_logins.count(request.remote_addr or "")
    elif (person := _present()) and "newcomer" in session:
        del session["newcomer"]
    if not person:
        raise LoggedOut
    return Gate(campaign(), person)


def browser_secret() -> str:
    """It is in the cookie from the first page with a form, and so is the same for two taps."""
    if "csrf_token" not in session:
        generate_csrf()
    return str(session["csrf_token"])


def hand_over(link: str) -> Response:
    """Send a browser that is logged in already on to a launch link, with no button to press."""
    response, path = redirect(link, 303), urlsplit(link).path
    response.set_cookie(_HANDOVER, digest(path), max_age=60, httponly=True, samesite="Lax")
    return response


def is_confirmed() -> bool:
    """Whether to use a link. A visit is not enough: chat apps fetch any link that is pasted."""
    is_handed_over = request.cookies.get(_HANDOVER) == digest(request.path)
    return request.method == "POST" or (request.method == "GET" and is_handed_over)


def spent_link(failures: Rate) -> ResponseReturnValue:
    failures.count(request.remote_addr or "")
    return render_template("login.html", spent=True), 401


@screen.route("/<any(join, launch):kind>/<link>", methods=["GET", "POST"])
def log_in(kind: str, link: str) -> ResponseReturnValue:
    credentials, launch, present = campaign().credentials, kind == "launch", _present()
    if not is_confirmed():
        if (invited := credentials.person(link, "link")) and invited.launch == launch:
            return render_template("login.html", offered=kind, present=present)
    elif login := credentials.redeem(link, browser_secret(), launch=launch):
        _begin(login)
        response = redirect(back(), 303)
        return response if launch else _out_of_the_lobby(response)
    if not present:
        return spent_link(campaign().failed_logins)
    return render_template("login.html", spent=True, present=present)


@screen.route("/welcome/<link>", methods=["GET", "POST"])
def ask_to_join(link: str) -> ResponseReturnValue:
    served, typed = campaign(), request.form.get("name", "")
    with served.pool.borrowed() as ledger:
        joining = Joining(served.credentials, ledger)
        if not joining.is_link(link):
            served.failed_logins.count(request.remote_addr or "")
            return render_template("joining.html", closed=True), 401
        if _present():
            return redirect("/", 303)
        if request.method != "POST":
            return render_template("joining.html")
        served.joins.count(request.remote_addr or "")
        login = digest(f"{name_key(typed)} {browser_secret()}")
        joining.ask(typed, login)
    _begin(login)
    session["newcomer"] = checked_name(typed)
    return redirect("/waiting", 303)


@screen.get("/waiting")
def wait() -> ResponseReturnValue:
    if _present() or "newcomer" not in session:
        return redirect("/", 303)
    return render_template("login.html")


@screen.post("/logout")
def logout() -> ResponseReturnValue:
    campaign().credentials.forget(session.get("login", ""))
    session.clear()
    return _out_of_the_lobby(redirect("/", 303))


def _present() -> Person | None:
    return campaign().credentials.person(session["login"], "login") if "login" in session else None


def _begin(login: str) -> None:
    if session.get("login", login) != login:
        campaign().credentials.forget(session["login"])
    # The token of the forms stays, so that pages which are open in other tabs still work.
    session.permanent, session["login"] = True, login
    session.pop("news", None)


def _out_of_the_lobby(response: Response) -> Response:
    """Or whoever has this browser next could open any campaign as its referee."""
    response.delete_cookie(cookie_name(host().addresses))
    return response
