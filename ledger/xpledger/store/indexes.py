"""Keeping up the three indexes: entries, names, and facts about characters. All are caches."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.character_names import names_of
from xpledger.domain.entry import Entry
from xpledger.domain.place import END, Place
from xpledger.domain.selection import Selection
from xpledger.store.backends.base import Database

EntryRow = tuple[int, str, int, bytes, str, str, int, str | None]

DISPUTES = "kind IN ('dispute-opened', 'dispute-settled')"
_TABLES = {
    "entries": """number bigint NOT NULL, stream text NOT NULL, version bigint NOT NULL,
        place {blob} NOT NULL, kind text NOT NULL, author text NOT NULL,
        corrects smallint NOT NULL, helper text, PRIMARY KEY (number, stream)""",
    "names": """stream text NOT NULL, name text NOT NULL, name_key text NOT NULL,
        status text NOT NULL, given_up bigint NOT NULL, PRIMARY KEY (stream, name)""",
    "facts": """fact text NOT NULL, figure bigint NOT NULL, stream text NOT NULL,
        PRIMARY KEY (fact, figure, stream)""",
}
_ORDERS = {
    "entries_by_place": "entries (place, number, stream, kind, author, version)",
    "entries_correcting": "entries (stream, number) WHERE corrects = 1",
    "entries_helped": "entries (helper) WHERE helper IS NOT NULL",
    "entries_disputing": f"entries (number) WHERE {DISPUTES}",
    "names_by_key": "names (name_key)",
}
# CROSS JOIN makes SQLite go from the index to the events, and never the other way.
INDEXED_EVENTS = """FROM entries CROSS JOIN stored_events
    WHERE originator_id = stream AND originator_version = version"""
_LARGEST_PAGE = 256
_MOST_RUNS = 200


@cache
def _packer(length: int) -> struct.Struct:
    return struct.Struct(f">{length}I")


def packed(place: Place) -> bytes:
    """Bytes that sort as the places do."""
    return _packer(len(place)).pack(*place)


def unpacked(place: bytes) -> Place:
    return _packer(len(place) // 4).unpack(place)


def entry_rows(events: Iterable[Entry]) -> list[EntryRow]:
    return [
        (
            event.number,
            event.originator_id,
            event.originator_version,
            _packer(len(event.place)).pack(*event.place),
            event.kind,
            names.key(event.by),
            1 if event.corrects or event.amends else 0,
            event.helper,
        )
        for event in events
    ]


class Indexes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def create(self) -> None:
        self._create_tables()
        self._create_orders()

    @contextmanager
    def anew(self) -> Iterator[Callable[[Iterable[Entry]], None]]:
        """Empty indexes, and a way to add events in any order.

        Rows wait in a temporary table and are sorted once, which is much quicker for the database.
        """
        db = self._db
        self._create_tables()
        db.rows("CREATE TEMP TABLE unsorted AS SELECT * FROM entries")
        yield lambda events: db.insert("unsorted", 8, entry_rows(events))
        db.rows("INSERT INTO entries SELECT * FROM unsorted ORDER BY number, stream")
        db.rows("DROP TABLE unsorted")
        self._create_orders()

    def upgrade(self) -> None:
        """Leaves `facts` empty, for the caller to fill."""
        if self._db.format == 1:
            self._create_tables(["facts"])
            self._db.rows("DROP INDEX IF EXISTS entries_by_place")  # It lacked the versions.
            self._create_orders(["entries_by_place"])
        else:  # The table stays, because a reader on PostgreSQL may be using it.
            self._db.rows("DELETE FROM facts")

    def _create_tables(self, tables: Iterable[str] = _TABLES) -> None:
        db = self._db
        for table in tables:
            columns = _TABLES[table].format(blob=db.blob)
            db.rows(f"DROP TABLE IF EXISTS {table}")
            db.rows(f"CREATE TABLE {table} ({columns}) {db.clustered}")

    def _create_orders(self, orders: Iterable[str] = _ORDERS) -> None:
        for name in orders:
            self._db.rows(f"CREATE INDEX {name} ON {_ORDERS[name]}")

    def add(self, events: Iterable[Entry]) -> None:
        self._db.insert("entries", 8, entry_rows(events))

    def update(self, before: Character, after: Character) -> None:
        db, stream = self._db, after.id
        if (rows := names_of(after)) != names_of(before):
            db.rows("DELETE FROM names WHERE stream = ?", stream)
            db.insert("names", 5, rows)
        old, new = before.facts(), after.facts()
        for fact in old - new:
            db.rows("DELETE FROM facts WHERE fact = ? AND figure = ? AND stream = ?", *fact, stream)
        if new - old:
            db.insert("facts", 3, [(*fact, stream) for fact in new - old])

    def pages(
        self, order: Sequence[str], bounds: tuple[object, object], selection: Selection
    ) -> Iterator[list[Any]]:
        """Rows of (topic, payload, *order), in pages that start small and grow."""
        # Seals hash streams in the order of their bytes, but in Danish "aa" comes after "z".
        order = [f"{each} {self._db.byte_order}" if each == "stream" else each for each in order]
        columns, marks = ", ".join(order), ", ".join("?" * len(order))
        backwards = selection.get("backwards")
        onward, within, direction = ("<", ">=", " DESC") if backwards else (">", "<=", "")
        start, stop = reversed(bounds) if backwards else bounds
        resume, position, size, streams = f"{order[0]} {onward}= ?", [start], 64, 0
        while True:
            wanted, values = _conditions(selection)
            with self._db.atomic():
                if size == _LARGEST_PAGE:
                    streams = streams or self._db.rows("SELECT count(*) FROM names")[0][0]
                    self._db.keep_at_hand(streams)
                rows = self._db.rows(
                    f"SELECT topic, state, {columns} {INDEXED_EVENTS} "
                    f"AND {resume} AND {order[0]} {within} ? {wanted} "
                    f"ORDER BY {', '.join(column + direction for column in order)} LIMIT {size}",
                    *(*position, stop, *values),
                )
            yield rows
            if len(rows) < size:
                return
            resume, position = f"({columns}) {onward} ({marks})", rows[-1][2:]
            size = min(size * 2, _LARGEST_PAGE)
            del rows  # So that the next can have the same memory, which is quicker.


def _conditions(selection: Selection) -> tuple[str, list[object]]:
    kinds, authors = selection.get("kinds", ()), selection.get("authors", ())
    sql = f"{among('kind', kinds)} {among('author', authors)}"
    values: list[object] = [*kinds, *map(names.key, authors)]
    # As expressions, so that neither database is drawn away from the index that gives the order.
    if (place := selection.get("placed_by", END)) != END:
        sql += " AND (place <= ?) IS TRUE"
        values.append(packed(place))
    if "recorded_by" in selection:
        sql += " AND number + 0 <= ?"
        values.append(selection["recorded_by"])
    for run in selection.get("unwanted", [])[:_MOST_RUNS]:
        sql += " AND number + 0 NOT BETWEEN ? AND ?"
        values += run
    return sql, values


def among(column: str, values: Sequence[str]) -> str:
    return f"AND {column} IN ({', '.join('?' * len(values))})" if values else ""
