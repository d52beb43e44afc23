"""Putting an uploaded backup in the campaign's place. The campaign itself may be past reading."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from xpledger import EntryView, InputError, Ledger, Recovery, StoreError
from xpledger_web.calls import Upload
from xpledger_web.jobs import entries_of

_MOST_SHOWN = 30


class Comparison(NamedTuple):
    #: The backup's last entry.
    last: EntryView
    #: That of the campaign, or "" if it cannot be read.
    receipt: str = ""
    #: How many entries the campaign has recorded since the backup. None if it went another way.
    since: int | None = None
    #: The latest of those.
    latest: tuple[EntryView, ...] = ()


def compare(location: str, campaign_id: str, file: Upload) -> Comparison:
    """Refuses anything but a sound backup of this campaign, to which its logins belong."""
    with on_disk(file) as path, Ledger.open(path) as backup:
        if backup.campaign_id() != campaign_id:
            raise InputError("other-campaign", f"{file.name} is a backup of another campaign.")
        for problem in backup.verify().problems:
            if problem.part != "cache":  # Those are made again.
                raise InputError("bad-backup", f"{file.name} does not verify. {problem.message}")
        (last,), kept = backup.log(all=True, limit=1).entries, backup.receipt()
    with suppress(StoreError), Ledger.open(location) as ledger:
        receipt = ledger.receipt()
        if any(problem.part == "receipt" for problem in ledger.verify([kept]).problems):
            return Comparison(last, receipt)
        since = entries_of(receipt) - entries_of(kept)
        latest = ledger.log(all=True, limit=min(since, _MOST_SHOWN)).entries if since else ()
        return Comparison(last, receipt, since, tuple(latest))
    return Comparison(last, receipt_of(location))


def recover(location: str, file: Upload) -> Recovery:
    with on_disk(file) as path:
        return Ledger.recover(location, path)


def receipt_of(location: str) -> str:
    with suppress(StoreError), Ledger.open(location) as ledger:
        return ledger.receipt()
    return ""


@contextmanager
def on_disk(file: Upload) -> Iterator[Path]:
    """An error about it names the upload, and not where the server put it."""
    with tempfile.TemporaryDirectory(prefix="xpledger-") as folder:
        path = Path(folder, "backup.xpl").resolve()
        path.write_bytes(file.content)
        try:
            yield path
        except StoreError as error:
            raise InputError(error.code, error.message.replace(str(path), file.name)) from None
