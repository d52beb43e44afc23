"""What each format is given, and how it knows that it has left nothing behind."""

from collections.abc import Callable

from msgspec import Struct

from xpledger.domain.entry import Entry
from xpledger.errors import StoreError
from xpledger.history.story import Story
from xpledger.lazy import lazy
from xpledger.projections.entries import private_text
from xpledger.store.backends.base import damaged
from xpledger.store.chain import PrivateNote, Receipt
from xpledger.store.store import Store


class Written(Struct):
    entries: int = 0
    #: The digests of the private notes.
    notes: set[str] = set()
    #: Where entries are given a day.
    last_day: str = ""

    def add(self, other: "Written") -> None:
        self.entries += other.entries
        self.notes |= other.notes
        self.last_day = max(self.last_day, other.last_day)


class ExportRun:
    """One export, inside one read transaction."""

    def __init__(self, store: Store, private: bool, advance: Callable[[int], None]) -> None:
        self.store, self.private, self.advance = store, private, advance
        self.head = store.head()
        self.receipt = str(Receipt.of(store.campaign_id, self.head))
        self.written = Written()
        self._notes = {note.digest: note for note in store.private_notes()}

    @classmethod
    def begin(cls, store: Store, private: bool, advance: Callable[[int], None]) -> "ExportRun":
        run = cls(store, private, advance)
        if not 0 < run.head.last < run._events:
            raise damaged("its last seal was changed, or entries are missing")
        return run

    @lazy
    def _events(self) -> int:
        return self.store.count_events()

    @property
    def notes(self) -> list[str]:
        """The digests of the private notes that may be written."""
        return sorted(self._notes) if self.private else []

    @property
    def notes_left_out(self) -> int:
        return len(self._notes) - len(self.written.notes)

    def private_note(self, digest: str) -> PrivateNote | None:
        """The one way to a private note, which is then counted as written."""
        note = self._notes.get(digest) if self.private else None
        if note:
            if not note.is_sound:
                raise damaged("a private note was changed")
            self.written.notes.add(digest)
        return note

    def private_text(self, story: Story, entry: Entry) -> str:
        if not (self.private and self._notes):
            return ""
        return private_text(
            story, lambda digest: (note := self.private_note(digest)) and note.text, entry
        )

    def expect_events(self, read: int) -> None:
        """Entries are found through an index, and one that it lacks would pass unnoticed."""
        if read != self._events:
            raise stale_index()


def stale_index() -> StoreError:
    return damaged("its entries and their index do not agree")
