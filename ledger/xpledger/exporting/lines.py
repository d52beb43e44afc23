"""The lines of the lossless export, as docs/format.md gives them."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from xpledger.domain.aggregate import ID


class ExportLine(Struct, tag_field="line", forbid_unknown_fields=True, gc=False):
    pass


class Heading(ExportLine, tag="xpledger"):
    """The first line. It says where the file ends, so one that was cut short is known."""

    format: int
    campaign: Annotated[str, Meta(pattern=ID)]
    receipt: str
    private_notes: int


class EventLine(ExportLine, tag="event"):
    """An entry's event or a seal. A seal finds damage to its batch, and `check` the very line."""

    stream: str
    topic: str
    check: str
    payload: Raw


class NoteLine(ExportLine, tag="private-note"):
    digest: str
    salt: str
    text: str


def check_of(digest: bytes) -> str:
    return digest[:4].hex()
