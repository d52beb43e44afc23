"""The one queue of requests."""

from flask import Blueprint, render_template

from xpledger_web.context import gate
from xpledger_web.screens import query

screen = Blueprint("requests", __name__)

_PAGE = 50


@screen.get("/requests")
def queue() -> str:
    page, wants_answered = query.page(_PAGE), query.asked("request_list", "all")
    if wants_answered:
        every = gate()("request_list", all=True, **query.asked("request_list", "name"))
        requests = [each for each in every if each.status != "waiting"][::-1]
    else:
        requests = gate().overview.requests
    return render_template(
        "requests.html",
        requests=page.of(requests),
        total=len(requests),
        answered=bool(wants_answered),
        page=page,
    )
