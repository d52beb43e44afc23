"""The files in a folder of backups, and adding one to a folder so that it is whole or absent."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from xpledger import Ledger, StoreError
from xpledger_web.folders import computer_id
from xpledger_web.jobs import entries_of
from xpledger_web.shelf import campaign_files, file_id, is_set_aside

_TIME = "%Y-%m-%d_%H%M%S"
#: The name tells all, so that listing a synced folder does not download it.
_AUTOMATIC = re.compile(
    r".*_(?P<made>\d{4}-\d\d-\d\d_\d{6})Z_(?P<maker>\w+-\w+)_(?P<receipt>\w{6}-\d+-\w{32})\.xpl"
)


class Backup(NamedTuple):
    made: datetime
    path: Path
    size: int
    receipt: str
    #: The computer and, after a dash, the copy of the campaign on it. "" if it is not automatic.
    maker: str = ""

    @property
    def id(self) -> str:
        """What a request calls it."""
        return file_id(self.path)

    @property
    def campaign(self) -> str:
        """The start of the campaign's id."""
        return self.receipt.partition("-")[0]

    @property
    def entries(self) -> int:
        return entries_of(self.receipt)

    @property
    def computer(self) -> str:
        return self.maker.partition("-")[0]

    @property
    def label(self) -> str:
        """For a list of them."""
        if not self.maker:
            return self.path.name
        where = "this computer" if self.computer == computer_id() else "another computer"
        return f"{self.path.name.partition('_')[0]}, made on {where}"

    def has_arrived(self) -> bool:
        """Whether it opens, and is what its name says. A file that is half synced is not."""
        return _receipt_in(self.path) == self.receipt


def automatic_name(stem: str, made: datetime, maker: str, receipt: str) -> str:
    return f"{stem}_{made:{_TIME}}Z_{maker}_{receipt}.xpl"


def backups_in(folder: Path, campaign_id: str = "") -> list[Backup]:
    """Those of one campaign or of all, the newest first."""
    found = []
    with suppress(OSError):  # A folder that cannot be used is reported by the next backup.
        for path in campaign_files(folder):
            with suppress(OSError, ValueError):
                found.append(_described(path))
    wanted = (each for each in found if each.receipt and each.receipt.startswith(campaign_id[:6]))
    return sorted(wanted, reverse=True)


def latest_states(backups: Iterable[Backup]) -> list[Backup]:
    """Of backups in order, the last from each maker: it has moved on from its earlier ones."""
    latest: dict[object, Backup] = {}
    for each in backups:
        source = (each.campaign, each.maker or each.path)
        if source not in latest and not is_set_aside(each.path) and each.has_arrived():
            latest[source] = each
    return list(latest.values())


@contextmanager
def workplace(folder: Path, owner: str) -> Iterator[Path]:
    """A file to make and then rename. Whatever a killed run of the same owner left is cleared."""
    hidden = folder / f".unfinished-{owner}"
    try:
        shutil.rmtree(hidden, ignore_errors=True)
        hidden.mkdir(parents=True)
        yield hidden / "copy.part"
        with suppress(OSError):  # Against a power cut. Windows cannot open a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
    except OSError as error:
        problem = f"The folder {folder} cannot be written to: {error.strerror}."
        raise StoreError("cannot-write", problem) from None
    except StoreError as error:
        message = error.message.replace(str(hidden / "copy.part"), str(folder))
        raise StoreError(error.code, message) from None
    finally:
        shutil.rmtree(hidden, ignore_errors=True)


def _described(path: Path) -> Backup:
    found = path.stat()
    if named := _AUTOMATIC.fullmatch(path.name):
        made = datetime.strptime(named["made"], _TIME).replace(tzinfo=UTC)
        return Backup(made, path, found.st_size, named["receipt"], named["maker"])
    made = datetime.fromtimestamp(found.st_mtime, UTC)
    return Backup(made, path, found.st_size, _receipt_in(path))


def _receipt_in(path: Path) -> str:
    with suppress(Exception):  # A damaged file can fail in any way.
        found = path.stat()
        return _read_receipt(path, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
    return ""


@lru_cache(maxsize=256)
def _read_receipt(path: Path, *state: int) -> str:
    with Ledger.open(path) as ledger:
        return ledger.receipt()
