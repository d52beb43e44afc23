"""What the store needs from SQLite or PostgreSQL."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from threading import RLock
from typing import Any, ClassVar

from eventsourcing.persistence import AggregateRecorder

from xpledger.errors import StoreError

#: What this version writes. It reads every earlier format too.
FORMAT = 2
#: How long a writer waits for its turn, in seconds.
PATIENCE = 120.0

Location = str | os.PathLike[str]


class Database(ABC):
    """One connection, and one transaction for a whole command.

    The library's own datastores begin a transaction for each call. Ours lets its recorders join
    the command's, so that events, seal and caches are saved together, and a reader never sees
    half a batch.
    """

    blob: ClassVar[str]
    clustered: ClassVar[str]
    #: What follows a column of text to sort it as Python does.
    byte_order: ClassVar[str]

    def __init__(self, location: str, label: str) -> None:
        #: Opens the same campaign from any folder. It may hold a password, and is never shown.
        self.location = location
        self.label = label
        self._turn = RLock()
        self._inside = self._writing = False

    @classmethod
    @abstractmethod
    def open(cls, location: Location) -> "Database":
        """Open an existing campaign, and create nothing."""

    @classmethod
    @abstractmethod
    def create(cls, location: Location) -> AbstractContextManager["Database"]:
        """An empty database, in a write transaction. It exists only if the block succeeds."""

    @abstractmethod
    def recorder(self, table: str) -> AggregateRecorder: ...

    @abstractmethod
    def create_event_tables(self, *tables: str) -> None: ...

    @abstractmethod
    def has_table(self, table: str) -> bool: ...

    @abstractmethod
    def hold_readers(self) -> None:
        """Before tables are replaced: no reader may see the new ones from an older moment."""

    @abstractmethod
    def is_intact(self) -> bool:
        """Whether the database's own pages and indexes are sound, as far as it can tell."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def atomic(self, *, write: bool = False) -> Iterator[None]:
        """A writer holds the campaign's lock from its first read. Inner blocks join the outer."""
        with self._turn:
            if self._inside:
                if write and not self._writing:
                    # It would hold no lock, and be lost if the reader then stopped early.
                    raise StoreError("busy", "Finish reading the campaign before you write to it.")
                yield
                return
            with self._transaction(write):
                self._inside, self._writing = True, write
                try:
                    yield
                finally:
                    self._inside = False

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, with `?` for each value."""
        if self._inside:
            return self._rows(sql, values)
        with self.atomic():
            return self._rows(sql, values)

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

    def check_columns(self) -> None:
        """A format that we cannot read is named first, since its tables may differ."""
        for (found,) in self.rows("SELECT format FROM campaign"):
            self.check_format(found)
        self.rows(
            "SELECT originator_id, originator_version, topic, state FROM stored_events LIMIT 0"
        )

    def refuse_extras(self, extras: Sequence[str]) -> None:
        """A planted trigger or view could swallow or forge entries."""
        if extras:
            listing = ", ".join(str(extra)[:80] for extra in extras[:5])
            raise StoreError(
                "altered-schema",
                f"{self.label} has been altered by another program: it holds {listing}.",
                "Drop that with the program that added it, or go back to a backup.",
            )


def damaged(cause: str) -> StoreError:
    return StoreError(
        "damaged",
        f"The campaign is damaged: {cause}.",
        "`xpledger verify` says where, and `xpledger rebuild` mends anything but the entries.",
    )


def busy() -> StoreError:
    return StoreError(
        "busy",
        f"Someone else has been writing to the campaign for {PATIENCE:.0f} seconds.",
        "Nothing was recorded. Try again when they have finished.",
    )
