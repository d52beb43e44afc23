"""From a viewpoint to one HTML file that needs nothing else."""

from base64 import b64encode
from datetime import datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from xpledger import limits
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.html.chart import chart_of
from xpledger.html.frames import Frames
from xpledger.projections.character_page import character_page_of
from xpledger.projections.chronicle import chronicle_of
from xpledger.projections.entries import Clock
from xpledger.projections.recap import in_words, passages_of
from xpledger.store.chain import Receipt
from xpledger.text import without_controls

_STYLE = ("page", "party", "grid", "entries", "character", "print")


def page_of(view: View, name: str | None, first: int, private: bool) -> str:
    campaign = view.campaign
    if limits.whole(first, "A game session", limits.SESSION, least=0) > campaign.session:
        raise InputError(
            "usage", f"The page cannot begin after game session {campaign.session}, the last here."
        )
    shared = {
        "campaign": campaign,
        "clock": Clock.at(campaign.clock, campaign.days),
        "viewpoint": view.label,
        "first": first,
        "private": private,
        # The page rests on all that its viewpoint counts as recorded, and on nothing later.
        "receipt": Receipt.of(campaign.id, seal_of(view.records, view.story.recorded)),
    }
    template = _environment().get_template
    if name is None:
        chronicle = chronicle_of(view, first, private)
        html = template("chronicle.html").render(
            shared, chronicle=chronicle, frames=Frames(chronicle)
        )
    else:
        page = character_page_of(view, view.existing(name), first, private)
        html = template("character.html").render(shared, page=page, chart=chart_of(page.xp))
    return without_controls(html, lambda _: "\ufffd")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    script = _asset("replay.js")
    environment.globals.update(
        style=Markup().join(_asset(f"style/{part}.css") for part in _STYLE),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    environment.filters.update(
        figure=_figure, moment=_moment, in_words=in_words, passages=passages_of
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / name).read_text("utf-8"))


def _figure(value: int | str, sign: str = "") -> str:
    return value if isinstance(value, str) else f"{value:{sign},}".replace("-", "−")


def _moment(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"
