"""The seal that ends each batch. The newest seal is the head of the whole campaign."""

from datetime import UTC, datetime

from msgspec import Struct

SEALS = "seals"


class Seal(Struct, frozen=True, kw_only=True, gc=False):
    """Seals have a stream of their own, so its version check puts all writers in one line.

    The undo and redo stacks are linked lists through the seals, by version, with 0 for empty:
    `undo` is the batch that an undo would now take back, and `redo` is the undo that a redo
    would reverse. The stacks as they were before a batch are in the seal before it.
    """

    originator_id: str = SEALS
    originator_version: int
    batch: str
    first: int
    last: int
    by: str
    at: datetime
    undo: int
    redo: int
    #: The last entry that format 1 recorded, or 0. Each seal carries it forward.
    format_1: int = 0
    #: Covers every byte before it, so it must stay the last field.
    hash: str = ""

    @classmethod
    def before_all(cls, campaign_id: str) -> "Seal":
        """What the first batch follows. It is never stored."""
        never = datetime.min.replace(tzinfo=UTC)
        return cls(
            originator_version=0,
            batch="",
            first=0,
            last=0,
            by="",
            at=never,
            undo=0,
            redo=0,
            hash=campaign_id,
        )
