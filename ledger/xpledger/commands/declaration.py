"""What a method of `Ledger` declares about itself, for everything that is made from it."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from xpledger.lazy import lazy
from xpledger.parameters import Parameter, Role, parameter_of

#: Where a call is made is the front end's own business, and an address may hold a password.
_SETTING = ("self", "cls", "campaign", "surroundings", "now", "dice", "progress")


class Operation(Struct, kw_only=True, dict=True):
    name: str
    #: As it is written, without what `commands.operation` does around it.
    method: Callable[..., Any]
    #: Whether a server offers it, and whether it changes anything.
    is_served: bool = True
    is_write: bool = False
    #: Whether a player may call it: for their own characters, or for any at an open table.
    players: Literal["own", "any"] | None = None
    #: The key of its result in a JSON reply, where that is a list or a single value.
    gives: str = ""

    #: The words of its form. It has one only if it has a title.
    title: str = ""
    button: str = ""
    about: str = ""
    #: The label of the note. It is None where another parameter takes the note's place.
    note: str | None = "Note"
    #: Whether it changes the past, and so is always previewed.
    corrects: bool = False
    #: Given the rules, whether the game has a use for it.
    needs: Callable[[Any], object] | None = None

    #: The types, by name, of what `amend` can put into its entries besides its own parameters.
    amends_too: Mapping[str, Any] = {}
    #: For a request, the operation that it asks for.
    asks_for: "Operation | None" = None
    #: Gives what it takes as `**keywords`, where its signature does not say. It is passed `wanted`.
    keywords: Callable[[Collection[str] | None], dict[str, Parameter]] | None = None
    #: If only these keywords matter, the rest need not be looked for.
    wanted: Collection[str] | None = None

    @lazy
    def own_parameters(self) -> dict[str, Parameter]:
        """Those that its signature names."""
        found = {}
        for name, each in self._signature.parameters.items():
            if name not in _SETTING and each.kind is not each.VAR_KEYWORD:
                parameter = parameter_of(each.annotation)
                is_rest = each.kind is each.VAR_POSITIONAL
                found[name] = replace(
                    parameter,
                    many=parameter.many or is_rest,
                    required=each.default is each.empty and not is_rest,
                    positional=each.kind is not each.KEYWORD_ONLY,
                )
        return found

    @lazy
    def parameters(self) -> dict[str, Parameter]:
        """Its own, and then the options that it shares with other operations."""
        found = dict(self.own_parameters)
        if self.keywords:
            found |= self.keywords(self.wanted)
        else:
            for each in self._signature.parameters.values():
                if each.kind is each.VAR_KEYWORD:
                    found |= options_in(get_args(each.annotation)[0])
        if "note" in found and self.note is None:
            found["note"] = replace(found["note"], shown="never")
        elif "note" in found and self.note != "Note":
            found["note"] = replace(found["note"], label=self.note)
        return found

    def sent_by(self, role: Role) -> list[str] | None:
        """The parameters that a role may send to a server, or None if it may not make the call."""
        if not self.is_served or (role == "player" and not self.players):
            return None
        return [name for name, each in self.parameters.items() if each.sender in ("player", role)]

    def named(self, positional: Iterable[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of a call, all by name. `positional` begins with the ledger."""
        given = self._signature.bind(*positional, **keywords).arguments
        for name, each in self._signature.parameters.items():
            if each.kind is each.VAR_KEYWORD:
                given.update(given.pop(name, {}))
        return {name: value for name, value in given.items() if name not in _SETTING}

    def default(self, name: str) -> object:
        """What it takes an argument to be that is not given. A required one is never that."""
        parameter = self._signature.parameters.get(name)
        return parameter.default if parameter else False

    def call(self, ledger: object, arguments: Mapping[str, Any]) -> Any:
        """With every argument by its name, even those that can only go by position."""
        keywords, positional = dict(arguments), []
        parameters = list(self._signature.parameters.values())[1:]
        for index, each in enumerate(parameters):
            if each.kind is each.VAR_POSITIONAL:
                positional += [keywords.pop(earlier.name) for earlier in parameters[:index]]
                positional += keywords.pop(each.name, ())
        return getattr(ledger, self.name)(*positional, **keywords)

    @lazy
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.method)


@cache
def options_in(options: type) -> dict[str, Parameter]:
    """The parameters in a `TypedDict` of options. Callers share the result, and never change it."""
    hints = options.__annotations__.items()
    return {name: parameter_of(hint) for name, hint in hints if name not in _SETTING}
