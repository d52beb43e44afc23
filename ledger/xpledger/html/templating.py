"""The templates' loader, filters and style."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import PackageLoader
from markupsafe import Markup

from xpledger.html import rows
from xpledger.html.chart import chart_of
from xpledger.html.folding import shelves_of
from xpledger.html.recaps import linked_name, recap_lines
from xpledger.projections.presentation import look_of, moment, signature_of, sum_of
from xpledger.projections.statement_by_session import brought_forward, lines_by_session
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


def _markup(write: Callable[..., str]) -> Callable[..., Markup]:
    """A filter from a function that does its own escaping."""
    return lambda *values: Markup(write(*values))


FILTERS: dict[str, Callable[..., Any]] = {
    "brought_forward": brought_forward,
    "chart": chart_of,
    "counted": counted,
    "evenings": lines_by_session,
    "figure": rows.figure,
    "look": look_of,
    "moment": moment,
    "recap_lines": recap_lines,
    "shelves": shelves_of,
    "signature": signature_of,
    "sum_of": sum_of,
    "chart_points": _markup(rows.chart_points),
    "chart_rows": _markup(rows.chart_rows),
    "entry_history": _markup(rows.entry_history),
    "entry_list": _markup(rows.entry_list),
    "entry_number": _markup(rows.entry_number),
    "entry_words": _markup(rows.entry_words),
    "linked_name": _markup(linked_name),
    "session_heading": _markup(rows.session_heading),
    "skill_chances": _markup(rows.skill_chances),
    "statement_session": _markup(rows.statement_session),
}
