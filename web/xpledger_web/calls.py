"""Calling a method of `Ledger` by name, with arguments that can have come from a request."""

import io
from typing import Any, BinaryIO, NamedTuple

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

    def opened(self) -> BinaryIO:
        file = io.BytesIO(self.content)
        file.name = self.name
        return file


def perform(ledger: Ledger, operation: str, arguments: Arguments) -> Any:
    keywords = with_files_opened(arguments)
    if "rules" in keywords:
        keywords["rules"] = rules_of(keywords["rules"])
    try:
        result = operations()[operation].call(ledger, keywords)
    except XpledgerError as error:
        for each in error.suggestions:  # A retry gives the rules as they came, and not resolved.
            if "rules" in each.arguments and "rules" in arguments:
                each.arguments["rules"] = arguments["rules"]
        raise
    return result.whole() if isinstance(result, Replay) else result


def with_files_opened(arguments: Arguments) -> Arguments:
    return {n: v.opened() if isinstance(v, Upload) else v for n, v in arguments.items()}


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
