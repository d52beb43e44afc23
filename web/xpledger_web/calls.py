"""Calling a method of `Ledger` by name, with arguments that can have come from a request."""

import io
from typing import Any, NamedTuple

from xpledger import (
    InputError,
    Ledger,
    Replay,
    Ruleset,
    XpledgerError,
    listed,
    operations,
)

Arguments = dict[str, Any]


class Upload(NamedTuple):
    name: str
    content: bytes


def perform(ledger: Ledger, operation: str, arguments: Arguments) -> Any:
    keywords = dict(arguments)
    if "rules" in keywords:
        keywords["rules"] = rules_of(keywords["rules"])
    if "file" in keywords:
        name, content = keywords["file"]
        keywords = {"name": name, **keywords, "file": io.BytesIO(content)}
    try:
        result = operations()[operation].call(ledger, keywords)
    except XpledgerError as error:
        for each in error.suggestions:  # A retry gives the rules as they came, and not resolved.
            if "rules" in each.arguments and "rules" in arguments:
                each.arguments["rules"] = arguments["rules"]
        raise
    return result.whole() if isinstance(result, Replay) else result


def rules_of(given: str) -> str | Ruleset:
    """A shipped name or TOML text. The library would take any other word for a path."""
    shipped = [each.name for each in Ledger.rules_list()]
    if given.strip().lower() in shipped:
        return given.strip().lower()
    if "=" not in given:
        problem = "Rules are the name of a shipped ruleset, or the TOML text of your own."
        raise InputError("bad-rules", problem, f"The shipped ones are {listed(shipped)}.").at(
            "rules"
        )
    try:
        return Ledger.rules_from_text(given)
    except InputError as error:
        raise error.at("rules") from None
