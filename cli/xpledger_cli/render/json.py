"""One JSON object on standard output. A list that is still being read is written as it comes."""

import sys
from collections.abc import Iterable, Iterator, Mapping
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


def encoded_runs(items: Iterable[object], length: int = 500) -> Iterator[bytes]:
    items = iter(items)
    while run := list(islice(items, length)):
        yield _encode(run)[1:-1]


def write_json(data: object) -> None:
    """A value may be a function, to call once the values before it are written.

    A long list may come as an iterator of the runs that `encoded_runs` gives.
    """
    fields = data if isinstance(data, Mapping) else msgspec.structs.asdict(data)  # type: ignore[arg-type]
    separator = b"{"
    for key, value in fields.items():
        if value is msgspec.UNSET:
            continue
        _write(separator + _encode(key) + b":")
        separator = b","
        value = value() if callable(value) else value
        if not isinstance(value, Iterator):
            _write(_encode(value))
            continue
        opening = b"["
        for run in value:
            _write(opening + run)
            opening = b","
        _write(b"[]" if opening == b"[" else b"]")
    _write(b"}\n")


def _write(chunk: bytes) -> None:
    if not chunk.isascii():
        chunk = without_controls(chunk.decode(), lambda each: f"\\u{ord(each):04x}").encode()
    sys.stdout.buffer.write(chunk)
