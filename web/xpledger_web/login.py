"""Logging in by a link, and knowing who a request is from."""

from flask import Blueprint, redirect, render_template, request, session
from flask.typing import ResponseReturnValue
from werkzeug import Response

from xpledger import XpledgerError
from xpledger_web.access.gate import Gate
from xpledger_web.access.rates import Rate
from xpledger_web.context import back, campaign, host
from xpledger_web.lobby import cookie_name

screen = Blueprint("login", __name__)


class LoggedOut(XpledgerError):
    def __init__(self) -> None:
        super().__init__("logged-out", "You are not logged in.")


def is_api() -> bool:
    return request.path.startswith("/api/")


def identify() -> Gate:
    """The API takes only tokens, so that no other site can make a browser call it."""
    credentials = campaign().credentials
    if is_api():
        given = request.authorization
        token = given.token if given and given.type == "bearer" else None
        person = credentials.person(token, "token") if token else None
        if token and not person:
            campaign().failed_logins.count(request.remote_addr or "")
    else:
        person = credentials.person(session["login"], "login") if "login" in session else None
    if not person:
        raise LoggedOut
    return Gate(campaign(), person)


@screen.get("/join/<link>")
def invitation(link: str) -> str:
    """It only offers a button, because chat apps fetch every link that is pasted into them."""
    present = campaign().credentials.person(session.get("login", ""), "login")
    return render_template("login.html", invited=True, present=present)


@screen.post("/join/<link>")
def join(link: str) -> ResponseReturnValue:
    return _log_in(link, launch=False)


@screen.get("/launch/<link>")
def launch(link: str) -> ResponseReturnValue:
    return "" if request.method == "HEAD" else _log_in(link, launch=True)


@screen.post("/logout")
def logout() -> ResponseReturnValue:
    campaign().credentials.forget(session.get("login", ""))
    session.clear()
    return _out_of_the_lobby(redirect("/", 303))


def _out_of_the_lobby(response: Response) -> Response:
    """Or whoever has this browser next could open any campaign as its referee."""
    response.delete_cookie(cookie_name(host().addresses))
    return response


def _log_in(link: str, *, launch: bool) -> ResponseReturnValue:
    credentials, earlier = campaign().credentials, session.get("login", "")
    if login := credentials.redeem(link, launch=launch):
        credentials.forget(earlier)
        # The token of the forms stays, so that pages which are open in other tabs still work.
        session.permanent, session["login"] = True, login
        session.pop("news", None)
        if not launch:
            return _out_of_the_lobby(redirect(back(), 303))
    elif not credentials.person(earlier, "login"):
        return spent_link(campaign().failed_logins)
    return redirect(back(), 303)


def spent_link(failures: Rate) -> ResponseReturnValue:
    failures.count(request.remote_addr or "")
    return render_template("login.html", spent=True), 401
