"""One JSON object on standard output. A list that is still being read is written as it comes."""

import sys
from collections.abc import Iterator, Mapping
from itertools import islice

import msgspec

from xpledger import without_controls

_encoder = msgspec.json.Encoder(decimal_format="number")


def _encode(value: object) -> bytes:
    try:
        return _encoder.encode(value)
    except UnicodeEncodeError:  # An error may quote bytes of the command line that are not text.
        import json

        return json.dumps(msgspec.to_builtins(value)).encode()


def write_json(data: object) -> None:
    """A value may be an iterator, or a function to call once the values before it are written."""
    fields = data if isinstance(data, Mapping) else msgspec.structs.asdict(data)  # type: ignore[arg-type]
    separator = b"{"
    for key, value in fields.items():
        if value is msgspec.UNSET:
            continue
        _write(separator + _encode(key) + b":")
        separator = b","
        if not isinstance(value, Iterator):
            _write(_encode(value() if callable(value) else value))
            continue
        opening = b"["
        for first in value:
            page = [first, *islice(value, 0 if hasattr(first, "entries") else 500)]
            _write(opening + _encode(page)[1:-1])
            opening = b","
        _write(b"[]" if opening == b"[" else b"]")
    _write(b"}\n")


def _write(chunk: bytes) -> None:
    if not chunk.isascii():
        chunk = without_controls(chunk.decode(), lambda each: f"\\u{ord(each):04x}").encode()
    sys.stdout.buffer.write(chunk)
