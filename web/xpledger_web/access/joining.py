"""The join link: one link with which many can ask for a login, and wait to be admitted."""

import hmac

from xpledger import InputError, Ledger, checked_name, name_key
from xpledger_web.access.credentials import Credentials, digest, new_secret
from xpledger_web.access.rates import TooFast

MOST_WAITING = 100


class Joining:
    def __init__(self, credentials: Credentials, ledger: Ledger) -> None:
        self._credentials, self._settings, self._ledger = credentials, credentials.settings, ledger

    def new_link(self, address: str | None = None) -> str:
        """Any earlier one stops working."""
        self._settings.set("join link", digest(secret := new_secret()))
        return f"{address or self._credentials.address()}welcome/{secret}"

    def turn_off(self) -> None:
        self._settings.set("join link", "")

    def is_on(self) -> bool:
        return bool(self._settings.get("join link"))

    def is_link(self, secret: str) -> bool:
        return hmac.compare_digest(digest(secret), self._settings.get("join link"))

    def ask(self, name: str, login: str) -> None:
        """`login` works once they are admitted. Nothing here shows whether the name was free."""
        name = checked_name(name)
        if len(self._credentials.newcomers()) >= MOST_WAITING:
            problem = "Too many people are waiting to be admitted."
            raise TooFast("too-fast", problem, "Try again when a referee has let them in.")
        if not self._is_in_the_campaign(name):
            self._credentials.add_newcomer(name, login)

    def admit(self, name: str) -> None:
        if self._is_in_the_campaign(checked_name(name)):
            raise InputError(
                "name-taken",
                f"{name} now has a character or an account, and anyone could have typed that name.",
                "Invite them with a link of their own.",
            )
        self._credentials.admit(name)

    def _is_in_the_campaign(self, name: str) -> bool:
        """A referee's points may be in an account that only bears their name.

        A character who has been handed in counts too.
        """
        accounts, requests = self._ledger.account_list(), self._ledger.request_list()
        holders = {name_key(each) for it in accounts for each in (it.name, it.player or "")}
        holders |= {name_key(each.sheet.player or "") for each in requests if each.sheet}
        return bool(self._ledger.character_list(player=name)) or name_key(name) in holders
