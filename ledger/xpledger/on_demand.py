"""A `Ledger` for a short program, which would spend much of its time importing the whole one."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Unpack, cast

from xpledger.commands.open_campaign import OpenCampaign, Surroundings
from xpledger.store.backends.base import Location
from xpledger.store.store import Store

if TYPE_CHECKING:
    from xpledger.ledger import Ledger

#: Where the everyday methods are, by how their names begin. For any other, all is imported.
_GROUPS = {
    "commands.sheets:Sheets": ("status", "sheet", "quote", "chance", "character", "rules"),
    "commands.history:History": ("log", "show", "replay", "statement", "audit"),
    "commands.recording:Recording": ("award", "buy", "raise", "spend", "credits", "grant"),
    "commands.downtime:Downtime": ("advance", "train", "item", "breakdown", "repair"),
    "commands.requests:Requests": ("request",),
    "commands.sessions:Sessions": ("session",),
    "commands.undo:Undo": ("undo", "redo"),
    "commands.corrections:Correcting": ("void", "restore"),
    "commands.amending:Amending": ("amend",),
}


class _OnDemand(OpenCampaign):
    def __init__(self, store: Store, **surroundings: Unpack[Surroundings]) -> None:
        super().__init__(store, **surroundings)
        self._opened = cache(lambda group: group(store, **surroundings))

    def __getattr__(self, name: str) -> Any:
        likely = [group for group, starts in _GROUPS.items() if name.startswith(starts)]
        for group in [*likely, "ledger:Ledger"]:
            module, _, class_name = group.partition(":")
            if hasattr(cls := getattr(import_module(f"xpledger.{module}"), class_name), name):
                break
        return getattr(self._opened(cls), name)


def open_on_demand(campaign: Location, **surroundings: Unpack[Surroundings]) -> "Ledger":
    """Like `Ledger.open`, but each method's code is imported only when it is first used."""
    return cast("Ledger", _OnDemand.open(campaign, **surroundings))
