"""Finding a method of `Ledger` by its name, without importing all the others."""

from functools import cache
from importlib import import_module
from typing import Any

from xpledger.commands.declaration import Operation

#: Where to look first, by how a name begins. For one that is not there, all is imported.
_GROUPS = {
    "baskets:Baskets": ("basket", "quote_basket"),
    "sheets:Sheets": ("sheet", "rules_show", "character_list", "character_names", "account_list"),
    "overview:Overview": ("status", "session_list"),
    "quotes:Quotes": ("quote", "chance"),
    "history:History": ("log", "show", "replay", "audit", "dispute_list"),
    "statements:Statements": ("statement",),
    "integrity:Integrity": ("receipt", "verify", "rebuild", "backup"),
    "comparing:Comparing": ("compare", "changes"),
    "downtime:Downtime": ("advance", "train", "item", "breakdown", "repair"),
    "requests:Requests": ("approve", "decline", "withdraw", "list"),
    "sessions:Sessions": ("session",),
    "tables:Tables": ("table", "character_set"),
    "worlds:Worlds": ("game", "account", "caps"),
    "setup:Setup": ("character", "rules", "create"),
    "undo:Undo": ("undo", "redo"),
    "corrections:Correcting": ("void", "restore", "allow"),
    "amending:Amending": ("amend",),
    "recording:Recording": ("",),
}


def group_with(name: str) -> Any:
    """The smallest part of `Ledger` that has a method, or else the whole of it."""
    for group, starts in _GROUPS.items():
        if name.removeprefix("request_").startswith(starts):
            module, _, class_name = group.partition(":")
            found = getattr(import_module(f"xpledger.commands.{module}"), class_name)
            if hasattr(found, name):
                return found
    return import_module("xpledger.ledger").Ledger


def operation_named(name: str) -> Operation | None:
    return getattr(getattr(group_with(name), name, None), "declared", None)


@cache
def operations() -> dict[str, Operation]:
    """All those that a server offers."""
    found = map(operation_named, dir(import_module("xpledger.ledger").Ledger))
    return {each.name: each for each in found if each and each.is_served}
