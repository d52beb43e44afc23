"""What every entry carries."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Self, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.dice import DerivationKey, Roll
from xpledger.domain.faults import Code
from xpledger.domain.place import START, Place
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset

#: A course, by the entry that began it, or an item, by its id.
CourseOrItemId = int | str


class Source(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The spreadsheet row that an entry came from. `key` and `value` know that row again."""

    file: str
    row: int
    key: str
    value: str
    played: str = ""
    sheet: str = ""
    #: What the imports that continue one another share.
    series: str = ""
    #: Whose row it is, and its own note, where those are not the original entry's.
    character: str = ""
    note: str | None = None


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One immutable event. A decision gives its own fields, and the batch stamps it with these.

    An amendment is an event of the same class, with the original's number in `amends`.
    """

    #: Set by its `Kind`.
    kind: ClassVar[str]
    #: Whether it changes which other entries stand, and is itself no part of the story.
    corrects: ClassVar[bool] = False
    #: Whether logs and replays show it. `log --all` shows every entry.
    shown_in_story: ClassVar[bool] = True
    #: Whether it moves to the last game session if its own is taken back.
    survives_session_removal: ClassVar[bool] = False
    #: Whether an account can have it, and not only a character.
    suits_accounts: ClassVar[bool] = False
    #: The fields that are worked out unless the referee gives them.
    nameable: ClassVar[tuple[str, ...]] = ()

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
    #: On an entry that a correction brought about, the first entry of that correction.
    follows: int = 0
    #: On an automatic amendment of place or time, the version whose number and notes it keeps.
    stands_for: int = 0
    #: Which of its `nameable` fields the referee gave. Format 1 did not record this.
    named: tuple[str, ...] = ()

    @property
    def origin(self) -> int:
        """The number that an entry and all its amendments share."""
        return self.amends or self.number

    @property
    def shown_number(self) -> int:
        """The number that reports show for this version."""
        return self.stands_for or self.number

    @property
    def own_note(self) -> str:
        """An amendment's `note` is only the reason for amending."""
        return self.original_note if self.amends and self.amends != self.stands_for else self.note

    @property
    def session(self) -> int:
        return self.place[0]

    @property
    def streams(self) -> tuple[str, ...]:
        """Every stream that holds this entry."""
        return (self.originator_id,)

    @property
    def is_copy(self) -> bool:
        """An entry on several streams is listed from one. Its other events are copies."""
        return False

    @property
    def helper(self) -> str | None:
        """The id of the teacher or mechanic whose skill this entry depends on."""
        return None

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        """What it takes from each currency. `check` sees that the character has that much."""
        return ()

    @property
    def course_or_item_id(self) -> CourseOrItemId | None:
        """The course or item that it is about. Time can finish the one, or break the other."""
        return None

    @property
    def derivation_key(self) -> DerivationKey | None:
        """What identifies a derived entry, wherever it moves. A typed entry has none."""
        return None

    @property
    def rolls(self) -> dict[DerivationKey, Roll]:
        return {}

    @property
    def group_key(self) -> object:
        """What the entries of one command share, if they are to be corrected as one."""
        return None

    def with_figure(self, field: str, value: object, *, unless: object = ()) -> Self:
        """Set a field that the referee gave. It is listed in `named`, unless it equals `unless`."""
        others = [each for each in self.named if each != field]
        named = tuple(sorted(others if value == unless else [*others, field]))
        return replace(self, **{field: value}, named=named)

    def derived_at_once(self, aggregate: Any, rules: Ruleset) -> Sequence["Entry"]:
        """The derived entries that follow at once."""
        return ()

    def apply(self, aggregate: Any) -> None:
        """Change the aggregate. This uses no rule, no dice and no clock, and cannot fail."""


class Timed(Entry, frozen=True, kw_only=True):
    """An entry that depends on the clock, and records its reading."""

    clock: int


class Person(Struct, frozen=True, gc=False):
    """Another character, under the name that they had at the time."""

    id: str
    name: str

    @classmethod
    def of(cls, character: Character) -> "Person":
        return cls(character.id, character.name)


class HandOver(Entry, frozen=True, kw_only=True):
    """On both characters' streams, so each folds without the other."""

    giver: Person
    receiver: Person

    @property
    def streams(self) -> tuple[str, ...]:
        return (self.giver.id, self.receiver.id)

    @property
    def is_copy(self) -> bool:
        return self.originator_id == self.receiver.id


E = TypeVar("E", bound=Entry)

_STAMP = [field for field in Entry.__struct_fields__ if field != "named"]


def with_content(entry: Entry, event: E) -> E:
    """The content of `event`, with the number, place and notes of `entry`."""
    return replace(event, **{field: getattr(entry, field) for field in _STAMP})
