"""Going back to a backup: upload it, see what it lacks, and confirm.

Nothing here reads the campaign through the gate, because it is most needed when that fails.
"""

from pathlib import Path
from threading import Lock

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import Forbidden, InputError, counted
from xpledger_web import recovery
from xpledger_web.actions import tell
from xpledger_web.context import campaign, gate
from xpledger_web.screens.importing import uploaded

screen = Blueprint("recovering", __name__, url_prefix="/recover")

_confirming = Lock()


@screen.before_request
def check() -> None:
    if not gate().may_recover:
        raise Forbidden("Only whoever started the server can do that, to a campaign in a file.")


@screen.get("")
def choose() -> str:
    return render_template("recover.html")


@screen.post("")
def upload() -> ResponseReturnValue:
    try:
        return redirect(f"/recover/{campaign().keep_upload(uploaded())}", 303)
    except InputError as error:
        return render_template("recover.html", problem=error), 400


@screen.route("/<token>", methods=["GET", "POST"])
def review(token: str) -> ResponseReturnValue:
    served = campaign()
    try:
        with _confirming:
            if token in served.recovered:  # A second tap.
                return _done(token)
            file = served.upload(token)
            found = recovery.compare(served.location, served.credentials.campaign, file)
            if request.form.get("expect") != found.receipt:
                is_afresh = "expect" in request.form
                return render_template("recover.html", file=file, found=found, is_afresh=is_afresh)
            served.recovered[token] = recovery.recover(served.location, file)
            served.last_audit = None
            return _done(token)
    except InputError as error:
        return render_template("recover.html", problem=error), 400


def _done(token: str) -> ResponseReturnValue:
    done = campaign().recovered[token]
    entries = counted(done.entries, "entry", "entries")
    lines = [f"The campaign is now as the backup has it, with {entries}."]
    if done.kept:
        lines.append(f"What was there is kept beside it, as {Path(done.kept).name}.")
    tell(lines)
    return redirect("/", 303)
