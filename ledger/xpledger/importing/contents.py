"""One reading of a file: what its reader is given, and what the reader finds."""

from collections.abc import Callable
from dataclasses import dataclass, field

from xpledger.domain.features.readings import ReadingKept
from xpledger.importing.choices import Choices
from xpledger.importing.openings import Opening
from xpledger.importing.outcome import TableReading
from xpledger.importing.places import Places
from xpledger.importing.problems import Problems
from xpledger.importing.rows import Extent, Member
from xpledger.importing.spool import Spool
from xpledger.importing.vocabulary import Vocabulary

#: Given a step's name and its size, it gives a function to call as the step advances.
Meter = Callable[[str, int], Callable[[int], None]]


@dataclass
class Contents:
    vocabulary: Vocabulary
    #: What the referee has said now, together with what is remembered from the reading `kept`.
    choices: Choices
    places: Places
    kept: ReadingKept | None
    meter: Meter
    # The reader fills in the rest.
    problems: Problems
    spool: Spool
    members: list[Member] = field(default_factory=list)
    tables: list[TableReading] = field(default_factory=list)
    extent: Extent = field(default_factory=Extent)
    #: The members, with what their figures come to beside the logs.
    roster: list[Opening] = field(default_factory=list)


#: A file that is open. It can be read more than once, as the answers about it change.
Loaded = Callable[[Contents], None]
