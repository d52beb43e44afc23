"""Entries about other entries. Each is stored on every stream that holds its subject."""

from xpledger.domain.events.base import Entry
from xpledger.domain.faults import Fault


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


class EntryVoided(EntryCorrection, frozen=True, kw_only=True):
    kind = "entry-voided"


class EntryRestored(EntryCorrection, frozen=True, kw_only=True):
    kind = "entry-restored"


class EntryMoved(EntryCorrection, frozen=True, kw_only=True):
    """What an amendment leaves on the stream of the character from whom it takes an entry."""

    kind = "entry-moved"

    to: str


class BatchCorrection(Correction, frozen=True, kw_only=True):
    """Names a batch, whose entries are `first` to `last`."""

    target_batch: str
    first: int
    last: int


class BatchUndone(BatchCorrection, frozen=True, kw_only=True):
    kind = "batch-undone"


class BatchRedone(BatchCorrection, frozen=True, kw_only=True):
    kind = "batch-redone"


class Remark(Entry, frozen=True, kw_only=True):
    """Says something about the original entry `target`, and changes no sheet."""

    target: int


class FindingsNoted(Remark, frozen=True, kw_only=True):
    """Entry `cause` gave an older entry these faults, and nobody has ruled on them."""

    kind = "findings-noted"

    faults: tuple[Fault, ...]
    cause: int = 0


class RulingMade(FindingsNoted, frozen=True, kw_only=True):
    kind = "ruling-made"

    reason: str


class DisputeOpened(Remark, frozen=True, kw_only=True):
    kind = "dispute-opened"


class DisputeSettled(Remark, frozen=True, kw_only=True):
    kind = "dispute-settled"
