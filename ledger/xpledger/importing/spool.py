"""A log's XP movements, kept on disk so that any number of them can be put in order."""

import marshal
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.lazy import lazy

#: The first three are part of the keys that entries store. The last two are never recorded:
#: a grid's empty cell, and a row that has at most a balance.
AWARD, PURCHASE, SPENDING, EMPTY, BALANCE = "a", "p", "s", "e", "b"

#: A plain tuple of `_FIELDS`, since a million of them are made twice over.
LogRow = tuple[int, int, str, int, int, str, int, str, int, str, int | None]
_FIELDS = (
    "number INTEGER PRIMARY KEY, row, who, session, day, kind, xp, skill, level, note, balance"
)
_PAGE = 2_000


class Spool(ExitStack):
    """Most logs are in order, and are just read back. Any other use takes a temporary database."""

    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.backwards = False
        self._pages: list[int] = []
        self._is_in_order = False
        self._order = ""
        self._days: list[str] = []

    def fill(self, movements: Iterator[LogRow], file: str) -> None:
        with _room():
            self._file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            while page := list(islice(movements, _PAGE)):
                self.count += len(page)
                bounds.check(self.count, bounds.ROWS, "entries", file)
                self._pages.append(self._file.write(marshal.dumps(page)))

    def arrange(self, days: list[str] | None, *, is_rising: bool, backwards: bool) -> None:
        """By game session or, given `days`, by date; then by row. A row's award comes first."""
        self._is_in_order, self._days = is_rising and not (backwards or days), days or []
        self.backwards = backwards
        when = "played(abs(day))" if days else "session"
        self._order = f"{when}, row {'DESC' if backwards else ''}, number"

    def of(self, who: str) -> Iterator[LogRow]:
        with _room():
            self._database.execute("CREATE INDEX IF NOT EXISTS by_character ON movements (who)")
        return self._select("who = ?", who)

    def since(self, session: int) -> Iterator[LogRow]:
        if self._is_in_order:
            return (movement for movement in self._as_read() if movement[3] >= session)
        return self._select("session >= ?", session)

    def _as_read(self) -> Iterator[LogRow]:
        self._file.seek(0)
        return chain.from_iterable(marshal.loads(self._file.read(size)) for size in self._pages)

    @lazy
    def _database(self) -> sqlite3.Connection:
        # With no name, SQLite keeps it in memory while it is small, and deletes it afterwards.
        database = self.enter_context(closing(sqlite3.connect("")))
        database.create_function("played", 1, self._days.__getitem__, deterministic=True)
        database.execute(f"CREATE TABLE movements ({_FIELDS})")
        marks = ", ".join("?" for _ in _FIELDS.split(","))
        database.executemany(f"INSERT INTO movements VALUES ({marks})", self._as_read())
        return database

    def _select(self, condition: str, value: object) -> Iterator[LogRow]:
        sql = f"SELECT * FROM movements WHERE {condition} ORDER BY {self._order}"
        with _room():
            return self._database.execute(sql, [value])


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        message = f"The rows cannot be kept in the temporary folder: {error}."
        raise InputError("cannot-write", message) from error
