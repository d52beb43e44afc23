"""The Campaign screen: its characters and game sessions."""

import os

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from xpledger import Forbidden, is_url, without_password
from xpledger_web.context import campaign, gate, host, referees_only
from xpledger_web.login import hand_over
from xpledger_web.screens import query

screen = Blueprint("overview", __name__)

_CHARACTERS, _SESSIONS = 30, 12


@screen.get("/campaign")
def overview() -> str:
    referees_only()
    where = campaign().location
    page, sessions_page = query.page(_CHARACTERS), query.page(_SESSIONS, "sessions")
    sheets = gate()("character_list", limit=page.size + 1, offset=page.offset)
    sessions = gate()("session_list")[:0:-1]  # Game session 0 is only the time before play.
    return render_template(
        "campaign.html",
        sheets=sheets[: page.size],
        page=page,
        total=page.offset + len(sheets),
        sessions=sessions_page.of(sessions),
        sessions_page=sessions_page,
        session_count=len(sessions),
        location=without_password(where) if is_url(where) else os.path.abspath(where),
    )


@screen.get("/campaigns")
def all_campaigns() -> ResponseReturnValue:
    if not (gate().person.launch and host().desktop):
        raise Forbidden("Only whoever started the application can see its campaigns.")
    return hand_over(host().lobby_link())


@screen.post("/campaign/leave-demo")
def leave_demo() -> ResponseReturnValue:
    if not (gate().person.launch and campaign().is_demo):
        raise Forbidden("Only whoever started the server can leave the demo.")
    gate().close()
    return hand_over(host().open())
