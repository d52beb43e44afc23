"""The stated limits on an imported file, and the refusals of one that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from xpledger.errors import InputError
from xpledger.suggestions import Suggestion

ROWS = 3_000_000
COLUMNS = 16_384
LINE_BYTES = 1_000_000
#: How far down the header may be, and how many problems are gathered before reading stops.
TITLE_ROWS = 50
PROBLEMS = 1_000


class Sizes(NamedTuple):
    file_bytes: int
    #: These are read whole, so their limits are lower than a text file's.
    unpacked_bytes: int
    workbook_cells: int
    save_bytes: int


_FOR_REFEREES = Sizes(500_000_000, 300_000_000, 10_000_000, 30_000_000)
_FOR_PLAYERS = Sizes(5_000_000, 10_000_000, 200_000, 10_000_000)
_is_from_player = ContextVar("is_from_player", default=False)


@contextmanager
def from_player(is_so: bool = True) -> Iterator[None]:
    """While it lasts, every reader keeps to the smaller sizes."""
    before = _is_from_player.set(is_so)
    try:
        yield
    finally:
        _is_from_player.reset(before)


def largest() -> Sizes:
    return _FOR_PLAYERS if _is_from_player.get() else _FOR_REFEREES


def check(amount: int, most: int, what: str, file: str) -> None:
    if amount > most:
        raise InputError(
            "too-large",
            f"{file} is too large to import: the limit is {most:,} {what}.",
            "Split it by game session, and save each part as CSV.",
        )


def unreadable(file: str, reason: str, *advice: str | Suggestion) -> InputError:
    return InputError("bad-file", f"Cannot read {file}: {reason}.", *advice)
