"""The application, with every further read and write that the rest of the program needs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Unpack

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.character_names import Name
from xpledger.domain.entry import Entry
from xpledger.domain.place import Place
from xpledger.domain.seal import SEALS, Seal
from xpledger.domain.selection import Selection
from xpledger.names import key as name_key
from xpledger.store.application import EVENTS, CampaignApplication
from xpledger.store.backends.base import EventRow, damaged
from xpledger.store.chain import Link, PrivateNote
from xpledger.store.indexes import packed
from xpledger.store.mapper import decode, encode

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

    @staticmethod
    def _seal(found: Iterator[Any]) -> Seal:
        seal = next(found, None)
        if not isinstance(seal, Seal):
            raise damaged("a seal is missing")
        return seal


def _events(pages: Iterable[list[Any]]) -> Iterator[Entry]:
    return chain.from_iterable(map(decode, pages))
