"""A file's rows, to be read back in any order. All but the first are kept on disk."""

import os
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, dropwhile, islice
from typing import IO

from msgspec import msgpack

from xpledger.domain.character import Balance
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.rows import AWARD, CHECKS, COST, FOOTER, OPENING, Log, Order, Row
from xpledger.lazy import lazy

_PAGE = 2_000
_IN_MEMORY = 100_000
_NO_ENTRIES = frozenset(CHECKS)
_encode, _decode = msgpack.Encoder().encode, msgpack.Decoder(Row).decode
_decode_page = msgpack.Decoder(list[Row]).decode


class Spool(ExitStack):
    """Most files are in order, and are just read back. Any other use takes a temporary database."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self._name = file
        self.count = self._entries = 0
        #: Whether any row states a balance.
        self.has_checks = False
        #: Each character who has a row, with their earliest game session.
        self.earliest: dict[str, int] = {}
        #: Each page's log, and the page or else its start and length in the file.
        self._pages: list[tuple[int, list[Row] | tuple[int, int]]] = []
        self._orders: list[Order] = []

    def add(self, log: Log) -> None:
        rows, earliest = log.rows(), self.earliest
        while page := list(islice(rows, _PAGE)):
            for number, row in enumerate(page, self.count):
                row.number, who = number, row.who
                if who not in earliest or row.session < earliest[who]:
                    earliest[who] = row.session
                if row.kind in _NO_ENTRIES or row.role == OPENING:
                    self.has_checks, self._entries = True, self._entries - 1
            self.count, self._entries = self.count + len(page), self._entries + len(page)
            bounds.check(self._entries, bounds.ROWS, "entries", self._name)
            kept = page if self.count <= _IN_MEMORY else self._put_away(page)
            self._pages.append((len(self._orders), kept))
        self._orders.append(log.order())

    def as_read(self) -> Iterator[Row]:
        return chain.from_iterable(self._page(kept) for _, kept in self._pages)

    def of(self, who: str) -> Iterator[Row]:
        """In the order of the story, as is `since`."""
        with _room():
            self._database.execute("CREATE INDEX IF NOT EXISTS by_character ON rows (who)")
        return self._select("who = ?", who)

    def since(self, session: int) -> Iterator[Row]:
        if len(self._orders) == 1 and self._orders[0].is_kept:
            return dropwhile(lambda row: row.session < session, self.as_read())
        return self._select("session >= ?", session)

    @lazy
    def sums(self) -> dict[tuple[str, str], Balance]:
        """What the rows add up to, by character and currency."""
        sums: dict[tuple[str, str], Balance] = defaultdict(Balance)
        for row in self.as_read():
            if row.kind == AWARD:
                sums[row.who, row.currency].earned += row.amount
            elif row.kind in COST:
                sums[row.who, row.currency].spent += row.amount * COST[row.kind]
        return dict(sums)

    def _put_away(self, page: list[Row]) -> tuple[int, int]:
        with _room():
            return self._file.seek(0, os.SEEK_END), self._file.write(_encode(page))

    def _page(self, kept: list[Row] | tuple[int, int]) -> list[Row]:
        if isinstance(kept, list):
            return kept
        self._file.seek(kept[0])
        return _decode_page(self._file.read(kept[1]))

    @lazy
    def _file(self) -> IO[bytes]:
        return self.enter_context(tempfile.TemporaryFile())

    @lazy
    def _database(self) -> sqlite3.Connection:
        # With no name, SQLite keeps it in memory while it is small, and deletes it afterwards.
        database = self.enter_context(closing(sqlite3.connect("")))
        database.execute("CREATE TABLE rows (who, session, is_footer, day, log, line, row)")
        for log, kept in self._pages:
            keyed = _keyed(self._page(kept), log, self._orders[log])
            database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)", keyed)
        return database

    def _select(self, condition: str, value: object) -> Iterator[Row]:
        order = "session, is_footer, day, log, line, rowid"
        sql = f"SELECT row FROM rows WHERE {condition} ORDER BY {order}"
        with _room():
            return (_decode(row) for (row,) in self._database.execute(sql, [value]))


def _keyed(rows: Iterable[Row], log: int, order: Order) -> Iterator[tuple[object, ...]]:
    direction = -1 if order.backwards else 0
    for row in rows:
        day, line = row.day if order.by_day else "", row.line * direction
        yield row.who, row.session, row.role == FOOTER, day, log, line, _encode(row)


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        message = f"The rows cannot be kept in the temporary folder: {error}."
        raise InputError("cannot-write", message) from error
