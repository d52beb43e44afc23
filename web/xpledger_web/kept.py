"""What one request leaves for the next: news, a slip in a form, or the page that answered a form.

A browser that is sent on to such a page can come back to it, and never asks to send a form again.
"""

import time
from threading import Lock
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import Flask, Response, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from xpledger import XpledgerError
from xpledger_web.access.credentials import new_secret
from xpledger_web.context import is_following

_MOST_KEPT, _MOST_BYTES, _SECONDS = 500, 50 * 1024**2, 3600
_PAGES = "/shown/"


class Slip(NamedTuple):
    """A form of a screen that was refused, with all that it sent."""

    error: XpledgerError
    typed: MultiDict[str, str]


class _Kept(NamedTuple):
    value: Any
    size: int
    #: The token of its browser's forms, which ends with the login.
    browser: str | None
    until: float


_kept: dict[str, _Kept] = {}
_lock = Lock()


def install(app: Flask, prefix: str) -> None:
    app.after_request(_send_on)
    app.add_url_rule(f"{prefix}{_PAGES}<token>", "shown", _show)


def leave(name: str, value: object, size: int = 0) -> None:
    """For the next page that this browser asks for."""
    session[name] = _keep(value, size)


def take(name: str) -> Any:
    """What was left for this page, if anything. A page that is only following gets nothing."""
    if name in session and not is_following():
        found = _kept.get(session.pop(name))
        setattr(g, name, found and found.value)
    return g.get(name)


def back_to_the_form(error: XpledgerError) -> ResponseReturnValue | None:
    """To the screen that a form was on, which then shows the error and what was typed."""
    came_from = urlsplit(request.referrer or "")
    path, query = came_from.path, came_from.query
    if request.method == "GET" and path != request.path:
        path, query = request.path, ""
    is_screen = path[:1] == "/" and not (path.startswith(("//", "/\\")) or _PAGES in path)
    if not (_is_browsing() and request.values and is_screen) or take("slip"):
        return None
    leave("slip", Slip(error, MultiDict(request.values)), request.content_length or 0)
    return redirect(f"{path}?{query}" if query else path, 303)


def _is_browsing() -> bool:
    return "text/html" in request.headers.get("Accept", "")


def _keep(value: object, size: int) -> str:
    token, now = new_secret(), time.monotonic()
    with _lock:
        _kept[token] = _Kept(value, size, session.get("csrf_token"), now + _SECONDS)
        while len(_kept) > _MOST_KEPT or sum(each.size for each in _kept.values()) > _MOST_BYTES:
            del _kept[next(iter(_kept))]
    return token


def _send_on(response: Response) -> Response:
    if request.method != "POST" or not _is_browsing() or response.status_code == 401:
        return response
    if response.status_code == 303:  # The form has done its work, so its page is out of date.
        with _lock:
            _kept.pop(urlsplit(request.referrer or "").path.rpartition(_PAGES)[2], None)
    elif response.mimetype == "text/html" and "Content-Disposition" not in response.headers:
        page = response.get_data()
        response.location = url_for("shown", token=_keep((page, response.status_code), len(page)))
        response.status_code, response.data = 303, b""
    return response


def _show(token: str) -> ResponseReturnValue:
    found = _kept.get(token)
    if not found or found.browser != session.get("csrf_token") or found.until < time.monotonic():
        return redirect("/", 303)
    page: tuple[bytes, int] = found.value
    return page
