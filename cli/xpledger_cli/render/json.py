"""One JSON object on standard output. A list that is still being read is written as it comes."""

import re
import sys
from collections.abc import Iterator, Mapping
from itertools import islice

import msgspec

_encode = msgspec.json.Encoder(decimal_format="number").encode
# In UTF-8, what JSON leaves unescaped and a terminal would obey: C1 controls and reordering marks.
_OBEYED = rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]"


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
        chunk = re.sub(_OBEYED, lambda found: b"\\u%04x" % ord(found[0].decode()), chunk)
    sys.stdout.buffer.write(chunk)
