"""The Jinja environment, the style and the script. The chronicle's macros and style come first."""

import secrets
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from flask import Flask, Response, abort, g, request
from flask_wtf.csrf import generate_csrf
from jinja2 import ChoiceLoader, PackageLoader

from xpledger import (
    Chapter,
    EntryView,
    Passage,
    Refusal,
    listed,
    news_of,
    passages_of,
    purchases_joined,
    span,
)
from xpledger.html import FILTERS, style_text, template_loader
from xpledger_web import kept
from xpledger_web.login import browser_secret
from xpledger_web.parameters import as_fields
from xpledger_web.wording import game_title

_TYPES = {"app.css": "text/css", "app.js": "text/javascript", "icon.svg": "image/svg+xml"}
_STYLE = ("frame", "forms", "editor", "screens", "comparing")


def install(app: Flask) -> None:
    environment = app.jinja_env
    environment.loader = ChoiceLoader([PackageLoader(__package__), template_loader()])
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters.update(
        FILTERS,
        fields=as_fields,
        game_title=game_title,
        listed=listed,
        news=news_of,
        passages=passages,
        purchases_joined=purchases_joined,
    )
    environment.tests.update(refusal=lambda error: isinstance(error, Refusal))
    environment.globals.update(
        address=address,
        asset=lambda name: f"/static/{name}?v={_asset(name)[1]}",
        form_token=lambda: _form_token(app.secret_key, browser_secret()),
        entry_address=lambda number: f"/entries/{number}",
        here=here,
        new_key=lambda: secrets.token_urlsafe(12),
        left=kept.take,
        span=span,
    )
    app.context_processor(lambda: {"gate": g.get("gate")})
    app.add_url_rule("/static/<name>", "asset", _send_asset)


@lru_cache(maxsize=1024)
def _form_token(signing_key: str, browser: str) -> str:
    """Flask-WTF finds both for itself. Its token never expires here, so it is signed only once."""
    return str(generate_csrf())


def address(path: str, /, **query: Any) -> str:
    fields = as_fields({name: value for name, value in query.items() if value not in ("", None)})
    return f"{path}?{'&'.join(map(_encoded, fields))}" if fields else path


@lru_cache(maxsize=1024)
def _encoded(field: tuple[str, str]) -> str:
    """The rows of a list have mostly the same ones."""
    return urlencode([field])


def here(**changes: Any) -> str:
    """This page's address, with some of its query changed, or taken away by None."""
    if not (changes or request.query_string):  # Every row of a list asks.
        return request.path
    return address(request.path, **request.args.to_dict(flat=False) | changes)


def changed_address(other: str, /, **changes: Any) -> str:
    """The same for another page."""
    parts = urlsplit(other)
    return address(parts.path, **parse_qs(parts.query, keep_blank_values=True) | changes)


def passages(entries: Iterable[EntryView]) -> list[Passage]:
    """The same award to several characters is one line."""
    entries = list(entries)
    joined = list(passages_of(Chapter(0, "", 1, entries, [])))
    told = {each.entry.number for each in joined}
    # A chapter leaves the start of its game session to the heading, which these lists lack.
    starts = (e for e in entries if e.kind == "session-started" and e.number not in told)
    order = {entry.number: index for index, entry in enumerate(entries)}
    joined += (Passage(each, each.number, "") for each in starts)
    return sorted(joined, key=lambda each: order[each.entry.number])


@cache
def _asset(name: str) -> tuple[str, str]:
    """Its text, and a version that changes with it."""
    folder = files(__package__) / "static"
    if name == "app.css":
        text = style_text() + "".join((folder / f"{n}.css").read_text("utf-8") for n in _STYLE)
    else:
        text = (folder / name).read_text("utf-8")
    return text, sha256(text.encode()).hexdigest()[:10]


def _send_asset(name: str) -> Response:
    if name not in _TYPES:
        abort(404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_asset(name)[0], mimetype=_TYPES[name], headers=headers)
