"""The application, with every further read and write that the rest of the program needs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import DUE, Character
from xpledger.domain.character_names import Name
from xpledger.domain.entry import Entry
from xpledger.domain.place import Place
from xpledger.domain.seal import SEALS, Seal
from xpledger.domain.selection import Selection
from xpledger.names import key as name_key
from xpledger.store.application import EVENTS, CampaignApplication
from xpledger.store.backends.base import EventRow, damaged
from xpledger.store.indexes import DISPUTES, INDEXED_EVENTS, among, packed, unpacked
from xpledger.store.mapper import decode, encode

# Hashing loads OpenSSL, which a command that only reads can do without.
if TYPE_CHECKING:
    from xpledger.store.chain import Link, PrivateNote

_PAGE = 1024


class Store(CampaignApplication):
    name = CampaignApplication.name

    def campaign(self) -> Campaign:
        return self.repository.load(Campaign, self.campaign_id)

    def character(self, stream: str) -> Character:
        return self.repository.load(Character, stream)

    def count_events(self) -> int:
        """Seals are counted too."""
        return int(self.db.rows(f"SELECT count(*) FROM {EVENTS}")[0][0])

    def latest(self, stream: str) -> Entry:
        sql = f"SELECT topic, state FROM {EVENTS} WHERE originator_id = ? "
        rows = self.db.rows(f"{sql} ORDER BY originator_version DESC LIMIT 1", stream)
        if not rows:
            raise damaged("a character has no entries")
        entry: Entry = decode(rows)[0]
        return entry

    def head(self) -> Seal:
        return self._seal(self.events.get(SEALS, desc=True, limit=1))

    def seal(self, version: int) -> Seal:
        return self._seal(self.events.get(SEALS, gt=version - 1, lte=version))

    def save_seal(self, seal: Seal, link: "Link") -> None:
        self.save(replace(seal, hash=link.close(encode(seal))))

    def recorded(self, first: int, last: int, **selection: Unpack[Selection]) -> Iterator[Entry]:
        order = ("number", "stream")
        return _events(self.indexes.pages(order, (first, last), selection))

    def placed(self, start: Place, until: Place, **selection: Unpack[Selection]) -> Iterator[Entry]:
        order, bounds = ("place", "number", "stream"), (packed(start), packed(until))
        return _events(self.indexes.pages(order, bounds, selection))

    def names(self, containing: str = "") -> list[Name]:
        """The names whose key holds some text, and perhaps a few more."""
        pattern = "".join(each if each.isalnum() else "_" for each in containing[:200])
        rows = self.db.rows("SELECT * FROM names WHERE name_key LIKE ?", f"%{pattern}%")
        return [Name(*row) for row in rows]

    def holders_of_name(self, name: str) -> list[Name]:
        rows = self.db.rows("SELECT * FROM names WHERE name_key = ?", name_key(name))
        return list(map(Name._make, rows))

    def names_of(self, stream: str) -> list[Name]:
        return [Name(*row) for row in self.db.rows("SELECT * FROM names WHERE stream = ?", stream)]

    def page_of_characters(
        self, *, retired: bool, limit: int, offset: int
    ) -> tuple[list[str], int]:
        statuses = ["active", "retired"] if retired else ["active"]
        wanted = f"FROM names WHERE TRUE {among('status', statuses)}"
        ((count,),) = self.db.rows(f"SELECT count(*) {wanted}", *statuses)
        page = f"ORDER BY name_key {self.db.byte_order} LIMIT ? OFFSET ?"
        streams = self._column(f"SELECT stream {wanted} {page}", *statuses, limit or count, offset)
        return streams, count

    def with_fact(self, fact: str, least: int = 0, most: int = 2**62) -> list[str]:
        """The characters who have one of `Character.facts` in a range, lowest figure first."""
        if self.format == 1:  # It has no index of facts, so everyone is a candidate.
            return list({row.stream for row in self.names()})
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
        for helper, stream in self.db.rows(pairs):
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
        return int(self.db.rows(sql, packed(start), packed(until))[0][0])

    def place_after(self, start: Place, events: int) -> Place:
        """Where the story has got to, so many events after a place."""
        sql = "SELECT place FROM entries WHERE place >= ? ORDER BY place LIMIT 1 OFFSET ?"
        ((place,),) = self.db.rows(sql, packed(start), events)
        return unpacked(place)

    def streams_of(self, first: int, last: int) -> list[str]:
        sql = "SELECT DISTINCT stream FROM entries WHERE number BETWEEN ? AND ?"
        return self._column(sql, first, last)

    def corrections(self, stream: str) -> list[Entry]:
        sql = (
            f"SELECT topic, state {INDEXED_EVENTS} AND stream = ? AND corrects = 1 ORDER BY number"
        )
        return decode(self.db.rows(sql, stream))

    def corrected_between(self, first: int, last: int) -> list[str]:
        # As an expression, so that neither database goes through every correction there is.
        sql = "SELECT stream FROM entries WHERE number BETWEEN ? AND ? AND corrects + 0 = 1"
        return self._column(sql, first, last)

    def disputes(self) -> list[Entry]:
        return decode(
            self.db.rows(f"SELECT topic, state {INDEXED_EVENTS} AND {DISPUTES} ORDER BY number")
        )

    def reply(self, author: str, key: str) -> tuple[str, bytes] | None:
        """The digest of the request that used a key, and the outcome that it was given."""
        sql = "SELECT request, outcome FROM replies WHERE author = ? AND write_key = ?"
        return next(iter(self.db.rows(sql, name_key(author), key)), None)

    def keep_reply(self, author: str, key: str, request: str, outcome: bytes) -> None:
        self.db.insert("replies", 4, [(name_key(author), key, request, outcome)])

    def copy_replies(self, source: "Store") -> None:
        if source.format > 1:
            self.db.insert("replies", 4, source.db.rows("SELECT * FROM replies"))

    def private_note(self, digest: str) -> str | None:
        rows = self.db.rows("SELECT note FROM private_notes WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def private_notes(self) -> list["PrivateNote"]:
        from xpledger.store.chain import PrivateNote

        return [PrivateNote(*row) for row in self.db.rows("SELECT * FROM private_notes")]

    def keep_private(self, notes: Iterable["PrivateNote"]) -> None:
        self.db.insert("private_notes", 3, notes)

    def stored(self, stream: str) -> Iterator[list[tuple[int, str, bytes]]]:
        """Pages of a stream's rows just as they are stored: version, topic and payload."""
        after: list[int] = []
        while rows := self.db.rows(
            f"SELECT originator_version, topic, CAST(state AS {self.db.blob}) FROM {EVENTS} "
            f"WHERE originator_id = ? {'AND originator_version > ?' * len(after)} "
            f"ORDER BY originator_version LIMIT {_PAGE}",
            *(stream, *after),
        ):
            yield rows
            if len(rows) < _PAGE:
                return
            after = [rows[-1][0]]

    def copy_in(self, rows: Iterable[EventRow]) -> None:
        """Store rows verbatim. `rebuild` must follow."""
        self.db.append(rows)

    def _column(self, sql: str, *values: object) -> list[str]:
        return [row[0] for row in self.db.rows(sql, *values)]

    @staticmethod
    def _seal(found: Iterator[Any]) -> Seal:
        seal = next(found, None)
        if not isinstance(seal, Seal):
            raise damaged("a seal is missing")
        return seal


def _events(pages: Iterable[list[Any]]) -> Iterator[Entry]:
    return chain.from_iterable(map(decode, pages))
