"""Every write from a page: its form, its preview and its refusal."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec
from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import Forbidden, NotFound, XpledgerError, operations
from xpledger_web import kept
from xpledger_web.buttons import buttons_of
from xpledger_web.calls import Arguments
from xpledger_web.context import back, gate
from xpledger_web.failures import discreet, status_of
from xpledger_web.forms import Form
from xpledger_web.news import banner_of
from xpledger_web.parameters import FieldError, as_fields, check_is_whole, from_fields
from xpledger_web.previews import Preview, confirm, preview
from xpledger_web.templating import changed_address
from xpledger_web.typed import Values, check_additions, plain_values
from xpledger_web.wording import action_of

screen = Blueprint("actions", __name__)

#: With one of these a write changes the past, and so is always seen first, as a correction is.
_REACHING = ("session", "before", "cascade", "reprice", "opening", "take")
#: A form's fields that are no parameters.
CONTROLS = ("csrf_token", "back", "key", "expect", "seen", "step", "keep")


@screen.get("/do/<operation>")
def form(operation: str) -> ResponseReturnValue:
    _check(operation)
    return _form_page(operation, plain_values(request.args))


@screen.post("/do/<operation>")
def submit(operation: str) -> ResponseReturnValue:
    _check(operation)
    sent, arguments = plain_values(request.form), Arguments()
    if sent.get("step") == "edit":
        return _form_page(operation, sent)
    try:
        arguments = _arguments(operation, sent)
        key = key_of(operation, arguments)
        if "expect" in sent:
            result = confirm(gate(), operation, arguments, key, sent["expect"], sent.get("seen"))
        elif sent.get("step") == "preview" or _reaches_back(operation, arguments):
            result = preview(gate(), operation, arguments)
        else:
            result = gate()(operation, **arguments, key=key)
    except (Forbidden, NotFound):
        raise
    except XpledgerError as error:
        return _form_page(operation, sent, discreet(error), arguments), status_of(error)
    if isinstance(result, Preview):
        return render_template(
            "preview.html",
            operation=operation,
            action=action_of(operation, gate()("rules_show")),
            preview=result,
            fields=as_fields(arguments),
            is_afresh="seen" in sent,
            before=arguments.get("before"),
            back=_onward(),
        )
    tell(**banner_of(result, operation, arguments))
    return redirect(_onward(), 303)


def key_of(operation: str, arguments: Arguments) -> str:
    """A second tap sends the same form again. The same form with other values is a new write."""
    if not request.form.get("key"):
        abort(400, "That form is not whole. Load the page again.")
    sent = [request.form["key"], operation, as_fields(arguments)]
    return sha256(msgspec.json.encode(sent)).hexdigest()[:32]


def tell(lines: list[str], **more: Any) -> None:
    """For the next page to show, once."""
    kept.leave("news", {"lines": lines, **more})


def _onward() -> str:
    """A form can `keep` some of its fields in the address that it leads back to."""
    fields = {name: request.form.getlist(name) for name in request.form.getlist("keep")}
    return changed_address(back(), **fields) if fields else back()


def _check(operation: str) -> None:
    if not gate().check(operation).title:
        abort(404)


def _arguments(operation: str, values: Values) -> Arguments:
    check_additions(values)
    sent = values.items(multi=True)
    arguments = from_fields(operation, (each for each in sent if each[0] not in CONTROLS))
    declared = gate().check(operation, arguments)
    if "dry_run" in arguments:
        raise FieldError("dry_run", "A form has a preview instead.")
    check_is_whole(declared, arguments)
    is_for_a_group = (
        gate().may(operation, "party") and {"party", "table", "everyone"} & arguments.keys()
    )
    if "names" in declared.parameters and not ("names" in arguments or is_for_a_group):
        raise FieldError("names", "Tick at least one character.")
    return arguments


def _reaches_back(operation: str, arguments: Arguments) -> bool:
    return operations()[operation].corrects or any(name in arguments for name in _REACHING)


def _form_page(
    operation: str,
    values: Values,
    error: XpledgerError | None = None,
    arguments: Arguments | None = None,
) -> str:
    suggestions, sent = error.suggestions if error else [], (operation, arguments or {})
    subject = None
    if "entry" in values:
        with suppress(XpledgerError):
            subject = gate()("show", entry=values.get("entry", 0, int))
    return render_template(
        "form.html",
        form=Form(gate(), operation, values, error),
        error=error,
        ways=list(buttons_of(suggestions, sent, gate()("rules_show"))),
        subject=subject,
        is_correction=operations()[operation].corrects,
        back=_onward(),
    )
