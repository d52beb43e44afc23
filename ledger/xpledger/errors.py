"""What a command raises when it does nothing. Every error has a stable code."""

from collections.abc import Mapping
from typing import Self

from xpledger.suggestions import Suggestion


class XpledgerError(Exception):
    """A command was not carried out. `hint` and `suggestions` are the ways forward."""

    #: Whether the message is a heading and then a list, with one item on each line.
    lists = False
    #: What else a front end may show, as data.
    details: Mapping[str, object] = {}
    #: The parameter that is at fault, if one is.
    field: str | None = None
    #: What was wrong, from code that cannot know which parameter it came in.
    value: object = None

    def __init__(self, code: str, message: str, *advice: str | Suggestion) -> None:
        super().__init__(code, message, *advice)
        self.code = code
        self.message = message
        self.hint = " ".join(each for each in advice if each and isinstance(each, str))
        self.suggestions = [each for each in advice if isinstance(each, Suggestion)]

    def at(self, field: str) -> Self:
        self.field = field
        return self

    def about(self, value: object) -> Self:
        self.value = value
        return self

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class InputError(XpledgerError):
    """A name, figure, option or file cannot be used as it was given."""


class StoreError(XpledgerError):
    """The campaign cannot be opened, read or written."""


class Forbidden(XpledgerError):
    """This role may not do that, whatever it is done to."""

    def __init__(self, message: str = "Only a referee can do that.") -> None:
        super().__init__("forbidden", message)


class NotFound(XpledgerError):
    """It does not exist or is someone else's, and the answer does not tell which."""

    def __init__(self, message: str) -> None:
        super().__init__("not-found", message)
