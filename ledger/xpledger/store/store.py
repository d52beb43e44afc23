"""One open campaign: every read and write that the rest of the program makes of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, Self, Unpack

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.character_names import Name
from xpledger.domain.entry import Entry
from xpledger.domain.fold import refold
from xpledger.domain.place import Place
from xpledger.domain.seal import SEALS, Seal
from xpledger.domain.selection import Selection
from xpledger.errors import StoreError
from xpledger.names import key as name_key
from xpledger.store.application import EVENTS, SNAPSHOTS, CampaignApplication
from xpledger.store.backends.base import FORMAT, EventRow, Location, damaged
from xpledger.store.backends.choice import database_class
from xpledger.store.chain import Link, PrivateNote
from xpledger.store.indexes import packed
from xpledger.store.mapper import decode, encode
from xpledger.suggestions import suggest

_STREAMS = f"""
    WITH RECURSIVE streams(id) AS (
        SELECT min(originator_id) FROM {EVENTS}
        UNION ALL
        SELECT (SELECT min(originator_id) FROM {EVENTS} WHERE originator_id > id)
        FROM streams WHERE id IS NOT NULL
    )
    SELECT id FROM streams WHERE id IS NOT NULL
"""
_REPLIES = """
    CREATE TABLE replies (author text NOT NULL, write_key text NOT NULL, request text NOT NULL,
        outcome {blob} NOT NULL, PRIMARY KEY (author, write_key))
"""
_PAGE = 1024


class Store(CampaignApplication):
    name = "xpledger"

    @classmethod
    def open(cls, location: Location) -> Self:
        return cls(database_class(location).open(location))

    @classmethod
    @contextmanager
    def create(
        cls, location: Location, campaign_id: str, *, private: bool = False, replacing: bool = False
    ) -> Iterator[Self]:
        """A store with no entries, in a write transaction. It is kept if the block succeeds."""
        with database_class(location).create(location, private=private, replacing=replacing) as db:
            db.campaign_id = campaign_id
            db.create_event_tables(EVENTS, SNAPSHOTS)
            db.rows("CREATE TABLE campaign (format integer NOT NULL, id text NOT NULL)")
            db.rows("INSERT INTO campaign VALUES (?, ?)", FORMAT, campaign_id)
            db.rows(
                "CREATE TABLE private_notes "
                "(digest text PRIMARY KEY, salt text NOT NULL, note text NOT NULL)"
            )
            store = cls(db)
            db.rows(_REPLIES.format(blob=db.blob))
            store.indexes.create()
            yield store

    @property
    def campaign_id(self) -> str:
        with self.db.atomic():
            return self.db.campaign_id

    @property
    def format(self) -> int:
        """Asked afresh each time, because another program may upgrade an open campaign."""
        with self.db.atomic():
            return self.db.format

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction. A campaign of an older format is upgraded within it."""
        with self.db.atomic(write=True):
            if self.format < FORMAT:
                self._upgrade()
            yield

    def _upgrade(self) -> None:
        """Only the caches change. Stored events keep their bytes, and are upcast when read."""
        refusal = StoreError(
            "needs-upgrade",
            "The campaign is from an older xpledger, and its owner must be the first to write.",
            suggest("For the owner to upgrade it, with no new entry", "rebuild"),
        )
        with self.db.keeping_rights(refusal):
            self.indexes.upgrade()
            self._raise_format()
        for stream in self.streams():
            self._cache_anew(stream, self.stream(stream))

    def _raise_format(self) -> None:
        if self.format == 1:
            self.db.rows("DROP TABLE IF EXISTS due")  # `facts` took its place.
            self.db.rows(_REPLIES.format(blob=self.db.blob))
        self.db.mark_format()

    def campaign(self) -> Campaign:
        return self.load(Campaign, self.campaign_id)

    def character(self, stream: str) -> Character:
        return self.load(Character, stream)

    def empty(self, stream: str) -> Campaign | Character:
        return Campaign(id=stream) if stream == self.campaign_id else Character(id=stream)

    def streams(self) -> list[str]:
        """Every stream of entries, found in the events themselves."""
        streams = [row[0] for row in self.db.rows(_STREAMS) if row[0] != SEALS]
        if not all(isinstance(stream, str) for stream in streams):
            raise damaged("an event was inserted whose stream has no proper id")
        return sorted(streams)

    def count_events(self) -> int:
        """The seals among them."""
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

    def save_seal(self, seal: Seal, link: Link) -> None:
        self.save(replace(seal, hash=link.close(encode(seal))))

    def recorded(self, first: int, last: int, **selection: Unpack[Selection]) -> Iterator[Entry]:
        order = ("number", "stream")
        return _events(self.indexes.pages(order, (first, last), selection))

    def placed(self, start: Place, until: Place, **selection: Unpack[Selection]) -> Iterator[Entry]:
        order, bounds = ("place", "number", "stream"), (packed(start), packed(until))
        return _events(self.indexes.pages(order, bounds, selection))

    def corrections(self, stream: str) -> list[Entry]:
        return self.indexes.corrections(stream)

    def corrected_between(self, first: int, last: int) -> list[str]:
        return self.indexes.corrected_between(first, last)

    def disputes(self) -> list[Entry]:
        return self.indexes.disputes()

    def streams_since(self, place: Place, kinds: Sequence[str] = ()) -> list[str]:
        return self.indexes.streams_since(place, kinds)

    def helped_by(self, stream: str) -> list[str]:
        return self.indexes.helped_by(stream)

    def names(self, containing: str = "") -> list[Name]:
        return self.indexes.names(containing)

    def names_of(self, stream: str) -> list[Name]:
        return self.indexes.names_of(stream)

    def holders_of_name(self, name: str) -> list[Name]:
        return self.indexes.holders_of_name(name)

    def page_of_characters(
        self, *, retired: bool, limit: int, offset: int
    ) -> tuple[list[str], int]:
        return self.indexes.page_of_characters(retired, limit, offset)

    def with_fact(self, fact: str, least: int = 0) -> list[str]:
        if self.format == 1:  # It has no such index, and reading it must not make one.
            return list({row.stream for row in self.names()})
        return self.indexes.with_fact(fact, least)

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

    def private_notes(self) -> list[PrivateNote]:
        return [PrivateNote(*row) for row in self.db.rows("SELECT * FROM private_notes")]

    def keep_private(self, notes: Iterable[PrivateNote]) -> None:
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

    def rebuild(self, advance: Callable[[int], None]) -> None:
        """Make every cache again, from the events alone. That upgrades an older format too."""
        with self.db.keeping_rights(
            StoreError("refused", "Only its owner can rebuild a campaign.")
        ):
            self.db.hold_readers()
            if self.format < FORMAT:
                self._raise_format()
            self.db.rows(f"DROP TABLE IF EXISTS {SNAPSHOTS}")
            self.db.create_event_tables(SNAPSHOTS)
            with self.indexes.anew() as index:
                for stream in self.streams():
                    index(events := self.stream(stream))
                    self._cache_anew(stream, events)
                    advance(len(events))

    def _cache_anew(self, stream: str, events: list[Entry]) -> None:
        self.update_caches(self.empty(stream), refold(self.empty(stream), events), refolded=True)

    @staticmethod
    def _seal(found: Iterator[Any]) -> Seal:
        seal = next(found, None)
        if not isinstance(seal, Seal):
            raise damaged("a seal is missing")
        return seal


def _events(pages: Iterable[list[Any]]) -> Iterator[Entry]:
    return chain.from_iterable(map(decode, pages))
