"""A way forward, as data. The command line prints it as a command, and a page as a button."""

from enum import StrEnum
from typing import Any

from msgspec import Struct


class Blank(StrEnum):
    """Stands for what only the user can say. One that comes back unchanged is refused."""

    COLUMN = "<column>"
    DURATION = "<duration>"
    FILE = "<file>"
    FOLDER = "<folder>"
    NAME = "<name>"
    NUMBER = "<number>"
    REASON = "<your reason>"
    RULES = "<your game>"
    TEXT = "<your text>"


REWORDED = "*"


class Suggestion(Struct, frozen=True):
    """`words` say what it does. `operation` is a method of `Ledger`, to call with `arguments`."""

    words: str
    operation: str
    #: By the names of the method's parameters.
    arguments: dict[str, Any]
    #: Arguments that are secret, and so have to be given again.
    withheld: tuple[str, ...] = ()


def suggest(words: str, operation: str, /, **arguments: Any) -> Suggestion:
    return Suggestion(words, operation, arguments)


def rewording(words: str, old: str, new: str) -> Suggestion:
    """The call that is being made, with `new` for the character that it calls `old`."""
    return Suggestion(words, "", {REWORDED: (old, new)})


def retry(words: str, /, **changes: Any) -> Suggestion:
    """The call that is being made, with some arguments changed, or taken away by None.

    `commands.operation` fills in the rest, so the code that finds a fault need not know the call.
    """
    return Suggestion(words, "", changes)
