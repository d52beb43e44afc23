"""Bringing a spreadsheet in: upload, see how it is read and what it will do, and confirm."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from xpledger import Blank, ImportOutcome, InputError, Suggestion, XpledgerError, counted
from xpledger_web.actions import CONTROLS, key_of, tell
from xpledger_web.buttons import buttons_of
from xpledger_web.calls import Arguments, Upload
from xpledger_web.context import UPLOAD_BYTES, campaign, gate, referees_only
from xpledger_web.failures import discreet, status_of
from xpledger_web.jobs import Job
from xpledger_web.json import encode
from xpledger_web.parameters import FieldError, as_fields, from_fields
from xpledger_web.screens.downloads import follow

screen = Blueprint("importing", __name__, url_prefix="/import")
screen.before_request(referees_only)

#: The names of a column's choice, and of how it stood when the page was made, begin so.
_COLUMN, _WAS = "column:", "was:"
_IGNORED, _AND = "ignored", "+"
_ALL_LIKELIEST = "Take the first answer to every question"


@screen.get("")
def choose() -> str:
    return render_template("import.html")


@screen.post("")
def upload() -> ResponseReturnValue:
    try:
        file = uploaded()
    except InputError as error:
        return render_template("import.html", problem=error), 400
    return redirect(f"/import/{campaign().uploads.keep(file)}", 303)


def uploaded(field: str = "file") -> Upload:
    file = request.files.get(field)
    if not file or not file.filename:
        raise FieldError(field, "Choose a file.")
    if len(content := file.read()) > UPLOAD_BYTES:
        abort(413)
    return Upload(file.filename, content)


@screen.route("/<token>", methods=["GET", "POST"])
def review(token: str) -> ResponseReturnValue:
    try:
        file = campaign().uploads.get(token)
    except InputError as error:
        return render_template("import.html", problem=error), 404
    choices = _choices()
    # A choice that was changed since the page was made has not been seen yet.
    if (request.form.get("step"), request.form.get("seen")) != ("confirm", _digest(choices)):
        return _preview(token, file, choices)
    key = key_of(token, choices)
    job = gate().start("import_", file=file, **choices, key=key, expect=request.form["expect"])

    def finish(done: Job) -> ResponseReturnValue:
        try:
            outcome: ImportOutcome = done.result()
        except InputError as error:
            if error.code != "changed":
                raise
            return _preview(token, file, choices, is_afresh=True)
        campaign().last_audit = None  # Rows that break the rules may have come in as they were.
        news = f"Imported {counted(outcome.count, 'entry', 'entries')} from {outcome.file}."
        tell([news[:300]], undo=outcome.entries[0].number if outcome.entries else None)
        return redirect("/", 303)

    return follow(job, finish)


def _preview(
    token: str, file: Upload, choices: Arguments, is_afresh: bool = False
) -> ResponseReturnValue:
    def finish(job: Job) -> ResponseReturnValue:
        shown: dict[str, Any]
        try:
            outcome = job.result()
            shown, status = {"outcome": outcome, "tables": outcome.tables}, 200
            suggestions = outcome.suggestions
        except XpledgerError as error:
            shown, status = {"error": discreet(error), **error.details}, status_of(error)
            # The columns' own choices do what a suggestion to name a column would.
            suggestions = [
                each
                for each in error.suggestions
                if Blank.COLUMN not in each.arguments.get("map", {}).values()
            ]
        questions = [
            (each.message, [_again(one.words, one.added_to(choices)) for one in each.answers])
            for each in shown.pop("questions", [])
        ]
        if questions:
            # The first takes every likeliest answer. The questions' own buttons give the others.
            others = (each for each in suggestions if each.operation != "import_")
            suggestions = [_again(_ALL_LIKELIEST, suggestions[0].arguments), *others]
            suggestions = suggestions if questions[1:] else suggestions[1:]
        buttons = partial(buttons_of, sent=("import_", choices), rules=gate()("rules_show"))
        page = render_template(
            "import_review.html",
            token=token,
            file=file.name,
            choices=choices,
            fields=as_fields(choices),
            receipt=job.receipt,
            seen=_digest(choices),
            is_afresh=is_afresh,
            ways=list(buttons(suggestions)),
            questions=[(message, list(buttons(answers))) for message, answers in questions],
            **shown,
        )
        return page, status

    return follow(gate().start("import_", file=file, **choices, dry_run=True), finish)


def _again(words: str, choices: Arguments) -> Suggestion:
    return Suggestion(words, "import_", choices)


def _digest(choices: Arguments) -> str:
    return sha256(encode(sorted(as_fields(choices)))).hexdigest()


def _choices() -> Arguments:
    sent = request.form
    own = (*CONTROLS, "dry_run", "file")
    fields = [
        (name, value)
        for name, value in sent.items(multi=True)
        if name not in own and not name.startswith((_COLUMN, _WAS))
    ]
    choices = from_fields("import_", fields)
    mapping, ignored = _with_columns(choices.pop("map", {}), choices.pop("ignore", []), sent)
    return choices | {name: v for name, v in (("map", mapping), ("ignore", ignored)) if v}


def _with_columns(
    mapping: dict[str, str], ignored: Sequence[str], sent: MultiDict[str, str]
) -> tuple[dict[str, str], list[str]]:
    """Only the columns whose meaning was changed are named. The importer reads the others."""
    columns = {field: said.split(_AND) for field, said in mapping.items()}
    left_out = list(ignored)
    for name, field in sent.items():
        reference = name.removeprefix(_COLUMN)
        if name.startswith(_COLUMN) and field != sent.get(_WAS + reference):
            for references in (*columns.values(), left_out):
                references[:] = (each for each in references if each != reference)
            if field:
                (left_out if field == _IGNORED else columns.setdefault(field, [])).append(reference)
    return {field: _AND.join(said) for field, said in columns.items() if said}, left_out
