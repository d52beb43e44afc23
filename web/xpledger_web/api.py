"""`GET /api/METHOD?...` reads, and `POST /api/METHOD` with a JSON object writes."""

from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from xpledger import InputError, Log
from xpledger_web.calls import Arguments
from xpledger_web.context import gate
from xpledger_web.json import as_json
from xpledger_web.parameters import check_is_whole, from_fields, from_json
from xpledger_web.screens.downloads import download
from xpledger_web.screens.importing import uploaded

screen = Blueprint("api", __name__)

_decode = msgspec.json.Decoder(dict[str, Any], float_hook=Decimal).decode
_HEADERS = {"key": "Idempotency-Key", "expect": "If-Match"}
_MOST_LEVELS = 20


@screen.route("/api/<operation>", methods=["GET", "POST"])
def call(operation: str) -> Response:
    declared = gate().check(operation)
    if declared.is_write and request.method != "POST":
        abort(405, "A write is a POST.")
    arguments = _posted(operation) if request.method == "POST" else _asked(operation)
    check_is_whole(gate().check(operation, arguments), arguments)
    result = gate()(operation, **arguments)
    if isinstance(result, Path):
        return download(operation, arguments, result)
    if isinstance(result, Log):
        result = replace(result, entries=list(result.entries))
    return as_json({declared.gives: result} if declared.gives else result)


def _asked(operation: str) -> Arguments:
    return from_fields(operation, request.args.items(multi=True))


def _posted(operation: str) -> Arguments:
    if request.args:
        raise InputError("usage", "A POST has its parameters in its body, and not in its address.")
    if request.mimetype == "multipart/form-data" and request.files:
        arguments = from_fields(operation, request.form.items(multi=True))
        arguments |= from_json(operation, {name: uploaded(name) for name in request.files})
    else:
        try:
            arguments = from_json(operation, _shallow(_decode(request.get_data() or b"{}")))
        except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError) as error:
            raise InputError("usage", f"The body has to be a JSON object: {error}.") from None
    sent = {n: request.headers[h].strip('"') for n, h in _HEADERS.items() if h in request.headers}
    return arguments | from_json(operation, sent)


def _shallow(value: Any, levels: int = _MOST_LEVELS) -> Any:
    if isinstance(value, dict | list):
        if not levels:
            raise InputError("usage", f"The body is nested more than {_MOST_LEVELS} deep.")
        for each in value.values() if isinstance(value, dict) else value:
            _shallow(each, levels - 1)
    return value
