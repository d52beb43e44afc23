"""The templates' loader, filters and style."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import PackageLoader

from xpledger.html.chart import chart_of
from xpledger.html.folding import shelves_of
from xpledger.projections.passages import in_words
from xpledger.projections.presentation import (
    look_of,
    moment,
    purchases_joined,
    signature_of,
    sum_of,
)
from xpledger.projections.statement_by_session import brought_forward, lines_by_session
from xpledger.rules.currencies import Amount, tidy
from xpledger.text import counted

_STYLE = ("page", "party", "grid", "entries", "sheet", "chart", "statement", "club", "print")


def template_loader() -> PackageLoader:
    """Its templates are all in `shared/` and `report/`, so they can stand beside others."""
    return PackageLoader(__package__)


@cache
def style_text() -> str:
    """The whole style sheet: light, dark and for print."""
    return "".join(asset(f"style/{part}.css") for part in _STYLE)


def asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _figure(value: Amount, sign: str = "") -> str:
    return f"{tidy(value):{sign},}".replace("-", "−")


FILTERS: dict[str, Callable[..., Any]] = {
    "brought_forward": brought_forward,
    "chart": chart_of,
    "counted": counted,
    "evenings": lines_by_session,
    "figure": _figure,
    "in_words": in_words,
    "look": look_of,
    "moment": moment,
    "purchases_joined": purchases_joined,
    "shelves": shelves_of,
    "signature": signature_of,
    "sum_of": sum_of,
}
