"""Backing up the campaign that is being served, for as long as it is."""

import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import monotonic

from xpledger import Ledger, StoreError, XpledgerError
from xpledger_web.access.credentials import Credentials
from xpledger_web.backups.files import Backup, automatic_name, backups_in, workplace
from xpledger_web.backups.thinning import surplus
from xpledger_web.folders import computer_id, lock_file, locked
from xpledger_web.jobs import MANY_ENTRIES, Progress, entries_of, in_own_process
from xpledger_web.pool import Pool
from xpledger_web.recovery import receipt_of
from xpledger_web.shelf import file_stem, is_set_aside

#: The least time from one backup to the next, in seconds.
INTERVAL = 180.0
#: How long to wait for another server of the same campaign to finish its backup.
_PATIENCE = 600.0


def maker_of(credentials: Credentials) -> str:
    return f"{computer_id()}-{credentials.key[:6]}"


class AutomaticBackups:
    def __init__(self, folder: Path, pool: Pool, credentials: Credentials) -> None:
        self._folder, self._pool = folder, pool
        self._maker = maker_of(credentials)
        #: A state that a recovery set aside. Merely looking at it must not offer it to anyone.
        self._set_aside = receipt_of(pool.location) if is_set_aside(Path(pool.location)) else ""
        self._next = 0.0
        self.last = self._find_last()
        #: Why the latest attempt failed, if it did.
        self.problem = ""

    def back_up_if_due(self) -> None:
        if monotonic() >= self._next:
            self.back_up()

    def back_up(self) -> None:
        """Unless the last backup has it all. A failure is kept in `problem`, and not raised."""
        try:
            with self._pool.borrowed() as ledger:
                receipt = ledger.receipt()
            is_backed_up = self.last and self.last.receipt == receipt and self.last.has_arrived()
            if not is_backed_up and receipt != self._set_aside:
                self._next = monotonic() + INTERVAL
                task = (self._pool.location, self._pool.campaign_id, self._folder, self._maker)
                if entries_of(receipt) > MANY_ENTRIES:
                    _back_up_apart(*task)
                else:
                    _back_up(*task)
                self.last = self._find_last()
            self.problem = ""
        except Exception as error:  # Whatever it is, the referee must hear of it.
            problem = error.message if isinstance(error, XpledgerError) else f"{error!r}."
            if problem != self.problem:
                logging.getLogger(__package__).warning("The backup failed. %s", problem)
            self.problem = problem

    def _find_last(self) -> Backup | None:
        own = _own(self._folder, self._pool.campaign_id, self._maker)
        return next(filter(Backup.has_arrived, own), None)


def _own(folder: Path, campaign_id: str, maker: str) -> list[Backup]:
    return [each for each in backups_in(folder, campaign_id) if each.maker == maker]


def _back_up_apart(location: str, campaign_id: str, folder: Path, maker: str) -> None:
    try:
        in_own_process(_back_up, (location, campaign_id, folder, maker))
    except XpledgerError as error:
        if error.code != "interrupted":
            raise
        # The signal that stops a server may end all of its processes.
        _back_up(location, campaign_id, folder, maker)


def _back_up(
    location: str, campaign_id: str, folder: Path, maker: str, progress: Progress | None = None
) -> None:
    with locked(lock_file(maker), "EXCLUSIVE", _PATIENCE) as is_ours:
        if not is_ours:
            raise StoreError("busy", "Another server's backup of this campaign has not finished.")
        earlier, now = _own(folder, campaign_id, maker), datetime.now(UTC)
        with workplace(folder, maker) as unfinished:
            with Ledger.open(location, progress=progress) as ledger:
                ledger.stay_with(campaign_id)
                ledger.backup(unfinished)
            with Ledger.open(unfinished) as copy:
                stem, receipt = file_stem(copy.status(limit=1).campaign), copy.receipt()
            # It must sort as the newest, even if the computer's clock has been set back.
            made = max([now, *(each.made + timedelta(seconds=1) for each in earlier[:1])])
            newest = unfinished.rename(folder / automatic_name(stem, made, maker, receipt))
        with Ledger.open(newest) as copy:
            own = _own(folder, campaign_id, maker)
            for each in surplus(own, now, lambda old: copy.has_receipt(old.receipt)):
                with suppress(OSError):  # A syncing program may have it open. It goes next time.
                    each.path.unlink()
