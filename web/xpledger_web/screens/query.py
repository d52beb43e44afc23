"""What a page's address asks for."""

from typing import NamedTuple, TypeVar

from flask import request

from xpledger import Viewpoint
from xpledger_web.calls import Arguments
from xpledger_web.parameters import FieldError, from_fields

T = TypeVar("T")

VIEWPOINT = tuple(Viewpoint.__annotations__)
_LAST_PAGE = 1_000_000


class Page(NamedTuple):
    parameter: str
    number: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def arguments(self) -> Arguments:
        return {"limit": self.size, "offset": self.offset}

    def of(self, items: list[T]) -> list[T]:
        return items[self.offset : self.offset + self.size]


def page(size: int, parameter: str = "page") -> Page:
    number = request.args.get(parameter, 1, int)
    if not 1 <= number <= _LAST_PAGE:
        raise FieldError(parameter, "There is no such page.")
    return Page(parameter, number, size)


def asked(operation: str, *parameters: str) -> Arguments:
    """Those of an operation's parameters that the address gives. A switch that is off is not."""
    fields = (each for each in request.args.items(multi=True) if each[0] in parameters)
    return {n: v for n, v in from_fields(operation, fields).items() if v is not False}
