"""The one place where errors become statuses, and pages or JSON."""

import errno
import logging
from typing import Any

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from xpledger import (
    Forbidden,
    InputError,
    NotFound,
    Refusal,
    StoreError,
    XpledgerError,
    without_password,
)
from xpledger_web import kept
from xpledger_web.access.rates import SECONDS, TooFast
from xpledger_web.context import PLAYER_UPLOAD_BYTES, REQUEST_BYTES, UPLOAD_BYTES, campaign, gate
from xpledger_web.json import as_json
from xpledger_web.login import LoggedOut, is_api
from xpledger_web.parameters import FieldError

_STATUSES: dict[type, int] = {
    LoggedOut: 401,
    Forbidden: 403,
    NotFound: 404,
    Refusal: 409,
    TooFast: 429,
    StoreError: 503,
}
#: Input that is sound, and is refused because of how the campaign stands.
_CONFLICTS = (
    "key-reused",
    "not-standing",
    "other-author",
    "other-role",
    "too-many",
    "last-owner",
    "later-state",
    "name-taken",
)
_TITLES = {
    403: "That is for the referee",
    404: "There is nothing here",
    413: "That is too large",
    429: "One moment",
    500: "Something went wrong",
    503: "The campaign cannot be reached",
    507: "There is no room",
}


def status_of(error: XpledgerError) -> int:
    if error.code == "changed":
        return 412
    if error.code in _CONFLICTS or error.code.startswith("nothing-to-"):
        return 409
    return _STATUSES.get(type(error), 400 if isinstance(error, InputError) else 500)


def install(app: Flask) -> None:
    app.register_error_handler(XpledgerError, _explain)
    app.register_error_handler(HTTPException, _explain_http)
    app.register_error_handler(Exception, _explain_fault)


def discreet(error: XpledgerError) -> XpledgerError:
    """A store's own words name its file or its server, which is the referee's business."""
    if not isinstance(error, StoreError):
        return error
    if "campaign" in g:
        campaign().pool.close()
    if "gate" in g and gate().person.is_referee:
        return StoreError(error.code, without_password(error.message), without_password(error.hint))
    return StoreError(error.code, "The campaign cannot be reached just now.", "Try again shortly.")


def _explain(error: XpledgerError) -> ResponseReturnValue:
    error, status = discreet(error), status_of(error)
    if isinstance(error, InputError) and not is_api() and (back := kept.back_to_the_form(error)):
        return back
    if not is_api() and error.code.startswith("unknown-"):
        status = 404
    return _reply(error, status)


def _explain_http(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, CSRFError):
        message = "That form is from another login, or cookies are off. Load the page again."
    elif isinstance(error, RequestEntityTooLarge):
        is_player = "gate" in g and not gate().person.is_referee
        most = PLAYER_UPLOAD_BYTES if is_player else UPLOAD_BYTES
        message = f"A form can have {REQUEST_BYTES >> 20} MB, and a file {most >> 20} MB."
    elif error.code == 404:
        message = "No page has that address."
    code = error.name.lower().replace(" ", "-")
    return _reply(XpledgerError(code, message), error.code or 500)


def _explain_fault(error: Exception) -> ResponseReturnValue:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        problem = "The server's disk is full, so nothing was done."
        return _reply(StoreError("disk", problem, "Free some space, and try again."), 507)
    # Flask would log the path, and that of a link is a secret.
    logging.getLogger(__package__).error("A fault in %s", request.endpoint, exc_info=error)
    problem = "xpledger has a fault of its own. The window that runs it shows where."
    return _reply(XpledgerError("fault", problem, "Look at what stands before you try again."), 500)


def _reply(error: XpledgerError, status: int) -> tuple[Response | str, int, dict[str, str]]:
    headers = {"Retry-After": str(SECONDS)} if status == 429 else {}
    if is_api():
        headers |= {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return as_json(_document(error)), status, headers
    if status == 401:
        return render_template("login.html"), status, headers
    title = _TITLES.get(status, "That cannot be done")
    return render_template("failure.html", title=title, error=error), status, headers


def _document(error: XpledgerError) -> dict[str, Any]:
    where = f"{error.field}: " if isinstance(error, FieldError) else ""
    return {
        "error": {
            "code": error.code,
            "message": f"{where}{error}",
            "field": error.field,
            "suggestions": error.suggestions,
        },
        **error.details,
        "findings": error.findings if isinstance(error, Refusal) else [],
    }
