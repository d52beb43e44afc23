"""Noticing that the backups hold entries which were recorded on another computer."""

from contextlib import suppress
from pathlib import Path
from threading import Lock

from xpledger_web.access.credentials import Credentials
from xpledger_web.backups.automatic import maker_of
from xpledger_web.backups.files import Backup, backups_in, latest_states
from xpledger_web.folders import computer_id
from xpledger_web.pool import Pool


class LaterStates:
    """A state is offered until the campaign has held it once, or an owner has turned it down."""

    def __init__(self, folder: Path, pool: Pool, credentials: Credentials) -> None:
        self._folder, self._pool, self._settings = folder, pool, credentials.settings
        self._maker = maker_of(credentials)
        self._computer, self._looking = computer_id(), Lock()
        self._listed_at: int | None = None
        self._offer: Backup | None = None

    def offer(self) -> Backup | None:
        """This is quick, unless the folder has changed since `look`."""
        if self._changed_at() != self._listed_at:
            self.look()
        return self._offer

    def look(self) -> None:
        with self._looking:
            changed_at = self._changed_at()
            backups = backups_in(self._folder, self._pool.campaign_id)
            held_here = {each.receipt for each in backups if each.maker == self._maker}
            others = latest_states(each for each in backups if each.computer != self._computer)
            unseen = [e for e in others if e.receipt not in held_here and self._is_new(e)]
            self._offer, self._listed_at = next(iter(unseen), None), changed_at

    def mark_as_seen(self, receipt: str) -> None:
        self._settings.set(f"seen {receipt}", "yes")

    def _is_new(self, backup: Backup) -> bool:
        if self._settings.get(f"seen {backup.receipt}"):
            return False
        with self._pool.borrowed() as ledger:
            if is_held := ledger.has_receipt(backup.receipt):
                self.mark_as_seen(backup.receipt)
        return not is_held

    def _changed_at(self) -> int:
        with suppress(OSError):
            return self._folder.stat().st_mtime_ns
        return 0
