"""How much one page can hold. A refusal names options that make the page fit."""

from collections.abc import Iterable, Sequence
from itertools import islice

from xpledger.domain.events.base import Entry
from xpledger.errors import InputError

MOST_ENTRIES = 20_000
MOST_SESSIONS = 1_000
MOST_CHARACTERS = 200
#: Characters times game sessions: the cells of the grid, and the sheets behind the slider.
MOST_SHEETS = 10_000


def check_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise InputError(
            "too-large",
            f"A chronicle can hold {MOST_CHARACTERS:,} characters, and this campaign has more.",
            "Write a page for each character: xpledger report NAME -o PATH",
        )


def check_extent(newest_first: Iterable[Entry], sessions: Sequence[int], characters: int) -> None:
    """Reads no more entries than a page holds, however many there are."""
    most = min(MOST_SESSIONS, MOST_SHEETS // max(characters, 1))
    beyond = next(islice(newest_first, MOST_ENTRIES, None), None)
    if beyond is None and len(sessions) <= most:
        return
    first = max(sessions[-most:][0], beyond.session + 1 if beyond else 0)
    room = f"{MOST_ENTRIES:,} entries" if beyond else f"{most:,} game sessions of this campaign"
    if first > sessions[-1]:
        hint = (
            f"Game session {sessions[-1]} alone has more. "
            "End the page sooner with --session S or --entry N"
        )
    else:
        hint = (
            f"Add --from {first} for the latest game sessions. "
            "For earlier ones, add --from S with --session S for the last of them"
        )
    others = ", or name one character" if characters > 1 else ""
    raise InputError(
        "too-large", f"A page can hold {room}, and this one would have more.", f"{hint}{others}."
    )
