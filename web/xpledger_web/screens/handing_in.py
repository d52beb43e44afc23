"""Handing in a character as a Chummer save. It fills in the sheet, which the player then sends."""

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from xpledger_web.context import gate
from xpledger_web.screens.importing import uploaded
from xpledger_web.templating import address

screen = Blueprint("handing_in", __name__)

_LONGEST_NOTE = 1_500


@screen.get("/hand-in")
def upload() -> str:
    return render_template("handing_in.html")


@screen.post("/hand-in")
def read_save() -> ResponseReturnValue:
    saved = gate()("character_in_save", file=uploaded())
    note = " ".join(["From a Chummer save.", *saved.notices])[:_LONGEST_NOTE]
    sheet = {"skills": saved.skills, "xp": saved.xp or None, "credits": saved.credits or None}
    form = address(
        "/do/request_character", name=saved.name, race=saved.race, **sheet, note=note, back="/"
    )
    return redirect(form, 303)
