"""An owner's forms for chat notices, which are on the People screen."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from xpledger import InputError
from xpledger_web.context import campaign, gate, owners_only
from xpledger_web.notices.webhook import Format, NotSent
from xpledger_web.screens.people import back_to_people

screen = Blueprint("notices", __name__, url_prefix="/campaign/notices")
screen.before_request(owners_only)

_FORMATS: dict[str, Format] = {"discord": "discord", "slack": "slack"}


@screen.post("/set")
def set_() -> ResponseReturnValue:
    url, format = request.form.get("url", ""), _FORMATS.get(request.form.get("format", ""))
    campaign().notices.set(gate().ledger, url, format, "story" in request.form)
    return back_to_people("From now on, notices go to that webhook.")


@screen.post("/test")
def test() -> ResponseReturnValue:
    try:
        campaign().notices.test()
    except NotSent as error:
        raise InputError(error.code, error.message, error.hint) from None
    return back_to_people("The webhook took a test message.")


@screen.post("/off")
def turn_off() -> ResponseReturnValue:
    campaign().notices.turn_off()
    return back_to_people("Chat notices are off.")
