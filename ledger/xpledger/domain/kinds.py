"""The one declaration of each kind of entry. A kind that is not declared cannot be stored.

Nothing can be left out of one in silence. The declarations are in `features`.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import E, Entry, Timed
from xpledger.domain.faults import Fault
from xpledger.domain.world import Situation, World
from xpledger.rules.model import Ruleset

#: Turns a stored payload of one version into that of the next.
Upcaster = Callable[[dict[str, Any]], dict[str, Any]]


class Reach(Enum):
    """Whose later entries can change when an entry of this kind does, besides its own streams'."""

    NOBODY = auto()
    #: Those whom the character teaches, or repairs for.
    HELPED = auto()
    #: Those who were awarded XP in its game session.
    SESSION = auto()
    #: Those who have a course or an item that time acts on.
    WAITING = auto()
    EVERYONE = auto()


class Kind(Struct, Generic[E], kw_only=True):
    """Making one declares it."""

    event: type[E]
    name: str
    #: The method of `Ledger` that records it, whose parameters `amend` takes.
    operation: str | None
    #: One for each older version of the payload, from version 1 on.
    upcasters: Sequence[Upcaster]
    #: The aggregate whose stream holds it. Entries about other entries can be on either.
    stream: type[Aggregate]
    #: One line of plain words, without the character's name.
    summary: Callable[[E, Campaign], str]
    #: In the order of their findings. `check` adds that of `Entry.charges`.
    checks: Sequence[Callable[[E, Any, Ruleset, World], Fault | None]]
    #: Whether it needs no ruling for a character who has retired.
    when_retired: bool
    reach: Reach
    #: Puts what the referee now asks for into the entry. Further entries go just after it.
    amend: Callable[[E, Changes, Situation], Entry | Sequence[Entry]] | None
    #: Works out again all that was not asked for. None where nothing was worked out.
    decide: Callable[[E, Situation], Entry] | None
    #: What follows "asked to", for the entries of one request. Without it, none can be made.
    request_summary: Callable[[Sequence[E], Ruleset], str] | None = None

    #: What follows from the event's class, found once because `check` asks for every entry.
    is_timed: bool = False
    can_charge: bool = False
    needs_character: bool = False

    def __post_init__(self) -> None:
        self.is_timed = issubclass(self.event, Timed)
        self.can_charge = self.event.charges is not Entry.charges
        self.needs_character = self.stream is Character and not self.event.survives_session_removal
        if KINDS.setdefault(self.name, self) is not self:
            raise TypeError(f"two kinds of entry are called {self.name}")
        self.event.kind = self.name
        DECLARED[self.event] = self

    @property
    def version(self) -> int:
        return len(self.upcasters) + 1


KINDS: dict[str, Kind[Any]] = {}
DECLARED: dict[type[Entry], Kind[Any]] = {}


def kinds_of(*classes: type[Entry]) -> tuple[str, ...]:
    wanted = set(classes)
    return tuple(name for name, kind in KINDS.items() if not wanted.isdisjoint(kind.event.__mro__))


def reaching(reach: Reach) -> list[type[Entry]]:
    return [kind.event for kind in KINDS.values() if kind.reach is reach]


def summary(entry: Entry, campaign: Campaign) -> str:
    """In the words and the calendar that `campaign` has."""
    return DECLARED[type(entry)].summary(entry, campaign)


def decided(entry: Entry, at: Situation) -> Entry:
    """What was asked for, decided in a situation. Its clock reading always follows."""
    if isinstance(entry, Timed) and entry.clock != at.clock:
        entry = replace(entry, clock=at.clock)
    decide = DECLARED[type(entry)].decide
    return decide(entry, at) if decide else entry
