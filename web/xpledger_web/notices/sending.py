"""Sending the notices of a campaign that is being served. No page or write waits for this."""

import json
import logging
import time
from contextlib import suppress

from xpledger import SealedBatch, XpledgerError, counted
from xpledger_web.access.credentials import Credentials, new_secret
from xpledger_web.notices.messages import message_for
from xpledger_web.notices.projection import ChatPosition, ChatProjection
from xpledger_web.notices.setup import NoticeSetup
from xpledger_web.notices.webhook import TIMEOUT, Message, NotSent, Webhook
from xpledger_web.pool import Pool

#: The seconds from one round to the next. Slack takes one message a second.
PAUSE = 1.0
#: For how many seconds one of several servers has the right to send.
LEASE = 2.5 * TIMEOUT
#: After a failure, the pause doubles from the first of these to the second.
FIRST_RETRY, _LAST_RETRY = 2.0, 300.0
#: Newcomers come in crowds, and are told at most once in this many seconds.
NEWCOMERS_PAUSE = 15.0
_MOST_BATCHES = 20


class Sender:
    def __init__(self, pool: Pool, credentials: Credentials) -> None:
        self._pool, self._credentials, self._settings = pool, credentials, credentials.settings
        self._setup, self._id = NoticeSetup(credentials), new_secret()
        self._failed: Webhook | None = None
        self._retry = self._retry_at = self._newcomers_at = 0.0
        self._has_posted = False

    def send_round(self) -> None:
        webhook, self._has_posted = self._setup.webhook(), False
        if not webhook or webhook.is_gone:
            return
        if webhook == self._failed and time.monotonic() < self._retry_at:
            return
        try:
            self._tell_of_newcomers(webhook)
            self._follow(webhook)
            self._retry = 0.0
        except NotSent as error:
            if error.is_final or not (self._retry or error.wait):
                logging.getLogger(__package__).warning("A chat notice was not sent. %s", error)
            self._retry = min(max(2 * self._retry, FIRST_RETRY), _LAST_RETRY)
            self._failed, self._retry_at = webhook, time.monotonic() + (error.wait or self._retry)
            self._take_lease(error.wait + LEASE)  # The other servers must wait too.

    def close(self) -> None:
        with suppress(XpledgerError):
            if (lease := self._settings.get("notices lease")).startswith(self._id):
                self._settings.swap("notices lease", lease, "")

    def _follow(self, webhook: Webhook) -> None:
        with self._pool.borrowed() as ledger:

            def tell(batch: SealedBatch) -> None:
                story = webhook.story and self._credentials.is_table_open()
                if message := message_for(ledger, batch, self._credentials.address(), story):
                    self._post(webhook, message)

            projection = ChatProjection(ChatPosition(self._settings, ledger), ledger, tell)
            for _ in range(_MOST_BATCHES):
                if self._has_posted or not (projection.next_event() and self._take_lease(LEASE)):
                    return
                if event := projection.next_event():  # Again, now that nobody else can move on.
                    projection.process_event(*event)

    def _tell_of_newcomers(self, webhook: Webhook) -> None:
        """Only how many, since anyone can type any name."""
        if time.monotonic() < self._newcomers_at:
            return
        waiting = self._credentials.newcomers()

        def are_told() -> bool:
            return {*waiting} <= {*json.loads(self._settings.get("newcomers told") or "[]")}

        if not are_told() and self._take_lease(LEASE) and not are_told():
            words = f"{counted(len(waiting), 'newcomer waits', 'newcomers wait')} to be admitted."
            self._post(webhook, Message([words], f"{self._credentials.address()}campaign/people"))
            self._settings.set("newcomers told", json.dumps(waiting))
            self._newcomers_at = time.monotonic() + NEWCOMERS_PAUSE

    def _post(self, webhook: Webhook, message: Message) -> None:
        self._has_posted = True
        self._setup.post(webhook, message)

    def _take_lease(self, seconds: float) -> bool:
        lease = self._settings.get("notices lease")
        holder, _, until = lease.partition(" ")
        if holder not in ("", self._id) and float(until) > time.time():
            return False
        return self._settings.swap("notices lease", lease, f"{self._id} {time.time() + seconds}")
