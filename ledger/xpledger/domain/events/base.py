"""What every entry carries."""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from xpledger.domain.faults import Code
from xpledger.domain.place import START, Place


class Source(Struct, frozen=True, array_like=True, gc=False):
    """The spreadsheet row that an entry came from. `key` and `value` know that row again."""

    file: str
    row: int
    key: str
    value: str
    played: str = ""


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One immutable event. A decision gives its own fields, and the batch stamps it with these.

    An amendment is an event of the same class, with the original's number in `amends`.
    """

    kind: ClassVar[str]
    #: Whether it changes which other entries stand, and is itself no part of the story.
    corrects: ClassVar[bool] = False

    originator_id: str = ""
    originator_version: int = 0
    number: int = 0
    place: Annotated[Place, Meta(min_length=2)] = START
    batch: str = ""
    by: str = ""
    at: datetime = datetime.min.replace(tzinfo=UTC)
    note: str = ""
    #: The salted digest of a private note, whose text is kept outside the chain.
    private: str = ""
    #: The rules that the entry broke when it was first recorded.
    broke: tuple[Code, ...] = ()
    amends: int = 0
    original_note: str = ""
    source: Source | None = None

    @property
    def origin(self) -> int:
        """The number that an entry and all its amendments share."""
        return self.amends or self.number

    @property
    def session(self) -> int:
        return self.place[0]

    @property
    def streams(self) -> tuple[str, ...]:
        """Every stream that holds this entry."""
        return (self.originator_id,)

    @property
    def is_copy(self) -> bool:
        """Whether this event only carries to its stream an entry that is listed from another."""
        return False

    @property
    def helper(self) -> str | None:
        """The other character on whose skill this entry rests."""
        return None

    def apply(self, aggregate: Any) -> None:
        """Change the aggregate. This uses no rule, no dice and no clock, and cannot fail."""


class Timed(Entry, frozen=True, kw_only=True):
    """An entry that depends on the clock, and records its reading."""

    clock: int


class Person(Struct, frozen=True, gc=False):
    """Another character, under the name that they had at the time."""

    id: str
    name: str
