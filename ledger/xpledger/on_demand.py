"""A `Ledger` for a short program, which would spend much of its time importing the whole one."""

from functools import cache
from typing import TYPE_CHECKING, Any, Unpack, cast

from xpledger.commands.groups import group_with
from xpledger.commands.open_campaign import OpenCampaign, Surroundings
from xpledger.store.backends.base import Location
from xpledger.store.store import Store

if TYPE_CHECKING:
    from xpledger.ledger import Ledger


class _OnDemand(OpenCampaign):
    def __init__(self, store: Store, **surroundings: Unpack[Surroundings]) -> None:
        super().__init__(store, **surroundings)
        self._opened = cache(lambda group: group(store, **surroundings))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened(group_with(name)), name)


def open_on_demand(campaign: Location, **surroundings: Unpack[Surroundings]) -> "Ledger":
    """Like `Ledger.open`, but each method's code is imported only when it is first used."""
    return cast("Ledger", _OnDemand.open(campaign, **surroundings))
