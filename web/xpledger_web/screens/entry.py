"""One entry, with all that was recorded about it, and the ways to put it right."""

from flask import Blueprint, render_template

from xpledger import EntryDetail
from xpledger_web.context import gate
from xpledger_web.screens import query

screen = Blueprint("entry", __name__)


@screen.get("/entries/<int(max=2000000000):number>")
def entry(number: int) -> str:
    detail: EntryDetail = gate()("show", entry=number, **query.asked("show", "private"))
    origin = detail.amends or detail.number
    versions = [e for e in (detail, *detail.history) if (e.amends or e.number) == origin]
    is_referee = gate().person.is_referee
    return render_template(
        "entry.html",
        detail=detail,
        standing=next((each for each in versions if each.status == "standing"), None),
        amendable=gate()("amendable", entry=number) if is_referee else [],
        disputes=[
            each
            for each in gate().overview.disputes
            if origin in (each.entry.amends or each.entry.number, each.opened.number)
        ],
        requests=[each for each in gate().overview.requests if each.entry == origin],
    )
