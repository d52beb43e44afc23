"""Every page of a campaign, linked to one another: an index, the chronicle and each character's."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from xpledger import names
from xpledger.history.view import View
from xpledger.html.folder import Folder
from xpledger.html.frames import Frames
from xpledger.html.page import Links, Pages
from xpledger.html.recaps import PageOf, RecapLines, in_parts, recap_lines
from xpledger.projections.character_page import character_page_of
from xpledger.projections.chronicle import chronicle_of
from xpledger.projections.page_limits import TooLarge
from xpledger.projections.parallel_reads import SessionRange, map_session_ranges, run_on_view_copies
from xpledger.projections.session_recaps import Recap, SessionRecaps
from xpledger.projections.sheet import Sheet
from xpledger.store.parallel import Advance, cores_for, in_runs
from xpledger.store.store import Store

INDEX = "index.html"
_WHOLE, _PART = "chronicle.html", "chronicle-{}.html"
_FIXED_NAMES = re.compile(r"(index|chronicle(-\d+)?)\.html")
_LONGEST_STEM = 40


class Listed(NamedTuple):
    """A game session in the index."""

    session: int
    title: str
    played: str | None
    address: str


class Club:
    """Each page is read in a transaction of its own, from `reading`, so that play can go on.

    The view stays at one entry, so the pages agree with one another all the same.
    """

    def __init__(
        self,
        view: View,
        first: int,
        private: bool,
        written: datetime,
        folder: Folder,
        reading: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self._view, self._first, self._private, self._folder = view, first, private, folder
        self._reading = reading
        streams = [*(each.id for each in view.characters()[0]), *view.accounts()]
        #: The file of each character's page, and of each account's.
        self.characters = {each: file_name(view.name(each) or "", each) for each in streams}
        self._sessions: dict[int, Listed] = {}
        self._addresses: dict[int, str] = {}
        links = Links(self.characters.get, self._addresses.get)
        self._pages = Pages(view, first, private, written, links)
        #: How much `write` has to do: a step for each game session, and one for each character.
        self.steps = view.campaign.session - first + 1 + len(self.characters)

    def write(self, force: bool, advance: Callable[[int], None]) -> None:
        own = set(self.characters.values())
        self._folder.prepare(lambda name: name in own or bool(_FIXED_NAMES.fullmatch(name)), force)
        # The chronicle comes first, since the other pages lead to its parts.
        self._write_chronicle(advance)
        sheets = self._write_characters(advance)
        opening = next((n for n in (_WHOLE, _PART.format(1)) if n in self._folder.written), None)
        sessions = list(self._sessions.values())
        self._write(INDEX, "index", sheets=sheets, sessions=sessions, chronicle=opening)

    def _write_characters(self, advance: Advance) -> list[Sheet]:
        streams, cores = list(self.characters), cores_for(self._view.story.recorded)
        tell = partial(_character_pages, self._first, self._private, self._pages, self._folder)
        works = [
            partial(tell, {stream: self.characters[stream] for stream in run})
            for run in in_runs(streams, cores)
        ]
        sheets = []
        for sheet, size in run_on_view_copies(self._view, works, advance):
            self._folder.written[self.characters[sheet.id]] = size
            sheets.append(sheet)
        return sheets

    def _write_chronicle(self, advance: Callable[[int], None]) -> None:
        """On one page if it fits."""
        try:
            with self._reading():
                whole = chronicle_of(self._view, self._first, self._private)
        except TooLarge:
            self._write_parts(advance)
            return
        self._write(_WHOLE, "chronicle", chronicle=whole, frames=Frames(whole))
        self._list(whole.recaps, _WHOLE)
        advance(self.steps - len(self.characters))

    def _write_parts(self, advance: Callable[[int], None]) -> None:
        reached = self._first
        for number, (recaps, more) in enumerate(pairwise(chain(self._parts(), [[]])), 1):
            name = _PART.format(number)
            earlier = _PART.format(number - 1) if number > 1 else None
            later = _PART.format(number + 1) if more else None
            self._write(name, "part", recaps=recaps, number=number, earlier=earlier, later=later)
            self._list(recaps, name)
            following = more[0].session if more else self._view.campaign.session + 1
            advance(following - reached)
            reached = following

    def _parts(self) -> Iterator[list[RecapLines]]:
        sessions = SessionRange(self._view, self._first, self._view.until)
        tell = partial(_recaps, self._private, self.characters.get)
        with self._reading():
            parts = in_parts(map_session_ranges(sessions, tell, opening=0.08))
        while True:
            with self._reading():
                part = next(parts, None)
            if not part:
                return
            yield part

    def _write(self, name: str, template: str, **values: object) -> None:
        self._folder.written[name] = _write(self._pages, self._folder, name, template, **values)

    def _list(self, recaps: Iterable[Recap | RecapLines], name: str) -> None:
        for each in recaps:
            listed = Listed(each.session, each.title, each.played, f"{name}#session-{each.session}")
            self._sessions.setdefault(each.session, listed)
            self._addresses.setdefault(each.session, listed.address)


def _recaps(private: bool, page_of: PageOf, sessions: SessionRange) -> Iterator[RecapLines]:
    return (recap_lines(recap, page_of) for recap in SessionRecaps(sessions, private))


def _character_pages(
    first: int,
    private: bool,
    pages: Pages,
    folder: Folder,
    files: dict[str, str],
    view: View,
    advance: Advance,
) -> Iterator[tuple[Sheet, int]]:
    """Each sheet, and the size of the page that was written for it."""
    assert isinstance(view.records, Store)
    for stream, name in files.items():
        with view.records.db.atomic():
            page = character_page_of(view, stream, first, private)
        yield page.sheet, _write(pages, folder, name, "character", page=page)
        advance(1)


def _write(pages: Pages, folder: Folder, name: str, template: str, **values: object) -> int:
    page = pages.render(template, stamp=folder.stamp(name), **values)
    # Jinja leaves cycles that hold all that a page showed, and the command line collects none.
    gc.collect(0)
    return folder.write(name, page)


def file_name(name: str, stream: str) -> str:
    """Safe on every system. The id tells namesakes apart, and keeps off names such as "con"."""
    stem = "-".join(re.findall("[a-z0-9]+", names.key(name)))[:_LONGEST_STEM].strip("-")
    return f"{stem or 'character'}-{stream[:12]}.html"
