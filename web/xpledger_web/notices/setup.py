"""A campaign's webhook. Its address is a credential, so it is kept with the logins."""

import msgspec
from msgspec.structs import replace

from xpledger import InputError, Ledger
from xpledger_web.access.credentials import Credentials
from xpledger_web.notices.projection import ChatPosition
from xpledger_web.notices.webhook import Format, Message, NotSent, Webhook, checked_webhook


class NoticeSetup:
    def __init__(self, credentials: Credentials) -> None:
        self._credentials, self._settings = credentials, credentials.settings

    def webhook(self) -> Webhook | None:
        stored = self._settings.get("webhook")
        return msgspec.json.decode(stored, type=Webhook) if stored else None

    def problem(self) -> str:
        """Why the last message was not sent, for the owners."""
        return self._settings.get("notices problem")

    def set(self, ledger: Ledger, url: str, format: Format | None, story: bool) -> Webhook:
        """It is told only what happens from now on."""
        webhook = checked_webhook(url, format, story)
        if story and not self._credentials.is_table_open():
            problem = "The story can be posted only while the table is open."
            raise InputError("table-closed", problem, "Open it in the browser, under People.")
        ChatPosition(self._settings, ledger).move_to_the_present()
        self._settings.set("webhook", _encoded(webhook))
        self._settings.set("notices problem", "")
        return webhook

    def turn_off(self) -> None:
        self._settings.set("webhook", "")
        self._settings.set("notices problem", "")

    def test(self) -> None:
        if not (webhook := self.webhook()):
            raise InputError("no-webhook", "No webhook is set for this campaign.")
        self.post(webhook, Message(["xpledger can post here."], self._credentials.address()))
        self._settings.swap("webhook", _encoded(webhook), _encoded(replace(webhook, is_gone=False)))

    def post(self, webhook: Webhook, message: Message) -> None:
        """Whether it worked is kept, for the owners to see."""
        try:
            webhook.post(message)
        except NotSent as error:
            if error.is_final:
                gone = replace(webhook, is_gone=True)
                self._settings.swap("webhook", _encoded(webhook), _encoded(gone))
                error.hint = "Notices have stopped, until you set a new webhook."
            if not error.wait and self.webhook():
                self._settings.set("notices problem", str(error))
            raise
        self._settings.set("notices problem", "")


def _encoded(webhook: Webhook) -> str:
    return msgspec.json.encode(webhook).decode()
