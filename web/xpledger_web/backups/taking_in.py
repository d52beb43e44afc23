"""Taking a campaign's file out of the documents folder, where syncing can damage it.

It is verified, copied to the live campaigns, and only then moved among the backups. A run that
is killed between those steps finds a live campaign with the same id, and only moves it.
"""

import os
import shutil
from pathlib import Path

from xpledger import Ledger, StoreError
from xpledger_web.backups.files import workplace
from xpledger_web.folders import backups_folder, lock_file, locked
from xpledger_web.shelf import Shelf


def take_in(found: Path, shelf: Shelf, backups: Path | None) -> None:
    """Only the one application that runs does this. After an error, the file is where it was."""
    if any(os.path.lexists(f"{found}{ending}") for ending in ("-journal", "-wal")):
        problem = "It has a journal beside it, from a write that was interrupted or is under way."
        raise StoreError("busy", problem)
    with Ledger.open(found) as ledger:
        campaign_id, receipt = ledger.campaign_id(), ledger.receipt()
    in_use = StoreError("busy", "Another program is using it.")
    for file in (found, lock_file(found.resolve())):  # A server holds the second.
        with locked(file, "EXCLUSIVE") as is_free:
            if not is_free:
                raise in_use
    with locked(found, "IMMEDIATE") as is_free:  # So that nothing is recorded meanwhile.
        if not is_free:
            raise in_use
        if shelf.has(campaign_id):
            check_is_sound(found)
            if not (backups or shelf.has(campaign_id, receipt)):  # It would never be offered.
                problem = "It has entries that the live campaign lacks. To see them, allow backups."
                raise StoreError("later-state", problem)
        else:
            with workplace(shelf.folder, "copy") as unfinished:
                with Ledger.open(found) as ledger:
                    ledger.backup(unfinished)
                unfinished.rename(shelf.free_path(found.name))
    backups = backups or backups_folder()
    try:
        shutil.move(found, Shelf(backups).free_path(found.name))
    except OSError as error:
        problem = f"It cannot be moved to {backups}: {error.strerror}."
        raise StoreError("cannot-write", problem) from None


def check_is_sound(path: Path) -> None:
    with Ledger.open(path) as ledger:
        for problem in ledger.verify().problems:
            if problem.part != "cache":  # Those can be made again.
                raise StoreError("damaged", f"{path} does not verify. {problem.message}")
