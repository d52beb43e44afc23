"""What the two aggregates share."""

import os

from msgspec import Struct

from xpledger.domain.place import START, Place

ID = r"\A[0-9a-f]{16}\Z"


class Aggregate(Struct, kw_only=True):
    """The state of one stream. `place` is how far along the story it has been folded."""

    id: str
    version: int = 0
    place: Place = START


def new_id() -> str:
    return os.urandom(8).hex()
