"""What the store needs from SQLite or PostgreSQL."""

import os
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from threading import RLock, get_ident
from typing import Any, ClassVar

from eventsourcing.persistence import AggregateRecorder

from xpledger.errors import StoreError
from xpledger.suggestions import Blank, suggest

#: What this version writes. It reads every earlier format too.
FORMAT = 3
#: How long a command waits for its turn, in seconds.
PATIENCE = 120.0

Location = str | os.PathLike[str]
#: An event as it is stored: its stream, version, topic and payload.
EventRow = tuple[str, int, str, bytes]


class Database(ABC):
    """One transaction for a whole command, and one command at a time, from whichever thread.

    The library's own datastores begin a transaction for each call. Ours lets its recorders join
    the command's, so that events, seal and caches are saved together, and a reader never sees
    half a batch.
    """

    blob: ClassVar[str]
    clustered: ClassVar[str]
    #: What follows a column of text to sort it as Python does.
    byte_order: ClassVar[str]

    def __init__(self, location: str, label: str, *, new: bool = False) -> None:
        #: Opens the same campaign from any folder. It may hold a password, and is never shown.
        self.location = location
        self.label = label
        #: As the latest transaction found it: another campaign may be put in this one's place.
        self.campaign_id, self.format = "", FORMAT
        #: If set, any other campaign in this one's place is refused.
        self.only_id: str | None = None
        #: Where `create` has put the campaign that this one replaces.
        self.displaced: str | None = None
        self._new = new
        self._turn = RLock()
        self._thread: int | None = None
        self._writing = self._closed = False

    @classmethod
    @abstractmethod
    def open(cls, location: Location) -> "Database":
        """Open an existing campaign, and create nothing."""

    @classmethod
    @abstractmethod
    def create(
        cls, location: Location, *, private: bool, replacing: bool
    ) -> AbstractContextManager["Database"]:
        """An empty database, in a write transaction. It exists only if the block succeeds.

        A `private` file is for its owner's eyes. With `replacing`, what was there is renamed.
        """

    @abstractmethod
    def recorder(self, table: str) -> AggregateRecorder: ...

    @abstractmethod
    def create_event_tables(self, *tables: str) -> None: ...

    @abstractmethod
    def has_table(self, table: str) -> bool: ...

    @abstractmethod
    def keep_at_hand(self, streams: int) -> None:
        """Enlarge the cache, before a long read that switches between this many streams."""

    @abstractmethod
    def hold_readers(self) -> None:
        """Keep readers out until the commit. To an earlier reader, a new table would look empty."""

    @abstractmethod
    def keeping_rights(self, not_owner: StoreError) -> AbstractContextManager[None]:
        """Tables that are made in the block can be used by whoever could use the old ones.

        Only the campaign's owner may make tables, and anyone else gets `not_owner`.
        """

    @abstractmethod
    def is_intact(self) -> bool:
        """Whether the database's own pages and indexes are sound.

        It uses its own connection, so another thread can ask in the middle of a command.
        """

    def close(self) -> None:
        with self._turn:
            self._closed = True

    @contextmanager
    def atomic(self, *, write: bool = False) -> Iterator[None]:
        """A writer holds the campaign's lock from its first read. Inner blocks join the outer."""
        with self._turn:
            if self._thread is not None:
                if write and not self._writing:
                    # It would hold no lock, and be lost if the reader then stopped early.
                    raise StoreError("busy", "Finish reading the campaign before you write to it.")
                yield
                return
            if self._closed:
                raise StoreError("closed", f"{self.label} cannot be used: it has been closed.")
            try:
                self._thread, self._writing = get_ident(), write
                with self._transaction(write):
                    if not self._new:
                        self._identify()
                    if self.only_id not in (None, self.campaign_id):
                        raise StoreError("replaced", f"{self.label} now holds another campaign.")
                    yield
            finally:
                self._thread = None

    @property
    def in_transaction(self) -> bool:
        return self._thread == get_ident()

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, with `?` for each value."""
        if self.in_transaction:
            return self._rows(sql, values)
        with self.atomic():
            return self._rows(sql, values)

    def append(self, events: Iterable[EventRow]) -> None:
        """The table is kept stream by stream, and takes rows faster in that order."""
        streams: dict[str, list[EventRow]] = defaultdict(list)
        for event in events:
            streams[event[0]].append(event)
        self.insert("stored_events", 4, chain.from_iterable(map(streams.pop, sorted(streams))))

    @abstractmethod
    def insert(self, table: str, width: int, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]: ...

    def check_format(self, found: object) -> None:
        if isinstance(found, int) and found > FORMAT:
            raise StoreError(
                "newer-format",
                f"{self.label} is in campaign format {found}, from a newer xpledger. "
                f"This one reads up to format {FORMAT}.",
                "Upgrade xpledger to open it.",
            )
        if found not in range(1, FORMAT + 1):
            raise damaged(f"it claims format {found!r}")

    def mark_format(self) -> None:
        """From this transaction on, a version that reads only older formats refuses it by name."""
        self.rows("UPDATE campaign SET format = ?", FORMAT)
        self.format = FORMAT

    def _identify(self) -> None:
        """A format that we cannot read is named first, since its tables may differ."""
        rows = self.rows("SELECT * FROM campaign")
        for row in rows:
            self.check_format(row[0])
        if len(rows) != 1 or len(rows[0]) != 2 or not isinstance(rows[0][1], str):
            raise damaged("its id is missing")
        self.format, self.campaign_id = rows[0]

    def _check_tables(self, extras: str) -> None:
        """`extras` lists any planted trigger or view, which could swallow or forge entries."""
        if found := self.rows(extras):
            listing = ", ".join(str(extra)[:80] for (extra,) in found[:5])
            raise StoreError(
                "altered-schema",
                f"{self.label} has been altered by another program: it holds {listing}.",
                "Drop that with the program that added it, or go back to a backup.",
            )
        self.rows(
            "SELECT originator_id, originator_version, topic, state FROM stored_events LIMIT 0"
        )


def damaged(cause: str) -> StoreError:
    return StoreError(
        "damaged",
        f"The campaign is damaged: {cause}.",
        "A rebuild can mend its caches, but not its entries.",
        suggest("To find where the damage is", "verify"),
        suggest("To rebuild the caches", "rebuild"),
    )


def busy() -> StoreError:
    return StoreError(
        "busy",
        f"Someone else, or another program, has held the campaign for {PATIENCE:.0f} seconds.",
        "Nothing was recorded. Try again when they have finished.",
    )


def unconfirmed(message: str) -> StoreError:
    return StoreError(
        "unconfirmed",
        message,
        "The batch was saved whole or not at all.",
        suggest("To look for it before you type it again", "log", all=True, limit=5),
    )


def no_campaign(message: str, hint: str = "") -> StoreError:
    start = suggest("To start one", "init", name=Blank.NAME, rules=Blank.RULES)
    return StoreError("no-campaign", message, hint, start)


def bad_url() -> StoreError:
    """It never quotes the address, which may hold a password."""
    return StoreError(
        "bad-url",
        "The PostgreSQL URL cannot be read.",
        "Percent-encode any @ : / ? or % in a password, and write it like "
        "postgresql://referee@localhost:5432/club?schema=volturnus",
    )
