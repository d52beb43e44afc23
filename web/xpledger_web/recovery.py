"""Putting a backup in a campaign's place. The campaign itself may be past reading."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from xpledger import CopiesComparison, EntryView, InputError, Ledger, Recovery, StoreError
from xpledger_web.backups.taking_in import check_is_sound
from xpledger_web.calls import Upload
from xpledger_web.uploads import Uploads


class BackupPreview(NamedTuple):
    #: The backup's campaign by name, its last entry, and its receipt.
    campaign: str
    last: EntryView
    backup_receipt: str
    #: That of the campaign, or "" if it cannot be read.
    receipt: str
    comparison: CopiesComparison | None


class Recoveries:
    """What a server keeps between the pages of a recovery."""

    def __init__(self) -> None:
        self.uploads, self.turn = Uploads(), Lock()
        #: What came of each form, so that a double tap recovers once.
        self.done: dict[str, Recovery] = {}


def preview(location: str, campaign_id: str, path: Path) -> BackupPreview:
    """Refuses anything but a sound backup of this campaign, if it is known which that is."""
    with Ledger.open(path) as backup:
        if campaign_id not in ("", backup.campaign_id()):
            raise StoreError("other-campaign", f"{path} is a backup of another campaign.")
        check_is_sound(path)
        (last,) = backup.log(all=True, limit=1).entries
        about = (backup.status(limit=1).campaign, last, backup.receipt())
    receipt = receipt_of(location)
    with suppress(StoreError, InputError), Ledger.open(location) as ledger:
        comparison = ledger.compare(with_=path)
        assert isinstance(comparison, CopiesComparison)
        return BackupPreview(*about, receipt, comparison)
    return BackupPreview(*about, receipt, None)


def receipt_of(location: str) -> str:
    with suppress(StoreError), Ledger.open(location) as ledger:
        return ledger.receipt()
    return ""


def problem_of(location: str) -> StoreError | None:
    try:
        with Ledger.open(location) as ledger:
            ledger.receipt()
    except StoreError as error:
        return error
    return None


@contextmanager
def on_disk(file: Upload | Path) -> Iterator[Path]:
    """An error about it gives its name, and not where the server has it."""
    with tempfile.TemporaryDirectory(prefix="xpledger-") as folder:
        path = file if isinstance(file, Path) else Path(folder, "backup.xpl").resolve()
        if isinstance(file, Upload):
            path.write_bytes(file.content)
        try:
            yield path
        except StoreError as error:
            raise InputError(error.code, error.message.replace(str(path), file.name)) from None
