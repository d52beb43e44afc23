"""JSON with exact amounts, as the command line prints it."""

import msgspec
from flask import Response

encode = msgspec.json.Encoder(decimal_format="number").encode


def as_json(document: object) -> Response:
    return Response(encode(document) + b"\n", mimetype="application/json")
