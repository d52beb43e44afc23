"""The chat as a projection of the campaign, and the record of how far it has been told."""

from collections.abc import Callable
from typing import Any

import msgspec
from eventsourcing.persistence import Tracking, TrackingRecorder
from eventsourcing.projection import Projection

from xpledger import Ledger, SealedBatch
from xpledger_web.access.settings import Settings

#: A notification's id is its entry's number times this, plus less than this.
_IDS_PER_ENTRY = 1_000_000


class ChatPosition(TrackingRecorder):
    """The last batch that was dealt with. It is kept with the logins, which servers share."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings, self._ledger = settings, ledger

    def insert_tracking(self, tracking: Tracking) -> None:
        if batch := self._ledger.batch_of(tracking.notification_id // _IDS_PER_ENTRY):
            self._settings.set("notices position", msgspec.json.encode(batch).decode())

    def max_tracking_id(self, application_name: str) -> int | None:
        """After a recovery, it goes back to the last batch that is no newer than the one told."""
        told = msgspec.json.decode(self._settings.get("notices position"), type=SealedBatch)
        last = told.last
        if not self._ledger.has_receipt(told.receipt):
            last = self._newest_id() // _IDS_PER_ENTRY
            while (batch := self._ledger.batch_of(last)) and batch.at > told.at:
                last = batch.first - 1
        return (last + 1) * _IDS_PER_ENTRY - 1

    def move_to_the_present(self) -> None:
        self.insert_tracking(Tracking(self._ledger.application.name, self._newest_id()))

    def _newest_id(self) -> int:
        return self._ledger.application.recorder.max_notification_id() or 0


class ChatProjection(Projection[ChatPosition]):
    """It tells first and tracks afterwards, so a crash may repeat a message and never loses one."""

    def __init__(
        self, view: ChatPosition, ledger: Ledger, tell: Callable[[SealedBatch], object]
    ) -> None:
        super().__init__(view)
        self._ledger, self._tell = ledger, tell

    def process_event(self, domain_event: Any, tracking: Tracking) -> None:
        if batch := self._ledger.batch_of(domain_event.number):
            self._tell(batch)
        self.view.insert_tracking(tracking)

    def next_event(self) -> tuple[Any, Tracking] | None:
        """The first entry of the next batch. A subscription would not notice a recovery."""
        application = self._ledger.application
        after = self.view.max_tracking_id(application.name)
        for each in application.recorder.select_notifications(after, 1, inclusive_of_start=False):
            return application.mapper.to_domain_event(each), Tracking(application.name, each.id)
        return None
