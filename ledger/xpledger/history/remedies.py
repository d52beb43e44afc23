"""The ways in which a correction may deal with the entries that depend on it."""

from typing import NamedTuple

from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault

Failing = tuple[Entry, tuple[Fault, ...]]


class Remedies(NamedTuple):
    """What the referee allows to be done to later typed entries. They are tried in this order."""

    reprice: bool = False
    cascade: bool = False
    ruling: bool = False
