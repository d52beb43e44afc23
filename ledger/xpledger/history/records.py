"""What history needs from a store."""

from collections.abc import Iterator, Sequence
from typing import Protocol, Unpack

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.character_names import Name
from xpledger.domain.entry import Entry
from xpledger.domain.place import Place
from xpledger.domain.seal import Seal
from xpledger.domain.selection import Selection


class Records(Protocol):
    @property
    def campaign_id(self) -> str: ...

    def head(self) -> Seal: ...

    def seal(self, version: int) -> Seal: ...

    def campaign(self) -> Campaign:
        """The present aggregate, by way of its snapshot."""

    def character(self, stream: str) -> Character:
        """The present aggregate, by way of its snapshot."""

    def empty(self, stream: str) -> Aggregate: ...

    def stream(self, stream: str, kinds: Sequence[str] = ()) -> list[Entry]:
        """A stream's events in recorded order: all of them, or those of some kinds."""

    def corrections(self, stream: str) -> list[Entry]:
        """A stream's corrections and amendments, in recorded order."""

    def corrected_between(self, first: int, last: int) -> list[str]:
        """The streams that have a correction or an amendment among a run of entries."""

    def disputes(self) -> list[Entry]:
        """Every opening and settling of a dispute, in recorded order."""

    def recorded(self, first: int, last: int, **selection: Unpack[Selection]) -> Iterator[Entry]:
        """The events of a run of entries, in recorded order."""

    def placed(self, start: Place, until: Place, **selection: Unpack[Selection]) -> Iterator[Entry]:
        """The events between two places, standing or not, in story order."""

    def streams_since(self, place: Place, kinds: Sequence[str] = ()) -> list[str]: ...

    def helped_by(self, stream: str) -> list[str]:
        """The streams that name this character as a teacher or a mechanic."""

    def names(self, containing: str = "") -> list[Name]: ...

    def names_of(self, stream: str) -> list[Name]: ...

    def holders_of_name(self, name: str) -> list[Name]:
        """Whoever has or has had exactly this name."""

    def page_of_characters(
        self, *, retired: bool, limit: int, offset: int
    ) -> tuple[list[str], int]:
        """A page of the present characters in the order of their names, and how many there are."""

    def with_fact(self, fact: str, least: int = 0) -> list[str]:
        """Candidates for having a fact with at least this figure. The caller must check each."""

    def private_note(self, digest: str) -> str | None: ...
