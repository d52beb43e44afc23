"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from xpledger.importing.choices import Choices
from xpledger.importing.outcome import TableReading
from xpledger.importing.overrides import Overrides
from xpledger.importing.problems import Problems
from xpledger.importing.rows import Extent, LogSource, Member
from xpledger.importing.vocabulary import Vocabulary

#: Given a step's name and its size, it gives a function to call as the step advances.
Meter = Callable[[str, int], Callable[[int], None]]


class Context(NamedTuple):
    vocabulary: Vocabulary
    choices: Choices
    problems: Problems
    meter: Meter
    overrides: Overrides


class Reader(Protocol):
    """Ask for the members first, because a log may name them."""

    tables: list[TableReading]
    extent: Extent

    def members(self) -> list[Member]: ...

    def logs(self) -> Iterable[LogSource]: ...


#: A file in memory or at hand. It can be read more than once, as the answers about it change.
Loaded = Callable[[Context], Reader]
