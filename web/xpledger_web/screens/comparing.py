"""Two accounts side by side, and what has changed in the past."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import Blank, ComparedRow, Comparison, InputError, NotFound, Sheet, operations
from xpledger_web.buttons import Button, buttons_of, label_for
from xpledger_web.calls import Arguments, Upload
from xpledger_web.context import campaign, gate, referees_only
from xpledger_web.json import encode
from xpledger_web.parameters import FieldError, as_fields
from xpledger_web.screens import query
from xpledger_web.screens.importing import uploaded
from xpledger_web.templating import address

screen = Blueprint("comparing", __name__)

#: A dispute takes no more rows than this, and a page lists no more.
_MOST_ROWS = 200
#: A longer run of rows that agree is shown by its ends.
_LONGEST_RUN = 5
_PASTED = "the pasted log"


class Agreeing(NamedTuple):
    """Stands for rows that agree and are not shown."""

    row_count: int


@screen.get("/compare/characters")
def characters() -> ResponseReturnValue:
    sheet, found, problem = _chosen(), None, None
    try:
        if asked := query.asked("compare", "other"):
            found = gate()("compare", name=sheet.id, **asked, **query.asked("compare", "in_"))
    except (InputError, NotFound) as error:
        problem = error
    rules = gate().read("rules_show")
    page = render_template(
        "compare_characters.html",
        sheet=sheet,
        others=[each for each in gate().party.characters if each.id != sheet.id],
        found=found,
        problem=problem,
        ways=lambda row: list(buttons_of(row.suggestions, ("compare", {}), rules)),
    )
    return page, 400 if problem else 200


@screen.get("/compare")
def own_log() -> ResponseReturnValue:
    sheet = _chosen()
    if "log" not in request.args:
        return render_template("compare_log.html", sheet=sheet)
    options = operations()["compare"].parameters.keys() - {"name", "other", "with_"}
    arguments, file = Arguments(name=sheet.id), None
    try:
        file = campaign().compared_files.get(request.args["log"], gate().person)
        arguments |= query.asked("compare", *options)
        found: Comparison = gate()("compare", **arguments, with_=file)
    except InputError as error:
        ways = list(_ways_to_read(error))
        pasted = file.content.decode() if file and file.name == _PASTED else ""
        page = render_template(
            "compare_log.html", sheet=sheet, problem=error, ways=ways, pasted=pasted
        )
        return page, 400
    rows = found.disputed_rows()
    return render_template(
        "compare_log.html",
        sheet=sheet,
        found=found,
        shown=_shortened(found.rows),
        disputed=[encode(row).decode() for row in rows[:_MOST_ROWS]],
        differing=len(rows),
    )


@screen.post("/compare")
def upload() -> ResponseReturnValue:
    sheet, pasted = _chosen(), request.form.get("pasted", "")
    try:
        if pasted.strip() and request.files.get("file"):
            raise FieldError("file", "Either choose a file or paste the rows, and not both.")
        if not (pasted.strip() or request.files.get("file")):
            raise FieldError("file", "Choose a file, or paste the rows.")
        file = Upload(_PASTED, pasted.encode()) if pasted.strip() else uploaded()
    except InputError as error:
        return render_template("compare_log.html", sheet=sheet, problem=error, pasted=pasted), 400
    token = campaign().compared_files.keep(file, gate().person)
    return redirect(address("/compare", name=sheet.id, log=token, in_=request.form.get("in_")), 303)


@screen.route("/compare/copy", methods=["GET", "POST"])
def copy() -> ResponseReturnValue:
    referees_only()
    shown: dict[str, Any] = {}
    try:
        if request.method == "POST":
            token = campaign().compared_files.keep(uploaded(), gate().person)
            return redirect(address("/compare/copy", copy=token), 303)
        if token := request.args.get("copy", ""):
            file, rules = (
                campaign().compared_files.get(token, gate().person),
                gate().read("rules_show"),
            )
            shown["found"] = gate()("compare", with_=file)
            shown["ways"] = lambda row: list(buttons_of([row.suggestion], ("compare", {}), rules))
    except InputError as error:
        return render_template("compare_copy.html", problem=error), 400
    return render_template("compare_copy.html", **shown)


@screen.get("/changes")
def changes() -> ResponseReturnValue:
    sheet = _chosen() if "name" in request.args or not gate().sees_everyone else None
    found = problem = None
    try:
        if asked := query.asked("changes", "since", "session"):
            asked |= query.asked("changes", "private")
            found = gate()("changes", name=sheet and sheet.id, **asked)
    except InputError as error:
        problem = error
    page = render_template(
        "changes.html",
        sheet=sheet,
        sessions=gate().read("session_list"),
        found=found,
        problem=problem,
        page=query.page(_MOST_ROWS),
    )
    return page, 400 if problem else 200


def _chosen() -> Sheet:
    if not (name := request.values.get("name")):
        raise NotFound("Choose a character first, and compare from their page.")
    sheet: Sheet = gate().read("sheet", name=name)
    return sheet


def _ways_to_read(error: InputError) -> Iterator[Button]:
    """The answers to what the file leaves open. The file itself waits on the server."""
    for each in error.suggestions:
        fields = as_fields({name: v for name, v in each.arguments.items() if name != "with_"})
        if each.operation == "compare" and not any(value in set(Blank) for _, value in fields):
            yield Button(label_for(each), "/compare", fields)


def _shortened(rows: list[ComparedRow]) -> list[ComparedRow | Agreeing]:
    shown: list[ComparedRow | Agreeing] = []
    for agrees, run in groupby(rows, lambda row: row.status == "same"):
        first, *others = run
        if agrees and len(others) >= _LONGEST_RUN and "whole" not in request.args:
            shown += [first, Agreeing(len(others) - 1), others[-1]]
        else:
            shown += [first, *others]
    return shown
