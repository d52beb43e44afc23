"""Calling a method of `Ledger` by name, with arguments that can have come from a request."""

import inspect
import io
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct

from xpledger import Change, Chapter, InputError, Ledger, Replay, Ruleset, XpledgerError, listed

Arguments = dict[str, Any]


class Upload(NamedTuple):
    name: str
    content: bytes


class Retelling(Struct, frozen=True):
    """A replay, read to its end."""

    sessions: list[Chapter]
    net: list[Change]
    viewpoint: str


def perform(ledger: Ledger, operation: str, arguments: Arguments) -> Any:
    keywords = dict(arguments)
    if "rules" in keywords:
        keywords["rules"] = rules_of(keywords["rules"])
    if "file" in keywords:
        name, content = keywords["file"]
        keywords = {"name": name, **keywords, "file": io.BytesIO(content)}
    *leading, rest = _positional(operation)
    positional = [*map(keywords.pop, leading), *keywords.pop(rest, ())]
    try:
        result = getattr(ledger, operation)(*positional, **keywords)
    except XpledgerError as error:
        for each in error.suggestions:  # A retry gives the rules as they came, and not resolved.
            if "rules" in each.arguments and "rules" in arguments:
                each.arguments["rules"] = arguments["rules"]
        raise
    if isinstance(result, Replay):
        return Retelling(list(result), result.net(), result.viewpoint)
    return result


def rules_of(given: str) -> str | Ruleset:
    """A shipped name or TOML text. The library would take any other word for a path."""
    shipped = [each.name for each in Ledger.rules_list()]
    if given.strip().lower() in shipped:
        return given.strip().lower()
    if "=" not in given:
        problem = "Rules are the name of a shipped ruleset, or the TOML text of your own."
        raise InputError("bad-rules", problem, f"The shipped rulesets are {listed(shipped)}.")
    return Ledger.rules_from_text(given)


@cache
def _positional(operation: str) -> tuple[str, ...]:
    """The parameters that must go by position: any before a `*names`, and then that or ""."""
    parameters = list(inspect.signature(getattr(Ledger, operation)).parameters.values())
    for index, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_POSITIONAL:
            return tuple(each.name for each in parameters[1 : index + 1])
    return ("",)
