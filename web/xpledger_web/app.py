"""The two Flask apps, and what is done around every request to either."""

import errno
import secrets
from typing import TYPE_CHECKING

from flask import Flask, Response, abort, g, redirect, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect

from xpledger import without_controls
from xpledger_web import actions, api, failures, kept, lobby, login, templating
from xpledger_web.access.credentials import LIFE
from xpledger_web.backups.files import Backup
from xpledger_web.campaign import Campaign
from xpledger_web.context import PLAYER_UPLOAD_BYTES, REQUEST_BYTES, UPLOAD_BYTES, gate
from xpledger_web.screens import (
    answers,
    audit,
    character,
    comparing,
    downloads,
    downtime,
    entry,
    games,
    handing_in,
    history,
    importing,
    notices,
    overview,
    people,
    recovering,
    requests,
    rules,
    start,
    table,
)
from xpledger_web.uploads import NO_ROOM

if TYPE_CHECKING:
    from xpledger_web.server import Server

_SCREENS = (
    *(table, character, entry, history, audit, requests, downtime, importing, comparing),
    *(games, handing_in),
    *(overview, answers, rules, people, notices, downloads),
)
#: A page that was kept is shown only to the browser that it was made for.
_PUBLIC = ("asset", "health", "shown")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
#: The room for the form around a file.
_FORM_BYTES = 64 * 1024
_UPLOADS = (
    "/import",
    "/api/import_",
    "/compare",
    "/compare/copy",
    "/api/compare",
    "/hand-in",
    "/api/character_in_save",
    "/recover",
    lobby.PATH,
)


def campaign_app(host: "Server", campaign: Campaign) -> Flask:
    credentials = campaign.credentials
    app = _app(host, credentials.signing_key(), f"xpledger-{credentials.key[:12]}")

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        g.campaign = campaign
        if request.endpoint in _PUBLIC or request.blueprint == login.screen.name:
            return None
        g.gate = login.identify()
        if request.path in _UPLOADS and not gate().person.is_referee:
            request.max_content_length = PLAYER_UPLOAD_BYTES + _FORM_BYTES
        if later := _state_to_offer(campaign):
            return redirect(f"{recovering.OPEN_PATH}/{later.id}", 303)
        if request.method == "GET" and not gate().needs_page(request.headers.get("X-Version", "")):
            return Response(status=204)
        return None

    @app.teardown_request
    def return_ledger(error: BaseException | None) -> None:
        if "gate" in g:
            gate().close()

    # After `admit`, so that a form from someone who is logged out says just that.
    CSRFProtect(app).exempt(api.screen)
    for module in (login, api, actions, *_SCREENS):
        app.register_blueprint(module.screen)
    app.register_blueprint(recovering.screen, url_prefix=recovering.OPEN_PATH)

    @app.get("/health")
    def health() -> str:
        with campaign.pool.borrowed() as ledger:
            ledger.receipt()
        return "ok\n"

    return app


def _state_to_offer(campaign: Campaign) -> Backup | None:
    """An owner is shown a later state of the campaign before any other page."""
    is_page = request.method == "GET" and not login.is_api()
    is_deciding = request.blueprint == recovering.screen.name or request.path == "/campaigns"
    return (
        campaign.later_state() if is_page and gate().person.is_owner and not is_deciding else None
    )


def start_app(host: "Server") -> Flask:
    app = _app(host, secrets.token_hex(32), lobby.cookie_name(host.addresses), lobby.PATH)

    @app.before_request
    def admit() -> None:
        if request.endpoint not in (*_PUBLIC, "start.launch"):
            start.identify()

    CSRFProtect(app)
    app.register_blueprint(start.screen)
    app.register_blueprint(recovering.screen, url_prefix=recovering.START_PATH)

    @app.get("/health")
    def health() -> str:
        start.check_is_not_damaged()
        return "ok\n"

    return app


def _app(host: "Server", signing_key: str, cookie: str, prefix: str = "") -> Flask:
    app = Flask(__package__, static_folder=None)
    app.config.update(
        SECRET_KEY=signing_key,
        SESSION_COOKIE_NAME=cookie,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=host.addresses.is_https,
        # A poll that sent the cookie back could put an older one over a newer.
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LIFE["login"],
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=REQUEST_BYTES,
    )
    app.url_map.merge_slashes = False  # Behind a proxy, its redirection would be to plain HTTP.
    templating.install(app)
    failures.install(app)
    kept.install(app, prefix)

    @app.before_request
    def check_host() -> None:
        g.host = host
        # Flask's own list of hosts can neither take [::1] nor follow the sharing switch.
        if not host.addresses.trusts(request.headers.get("Host", "")):
            abort(400, "xpledger is not served under that name. Use the address that it printed.")
        if NO_ROOM in request.headers:
            raise OSError(errno.ENOSPC, "No room for the request")
        takes_file = request.path in _UPLOADS or request.endpoint == "recovering.upload"
        if takes_file and request.mimetype == "multipart/form-data":
            request.max_content_length = UPLOAD_BYTES + _FORM_BYTES

    @app.after_request
    def secure(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if response.mimetype == "text/html" and not response.direct_passthrough:
            page = response.get_data(as_text=True)
            response.set_data(without_controls(page, lambda _: "\ufffd"))
        return response

    return app
