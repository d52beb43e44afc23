"""Entries that change which others stand. Each is stored on every stream that holds its subject."""

from collections.abc import Callable

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import E, Entry
from xpledger.domain.kinds import Kind, Reach, Upcaster
from xpledger.text import span


class Correction(Entry, frozen=True, kw_only=True):
    corrects = True

    copy: bool = False

    @property
    def is_copy(self) -> bool:
        return self.copy


class EntryCorrection(Correction, frozen=True, kw_only=True):
    """`target` is the original entry, and `version` the number of its latest version."""

    target: int
    version: int
    #: The number by which the story knew it, where that is not `version`.
    known_as: int = 0


class EntryVoided(EntryCorrection, frozen=True, kw_only=True):
    #: Whether it is part of an undo, after which the entry's rolls are not kept.
    forgets: bool = False


class EntryRestored(EntryCorrection, frozen=True, kw_only=True):
    pass


class EntryMoved(EntryCorrection, frozen=True, kw_only=True):
    """What an amendment leaves on the stream of the character from whom it takes an entry."""

    to: str


class BatchCorrection(Correction, frozen=True, kw_only=True):
    """Names a batch, whose entries are `first` to `last`."""

    target_batch: str
    first: int
    last: int


class BatchUndone(BatchCorrection, frozen=True, kw_only=True):
    pass


class BatchRedone(BatchCorrection, frozen=True, kw_only=True):
    pass


class Remark(Entry, frozen=True, kw_only=True):
    """Says something about the original entry `target`, and changes no sheet."""

    target: int


def declare_about_others(
    event: type[E], name: str, summary: Callable[[E, Campaign], str], *upcasters: Upcaster
) -> None:
    """A correction or a remark obeys no game rule, has nothing worked out, and is never amended."""
    Kind(
        event=event,
        name=name,
        operation=None,
        upcasters=upcasters,
        stream=Aggregate,
        summary=summary,
        checks=(),
        when_retired=True,
        reach=Reach.NOBODY,
        amend=None,
        decide=None,
    )


def _subject(entry: EntryCorrection) -> str:
    return f"entry {entry.known_as or entry.version}"


declare_about_others(EntryVoided, "entry-voided", lambda e, _: f"Voided {_subject(e)}")
declare_about_others(EntryRestored, "entry-restored", lambda e, _: f"Restored {_subject(e)}")
declare_about_others(
    EntryMoved, "entry-moved", lambda e, _: f"Moved {_subject(e)} to another character"
)
declare_about_others(BatchUndone, "batch-undone", lambda e, _: f"Undid {span(e.first, e.last)}")
declare_about_others(BatchRedone, "batch-redone", lambda e, _: f"Redid {span(e.first, e.last)}")
