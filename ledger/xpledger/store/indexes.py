"""The three indexes: entries, names, and facts about characters. All are caches."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from xpledger import names
from xpledger.domain.character import DUE, Character
from xpledger.domain.character_names import Name, names_of
from xpledger.domain.entry import Entry
from xpledger.domain.place import END, Place
from xpledger.domain.selection import Selection
from xpledger.store.backends.base import Database
from xpledger.store.mapper import decode

EntryRow = tuple[int, str, int, bytes, str, str, int, str | None]

_DISPUTES = "kind IN ('dispute-opened', 'dispute-settled')"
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
    "entries_disputing": f"entries (number) WHERE {_DISPUTES}",
    "names_by_key": "names (name_key)",
}
# CROSS JOIN makes SQLite go from the index to the events, and never the other way.
_EVENTS = """FROM entries CROSS JOIN stored_events
    WHERE originator_id = stream AND originator_version = version"""
_LARGEST_PAGE = 256
_MOST_RUNS = 200

_author_key = lru_cache(maxsize=1024)(names.key)


@cache
def _packer(length: int) -> struct.Struct:
    return struct.Struct(f">{length}I")


def packed(place: Place) -> bytes:
    """Bytes that sort as the places do."""
    return _packer(len(place)).pack(*place)


def entry_rows(events: Iterable[Entry]) -> list[EntryRow]:
    return [
        (
            event.number,
            event.originator_id,
            event.originator_version,
            _packer(len(event.place)).pack(*event.place),
            event.kind,
            _author_key(event.by),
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

    def names(self, containing: str = "") -> list[Name]:
        """The names whose key holds some text, and perhaps a few more."""
        pattern = "".join(each if each.isalnum() else "_" for each in containing[:200])
        rows = self._db.rows("SELECT * FROM names WHERE name_key LIKE ?", f"%{pattern}%")
        return [Name(*row) for row in rows]

    def holders_of_name(self, name: str) -> list[Name]:
        """Whoever has or has had exactly this name."""
        rows = self._db.rows("SELECT * FROM names WHERE name_key = ?", names.key(name))
        return list(map(Name._make, rows))

    def names_of(self, stream: str) -> list[Name]:
        return [Name(*row) for row in self._db.rows("SELECT * FROM names WHERE stream = ?", stream)]

    def page_of_characters(self, retired: bool, limit: int, offset: int) -> tuple[list[str], int]:
        """A page of the characters in the order of their names, and how many there are."""
        statuses = ["active", "retired"] if retired else ["active"]
        wanted = f"FROM names WHERE TRUE {among('status', statuses)}"
        ((count,),) = self._db.rows(f"SELECT count(*) {wanted}", *statuses)
        page = f"ORDER BY name_key {self._db.byte_order} LIMIT ? OFFSET ?"
        return self._column(
            f"SELECT stream {wanted} {page}", *statuses, limit or count, offset
        ), count

    def with_fact(self, fact: str, least: int = 0, most: int = 2**62) -> list[str]:
        """The characters who have one of `Character.facts` in a range, lowest figure first."""
        sql = "SELECT stream FROM facts WHERE fact = ? AND figure BETWEEN ? AND ? ORDER BY figure"
        return list(dict.fromkeys(self._column(sql, fact, least, most)))

    def due(self, after: int, until: int) -> list[str]:
        return self.with_fact(DUE, after + 1, until)

    def helped_by(self, stream: str) -> list[str]:
        return list(set(self._column("SELECT stream FROM entries WHERE helper = ?", stream)))

    def circles(self, streams: Iterable[str]) -> list[list[str]]:
        """Some streams, grouped so that those who teach or repair for one another are together."""
        leaders: dict[str, str] = {}

        def leader_of(stream: str) -> str:
            while (next_up := leaders.setdefault(stream, stream)) != stream:
                leaders[stream], stream = leaders[next_up], next_up
            return stream

        pairs = "SELECT DISTINCT helper, stream FROM entries WHERE helper IS NOT NULL"
        for helper, stream in self._db.rows(pairs):
            leaders[leader_of(stream)] = leader_of(helper)
        circles: dict[str, list[str]] = {}
        for stream in streams:
            circles.setdefault(leader_of(stream), []).append(stream)
        return list(circles.values())

    def streams_since(self, place: Place, kinds: Sequence[str] = ()) -> list[str]:
        sql = f"SELECT DISTINCT stream FROM entries WHERE place >= ? {among('kind', kinds)}"
        return self._column(sql, packed(place), *kinds)

    def count_placed(self, start: Place, until: Place) -> int:
        sql = "SELECT count(*) FROM entries WHERE place BETWEEN ? AND ?"
        return int(self._db.rows(sql, packed(start), packed(until))[0][0])

    def place_after(self, start: Place, events: int) -> Place:
        """Where the story has got to, so many events after a place."""
        sql = "SELECT place FROM entries WHERE place >= ? ORDER BY place LIMIT 1 OFFSET ?"
        ((place,),) = self._db.rows(sql, packed(start), events)
        return _packer(len(place) // 4).unpack(place)

    def streams_of(self, first: int, last: int) -> list[str]:
        sql = "SELECT DISTINCT stream FROM entries WHERE number BETWEEN ? AND ?"
        return self._column(sql, first, last)

    def corrections(self, stream: str) -> list[Entry]:
        sql = f"SELECT topic, state {_EVENTS} AND stream = ? AND corrects = 1 ORDER BY number"
        return decode(self._db.rows(sql, stream))

    def corrected_between(self, first: int, last: int) -> list[str]:
        # As an expression, so that neither database goes through every correction there is.
        sql = "SELECT stream FROM entries WHERE number BETWEEN ? AND ? AND corrects + 0 = 1"
        return self._column(sql, first, last)

    def disputes(self) -> list[Entry]:
        return decode(
            self._db.rows(f"SELECT topic, state {_EVENTS} AND {_DISPUTES} ORDER BY number")
        )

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
                    f"SELECT topic, state, {columns} {_EVENTS} "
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

    def _column(self, sql: str, *values: object) -> list[str]:
        return [row[0] for row in self._db.rows(sql, *values)]


def _conditions(selection: Selection) -> tuple[str, list[object]]:
    kinds, authors = selection.get("kinds", ()), selection.get("authors", ())
    sql = f"{among('kind', kinds)} {among('author', authors)}"
    values: list[object] = [*kinds, *map(_author_key, authors)]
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
