"""The files that a writer leaves when it dies at an awkward moment."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.table import WallClock
from xpledger import Ledger

FORMAT_1 = Path(__file__).parents[1] / "store/format_1/campaign.xpl"


def die_committing(path, name="Ana"):
    """An award of 1,000 XP is all in the file, but its journal is still there to take it back."""

    def keep_the_journal():
        os.link(f"{path}-journal", f"{path}.kept")
        header.extend(Path(f"{path}.kept").read_bytes()[12:28])
        return WallClock()()

    # A journal's mark, and "as many pages as follow". The commit blanks the header.
    header = bytearray.fromhex("d9d505f920a163d7 ffffffff")
    with Ledger.open(path, now=keep_the_journal) as ledger:
        ledger.award(1000, name)
    with open(f"{path}.kept", "r+b") as journal:
        journal.write(header)
    os.rename(f"{path}.kept", f"{path}-journal")


def format_1_with_a_log(path):
    """The first format 1 campaign, with its last five batches in a -wal and not in the file."""
    live = shutil.copy(FORMAT_1, f"{path}.live")
    with closing(sqlite3.connect(live, isolation_level=None)) as connection:
        connection.executescript(
            """
            CREATE TEMP TABLE e AS SELECT * FROM stored_events;
            CREATE TEMP TABLE i AS SELECT * FROM entries;
            DELETE FROM stored_events WHERE originator_id = 'seals'
            AND originator_version > (SELECT count(*) - 5 FROM e WHERE originator_id = 'seals');
            DELETE FROM entries WHERE number > (
                SELECT max(json_extract(CAST(state AS text), '$.last')) FROM stored_events);
            DELETE FROM stored_events WHERE originator_id <> 'seals'
            AND (originator_id, originator_version) NOT IN (SELECT stream, version FROM entries);
            PRAGMA wal_checkpoint(TRUNCATE);
            INSERT OR IGNORE INTO stored_events SELECT * FROM e;
            INSERT OR IGNORE INTO entries SELECT * FROM i;
            """
        )
        for ending in ("", "-wal"):
            shutil.copyfile(live + ending, f"{path}{ending}")
    os.remove(live)
