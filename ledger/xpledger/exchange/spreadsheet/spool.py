"""A log's XP movements, kept in a temporary database so that any number of them can be sorted."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from xpledger.errors import InputError

#: The first letters are part of the keys that entries store. The last two are never recorded:
#: a grid's empty cell, and a row that has only a balance.
AWARD, PURCHASE, SPENDING, EMPTY, BALANCE = "a", "p", "s", "e", "b"

#: Row, character, game session, the date's number, kind, XP, skill, level, note and balance.
#: A plain tuple, since a million of them are made twice over.
Movement = tuple[int, str, int, int, str, int, str, int, str, int | None]
#: With its own number, from 1.
Numbered = tuple[int, int, str, int, int, str, int, str, int, str, int | None]


class Spool:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._order = database, ""
        self.count = 0
        database.execute(
            "CREATE TABLE movements (row, who, session, day, kind, xp, skill, level, note, balance)"
        )

    @classmethod
    @contextmanager
    def open(cls) -> Iterator["Spool"]:
        # With no name, SQLite keeps it in memory while it is small, and deletes it afterwards.
        with closing(sqlite3.connect("")) as database:
            yield cls(database)

    def fill(self, movements: Iterable[Movement]) -> None:
        sql = "INSERT INTO movements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        with _room():
            self.count = self._database.executemany(sql, movements).rowcount

    def arrange(self, *, backwards: bool, days: list[str] | None) -> None:
        """By game session or, given `days`, by date; then by row. A row's award comes first."""
        self._order = f"session, row {'DESC' if backwards else ''}, rowid"
        if days:
            self._database.create_function("played", 1, days.__getitem__, deterministic=True)
            self._order = f"played(abs(day)), {self._order}"

    def of(self, who: str) -> Iterator[Numbered]:
        with _room():
            self._database.execute("CREATE INDEX IF NOT EXISTS by_character ON movements (who)")
        return self._select("who = ?", who)

    def since(self, session: int) -> Iterator[Numbered]:
        return self._select("session >= ?", session)

    def _select(self, condition: str, value: object) -> Iterator[Numbered]:
        sql = f"SELECT rowid, * FROM movements WHERE {condition} ORDER BY {self._order}"
        with _room():
            return self._database.execute(sql, [value])


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        message = f"The rows cannot be sorted in the temporary folder: {error}."
        raise InputError("cannot-write", message) from error
