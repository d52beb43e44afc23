"""From a viewpoint to HTML files that need nothing else."""

from base64 import b64encode
from collections.abc import Callable
from datetime import datetime
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from xpledger import limits
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.html.frames import Frames
from xpledger.html.templating import FILTERS, asset, style_text, template_loader
from xpledger.projections import page_limits
from xpledger.projections.character_page import character_page_of
from xpledger.projections.chronicle import chronicle_of
from xpledger.projections.entries import Clock
from xpledger.projections.sheet import Terms
from xpledger.store.chain import Receipt
from xpledger.text import without_controls


class Links(NamedTuple):
    """The addresses of the other pages of a folder: by a character's id, and by game session."""

    character: Callable[[str], str | None]
    session: Callable[[int], str | None]


class Pages:
    """Those of one viewpoint, which tell of game session `first` and those after it."""

    def __init__(
        self, view: View, first: int, private: bool, written: datetime, links: Links | None = None
    ) -> None:
        campaign = view.campaign
        if limits.whole(first, "A game session", limits.SESSION, least=0) > campaign.session:
            problem = f"The page cannot begin after game session {campaign.session}, the last here."
            raise InputError("usage", problem)
        # A page rests on all that its viewpoint counts as recorded, and on nothing later.
        seal = seal_of(view.records, view.story.recorded)
        self._shared = {
            "campaign": campaign,
            "terms": Terms.of(campaign),
            "clock": Clock.at(campaign.clock, campaign.days),
            "viewpoint": view.label,
            "as_of": view.story.recorded if view.as_recorded else None,
            "first": first,
            "private": private,
            "written": written.astimezone().date(),
            "last_recorded": seal.at,
            "receipt": Receipt.of(campaign.id, seal),
            "links": links,
            "stamp": "",
        }

    def render(self, template: str, **values: object) -> str:
        html = _environment().get_template(f"report/{template}.html").render(self._shared, **values)
        return without_controls(html, lambda _: "\ufffd")


def page_of(view: View, name: str | None, first: int, private: bool, written: datetime) -> str:
    pages = Pages(view, first, private, written)
    if name is None:
        chronicle = chronicle_of(view, first, private)
        return pages.render("chronicle", chronicle=chronicle, frames=Frames(chronicle))
    stream = view.existing(name).id
    page_limits.check_stream(view, stream, first)
    return pages.render("character", page=character_page_of(view, stream, first, private))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=template_loader(),
        autoescape=True,
        optimized=False,  # Folding constants takes longer than one page gains by it.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    script = asset("page.js")
    environment.globals.update(
        style=Markup(style_text()),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    environment.filters.update(FILTERS)
    return environment
