"""The stated limits on an imported file, and the refusals of one that cannot be read."""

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
#: For a file that a player sends.
SMALL_BYTES, SMALL_UNPACKED_BYTES, SMALL_CELLS = 5_000_000, 10_000_000, 200_000
#: How far down the header may be, and how many problems are gathered before reading stops.
TITLE_ROWS = 50
PROBLEMS = 1_000


def check(amount: int, most: int, what: str, file: str) -> None:
    if amount > most:
        raise InputError(
            "too-large",
            f"{file} is too large to import: the limit is {most:,} {what}.",
            "Split it by game session, and save each part as CSV.",
        )


def unreadable(file: str, reason: str, *advice: str | Suggestion) -> InputError:
    return InputError("bad-file", f"Cannot read {file}: {reason}.", *advice)
