"""An account holds currencies, and is no character: a bank, a referee's points, a party's purse."""

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.text import after


class AccountOpened(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    name: str
    player: str | None = None

    def apply(self, aggregate: Character) -> None:
        aggregate.exists = aggregate.is_account = True
        aggregate.name, aggregate.player = self.name, self.player


def open_account(name: str, player: str | None) -> AccountOpened:
    player = limits.name(player, "A player's name") if player else None
    return AccountOpened(name=limits.name(name), player=player)


def _amend(entry: AccountOpened, changes: Changes, at: Situation) -> AccountOpened:
    return open_account(changes.get("name", entry.name), changes.get("player", entry.player))


Kind(
    event=AccountOpened,
    name="account-opened",
    operation="account_add",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: "Opened as an account" + after(" of ", entry.player),
    checks=(),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend,
    decide=None,
)
