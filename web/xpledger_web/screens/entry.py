"""One entry, with all that was recorded about it, and the ways to put it right."""

from flask import Blueprint, render_template

from xpledger import EntryDetail
from xpledger_web.context import gate
from xpledger_web.previews import standing_version
from xpledger_web.screens import query

screen = Blueprint("entry", __name__)


@screen.get("/entries/<int(max=2000000000):number>")
def entry(number: int) -> str:
    private = query.asked("show", "private")
    detail: EntryDetail = gate()("show", entry=number, **private)
    origin = detail.amends or detail.number
    standing = standing_version(detail)
    if standing and standing.number != detail.number:  # Either number leads to what now stands.
        detail = gate()("show", entry=standing.number, **private)
    is_referee = gate().person.is_referee
    return render_template(
        "entry.html",
        detail=detail,
        asked=number,
        standing=standing,
        amendable=gate()("amendable", entry=number) if is_referee else [],
        disputes=[
            each
            for each in gate().overview.disputes
            if origin in (each.entry.amends or each.entry.number, each.opened.number)
        ],
        requests=[each for each in gate().overview.requests if each.entry == origin],
    )
