"""One game: a table that played on a day of its own."""

import datetime

from msgspec import Struct


class Game(Struct, frozen=True, array_like=True, gc=False):
    """Every entry of a game carries this. `id` is the number of the first that was recorded."""

    id: int
    title: str
    date: datetime.date
