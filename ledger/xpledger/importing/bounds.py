"""The stated limits on an imported file, and the refusals of one that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from xpledger.errors import InputError
from xpledger.suggestions import Suggestion

ROWS = 3_000_000
COLUMNS = 16_384
FILE_BYTES = 500_000_000
LINE_BYTES = 1_000_000
#: These are read whole, so their limits are lower than a text file's.
UNPACKED_BYTES = 300_000_000
WORKBOOK_CELLS = 10_000_000
SAVE_BYTES = 30_000_000
#: What takes the place of those limits, for a file that a player sends.
_FOR_PLAYERS = {
    FILE_BYTES: 5_000_000,
    UNPACKED_BYTES: 10_000_000,
    WORKBOOK_CELLS: 200_000,
    SAVE_BYTES: 10_000_000,
}
#: How far down the header may be, and how many problems are gathered before reading stops.
TITLE_ROWS = 50
PROBLEMS = 1_000

is_from_player = ContextVar("is_from_player", default=False)


@contextmanager
def from_player(is_so: bool = True) -> Iterator[None]:
    """While it lasts, every reader keeps to the smaller limits."""
    before = is_from_player.set(is_so)
    try:
        yield
    finally:
        is_from_player.reset(before)


def in_force(most: int) -> int:
    return _FOR_PLAYERS.get(most, most) if is_from_player.get() else most


def check(amount: int, most: int, what: str, file: str) -> None:
    if amount > (most := in_force(most)):
        raise InputError(
            "too-large",
            f"{file} is too large to import: the limit is {most:,} {what}.",
            "Split it by game session, and save each part as CSV.",
        )


def unreadable(file: str, reason: str, *advice: str | Suggestion) -> InputError:
    return InputError("bad-file", f"Cannot read {file}: {reason}.", *advice)
