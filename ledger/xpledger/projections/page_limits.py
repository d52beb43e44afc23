"""How much one page can hold. A refusal names options that make the page fit."""

from collections.abc import Iterable
from itertools import islice

from xpledger.domain.entry import Entry
from xpledger.domain.fold import by_place
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.projections.session_ends import SessionEnd, session_ends
from xpledger.suggestions import Blank, Suggestion, retry, suggest

MOST_ENTRIES = 20_000
MOST_SESSIONS = 1_000
MOST_CHARACTERS = 200
#: Characters times game sessions: the cells of the grid, and the sheets behind the slider.
MOST_SHEETS = 10_000
_ALL = suggest("To write every page, into a folder", "report_all", output="pages")


class TooLarge(InputError):
    def __init__(self, message: str, *ways: Suggestion) -> None:
        super().__init__("too-large", message, *ways)


def check_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise TooLarge(
            f"A chronicle can hold {MOST_CHARACTERS:,} characters, and this campaign has more.",
            retry("To write one character's page", name=Blank.NAME),
            _ALL,
        )


def check_stream(view: View, stream: str, first: int) -> None:
    events = view.story.events(stream)
    within = (e for e in events if first <= e.session and e.place <= view.until)
    session_ends_that_fit(view, first, sorted(within, key=by_place, reverse=True), 1)


def session_ends_that_fit(
    view: View, first: int, newest_first: Iterable[Entry], characters: int
) -> list[SessionEnd]:
    """Refuses a page that is too large, having read no more entries than one holds."""
    entries = list(islice(newest_first, MOST_ENTRIES + 1))
    ends = session_ends(view, first, (entry.session for entry in entries))
    most = min(MOST_SESSIONS, MOST_SHEETS // max(characters, 1))
    beyond = entries[-1] if len(entries) > MOST_ENTRIES else None
    if beyond is None and len(ends) <= most:
        return ends
    start = max(ends[-most:][0].session, beyond.session + 1 if beyond else 0)
    room = f"{MOST_ENTRIES:,} entries" if beyond else f"{most:,} game sessions of this campaign"
    if start > ends[-1].session:
        words = f"Game session {ends[-1].session} alone has more. To end the page sooner"
        ways = [retry(words, session=None, day=None, as_then=None, entry=Blank.NUMBER)]
    else:
        ways = [retry("For the latest game sessions", from_=start)]
    if characters > 1:
        ways.append(retry("To write one character's page", name=Blank.NAME))
    raise TooLarge(f"A page can hold {room}, and this one would have more.", *ways, _ALL)
