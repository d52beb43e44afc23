"""A file's rows, to be read back in any order. Those of a long file are kept on disk."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, dropwhile, groupby, islice
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from msgspec import msgpack

from xpledger.domain.character import Balance
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.rows import CHECKS, FOOTER, OPENING, RUNNING, Order, Row
from xpledger.lazy import lazy

K = TypeVar("K")
#: Where some rows are in the file: their start and their length.
_Page = tuple[int, int]
#: Where a row comes in the story: its game session, whether it is a footer, its day and its log.
_Time = tuple[int, bool, str, int]

_PAGE, _SORTED_AT_ONCE = 2_000, 50_000
_BYTES_IN_MEMORY = 4_000_000
_kind, _role = attrgetter("kind"), attrgetter("role")
_encode, _decode = msgpack.Encoder(enc_hook=str).encode, msgpack.Decoder(list[Row]).decode


class Spool(ExitStack):
    """Most files are in order, and are just read back. For any other use, rows go into piles."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self._name = file
        self._file = self.enter_context(SpooledTemporaryFile(_BYTES_IN_MEMORY))  # noqa: SIM115
        self.count = self._entries = 0
        #: Whether any row states a balance, and whether any includes the rows before it.
        self.has_checks = self.has_totals_so_far = False
        #: Each character who has a row, with their earliest game session.
        self.earliest: dict[str, int] = {}
        self._logs: list[tuple[list[_Page], Order]] = []

    def add(self, rows: Iterator[Row], order: Callable[[], Order] = Order) -> None:
        """A log, whose order is known once its rows have been read."""
        earliest, pages = self.earliest, []
        while page := list(islice(rows, _PAGE)):
            for number, row in enumerate(page, self.count):
                row.number, session = number, row.session
                if session < earliest.setdefault(row.who, session):
                    earliest[row.who] = session
            kinds, has_opening = Counter(map(_kind, page)), OPENING in map(_role, page)
            checks = sum(kinds[each] for each in CHECKS)
            self.has_checks |= has_opening or checks > 0
            self.has_totals_so_far |= has_opening or RUNNING in kinds
            self.count, self._entries = self.count + len(page), self._entries + len(page) - checks
            bounds.check(self._entries, bounds.ROWS, "entries", self._name)
            pages.append(self._write(page))
        self._logs.append((pages, order()))

    def as_read(self) -> Iterator[Row]:
        return self._read(page for pages, _ in self._logs for page in pages)

    def of(self, who: str) -> Iterator[Row]:
        """In the order of the story, as is `since`."""
        return self._read(self._by_character.get(who, ()))

    def since(self, session: int) -> Iterator[Row]:
        if len(self._logs) == 1 and self._logs[0][1].is_kept:
            return dropwhile(lambda row: row.session < session, self.as_read())
        times = sorted(time for time in self._by_time if time[0] >= session)
        return self._read(page for time in times for page in self._by_time[time])

    @lazy
    def sums(self) -> dict[tuple[str, str], Balance]:
        """What the rows add up to, by character and currency."""
        sums: dict[tuple[str, str], Balance] = defaultdict(Balance)
        for row in self.as_read():
            row.add_to(sums[row.who, row.currency])
        return dict(sums)

    @lazy
    def _by_character(self) -> dict[str, list[_Page]]:
        return self._piles(self.since(0), attrgetter("who"))

    @lazy
    def _by_time(self) -> dict[_Time, list[_Page]]:
        piles: dict[_Time, list[_Page]] = {}
        for log, (pages, order) in enumerate(self._logs):
            rows = self._upwards(pages) if order.backwards else self._read(pages)
            found = self._piles(rows, _day if order.by_day else _session)
            piles |= {(*time, log): pile for time, pile in found.items()}
        return piles

    def _upwards(self, pages: list[_Page]) -> Iterator[Row]:
        """The last line first. The figures of one line keep their order."""
        rows = (row for page in reversed(pages) for row in reversed(self._page(page)))
        for _, line in groupby(rows, attrgetter("line")):
            yield from reversed(list(line))

    def _piles(self, rows: Iterator[Row], key: Callable[[Row], K]) -> dict[K, list[_Page]]:
        """The rows that share each key, in the order in which they came."""
        piles: dict[K, list[_Page]] = defaultdict(list)
        while True:
            some: dict[K, list[Row]] = defaultdict(list)
            for row in islice(rows, _SORTED_AT_ONCE):
                some[key(row)].append(row)
            if not some:
                return piles
            for each, page in some.items():
                piles[each].append(self._write(page))

    def _write(self, rows: list[Row]) -> _Page:
        try:
            page = self._file.seek(0, os.SEEK_END), self._file.write(_encode(rows))
            self._file.flush()
        except OSError as error:
            message = f"The rows cannot be kept in the temporary folder: {error}."
            raise InputError("cannot-write", message) from error
        return page

    def _read(self, pages: Iterable[_Page]) -> Iterator[Row]:
        return chain.from_iterable(map(self._page, pages))

    def _page(self, page: _Page) -> list[Row]:
        self._file.seek(page[0])
        return _decode(self._file.read(page[1]))


def _session(row: Row) -> tuple[int, bool, str]:
    return row.session, row.role == FOOTER, ""


def _day(row: Row) -> tuple[int, bool, str]:
    return row.session, row.role == FOOTER, row.day
