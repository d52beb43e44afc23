"""Every page of a campaign, linked to one another: an index, the chronicle and each character's."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import chain, pairwise
from typing import NamedTuple

from xpledger import names
from xpledger.history.view import View
from xpledger.html.folder import Folder
from xpledger.html.frames import Frames
from xpledger.html.page import Links, Pages
from xpledger.projections.character_page import character_page_of
from xpledger.projections.chronicle import chronicle_of
from xpledger.projections.extent import TooLarge
from xpledger.projections.retelling import Recap, Retelling, in_parts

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
        self.characters = {each.id: file_name(each.name, each.id) for each in view.characters()[0]}
        self._sessions: dict[int, Listed] = {}
        links = Links(self.characters.get, self._address_of)
        self._pages = Pages(view, first, private, written, links)
        #: How much `write` has to do: a step for each game session, and one for each character.
        self.steps = view.campaign.session - first + 1 + len(self.characters)

    def write(self, force: bool, advance: Callable[[int], None]) -> None:
        own = set(self.characters.values())
        self._folder.prepare(lambda name: name in own or bool(_FIXED_NAMES.fullmatch(name)), force)
        # The chronicle comes first, since the other pages lead to its parts.
        self._write_chronicle(advance)
        sheets = []
        for stream, name in self.characters.items():
            with self._reading():
                page = character_page_of(self._view, stream, self._first, self._private)
            self._write(name, "character", page=page)
            sheets.append(page.sheet)
            advance(1)
        opening = next((n for n in (_WHOLE, _PART.format(1)) if n in self._folder.written), None)
        sessions = list(self._sessions.values())
        self._write(INDEX, "index", sheets=sheets, sessions=sessions, chronicle=opening)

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

    def _parts(self) -> Iterator[list[Recap]]:
        parts = in_parts(Retelling(self._view, self._first, self._private))
        while True:
            with self._reading():
                part = next(parts, None)
            if not part:
                return
            yield part

    def _write(self, name: str, template: str, **values: object) -> None:
        page = self._pages.render(template, stamp=self._folder.stamp(name), **values)
        self._folder.write(name, page)
        # Jinja leaves cycles that hold all that a page showed, and the command line collects none.
        gc.collect(0)

    def _list(self, recaps: list[Recap], name: str) -> None:
        for each in recaps:
            listed = Listed(each.session, each.title, each.played, f"{name}#session-{each.session}")
            self._sessions.setdefault(each.session, listed)

    def _address_of(self, session: int) -> str | None:
        return self._sessions[session].address if session in self._sessions else None


def file_name(name: str, stream: str) -> str:
    """Safe on every system. The id tells namesakes apart, and keeps off names such as "con"."""
    stem = "-".join(re.findall("[a-z0-9]+", names.key(name)))[:_LONGEST_STEM].strip("-")
    return f"{stem or 'character'}-{stream[:12]}.html"
