"""The one file holds every acknowledged write, and a file put in its place is read as it is."""

import lzma
import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.crashes import FORMAT_1, die_committing, format_1_with_a_log
from tests.support.table import soldier
from tests.support.tampering import sql
from xpledger import Ledger, StoreError
from xpledger.store.backends import base, sqlite_readers
from xpledger.store.store import Store


def receipt(path):
    with Ledger.open(path) as ledger:
        assert ledger.verify().problems == []
        return ledger.receipt()


def receipt_of_a_copy(path):
    return receipt(shutil.copyfile(path, "alone.xpl"))


def test_while_a_campaign_is_open_its_file_alone_holds_everything(location, ledger):
    soldier(ledger, xp=3)
    assert os.listdir() == ["campaign.xpl"]
    assert receipt_of_a_copy(location) == ledger.receipt()


def test_a_stuck_reader_keeps_its_moment_and_keeps_no_write_out_of_the_file(location, ledger):
    soldier(ledger, xp=3)
    with closing(Store.open(location)) as reader, reader.db.atomic():
        ledger.award(5, "Ana")
        assert receipt_of_a_copy(location) == ledger.receipt()
        assert reader.head().last == 3
        assert len(reader.stream(reader.names()[0].stream)) == 2


def test_a_write_that_another_program_keeps_out_of_the_file_is_not_acknowledged(
    location, ledger, monkeypatch
):
    soldier(ledger, xp=3)
    with closing(sqlite3.connect(location)) as browser, ThreadPoolExecutor() as threads:
        browser.executescript("BEGIN; SELECT * FROM campaign")
        with monkeypatch.context() as patch:
            patch.setattr(base, "PATIENCE", 0.05)
            with pytest.raises(StoreError, match="another program"):
                ledger.award(100, "Ana")
        waiting = threads.submit(ledger.award, 5, "Ana")
        assert not wait([waiting], 0.1).done
        browser.rollback()
        waiting.result()
    assert ledger.sheet("Ana").xp.earned == 8


def wait_for_a_commit(location):
    """Until SQLite lets no read begin."""
    while True:
        with closing(sqlite3.connect(location, timeout=0)) as other:
            try:
                other.execute("SELECT * FROM campaign").fetchall()
            except sqlite3.OperationalError:
                return time.sleep(0.05)


def test_while_a_write_waits_for_another_program_its_own_goes_on_reading(location, ledger):
    soldier(ledger, xp=3)
    with ThreadPoolExecutor() as threads, closing(sqlite3.connect(location)) as browser:
        browser.executescript("BEGIN; SELECT * FROM campaign")
        waiting = threads.submit(ledger.award, 5, "Ana")
        wait_for_a_commit(location)
        with closing(Store.open(location)) as reader, reader.db.atomic():
            assert reader.head().last == 3
            browser.rollback()
            waiting.result()
            assert len(reader.stream(reader.names()[0].stream)) == 2
    assert ledger.sheet("Ana").xp.earned == 8


def test_a_read_under_a_writer_s_lock_keeps_its_moment_if_the_writer_gives_up(
    location, ledger, monkeypatch
):
    soldier(ledger, xp=3)
    monkeypatch.setattr(base, "PATIENCE", 2)
    monkeypatch.setattr(sqlite_readers, "_COPYING", 1e-9)  # No read is ever long.
    with ThreadPoolExecutor() as threads, closing(sqlite3.connect(location)) as browser:
        browser.executescript("BEGIN; SELECT * FROM campaign")
        waiting = threads.submit(ledger.award, 100, "Ana")
        wait_for_a_commit(location)
        with closing(Store.open(location)) as reader, reader.db.atomic():
            assert waiting.exception().code == "busy"
            browser.rollback()
            ledger.award(5, "Ana")
            assert reader.head().last == 3


@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_file_just_like_the_one_that_was_read_is_not_taken_for_it(location, ledger, pause):
    """The two have the same size, and SQLite has counted as many changes in each."""
    soldier(ledger, xp=3)
    with Ledger.open(shutil.copyfile(location, "twin.xpl")) as twin:
        twin.award(1, "Ana")
    ledger.award(2, "Ana")
    time.sleep(pause)
    assert [ledger.sheet("Ana").xp.earned for _ in range(2)] == [5, 5]
    shutil.copyfile("twin.xpl", location)
    time.sleep(pause)
    assert ledger.sheet("Ana").xp.earned == 4


def test_a_trigger_that_is_planted_between_two_reads_is_found(location, ledger):
    time.sleep(0.05)
    ledger.status()
    sql(location, "CREATE TRIGGER planted AFTER INSERT ON entries BEGIN SELECT 1; END")
    time.sleep(0.05)
    for _ in range(2):
        with pytest.raises(StoreError, match="planted"):
            ledger.status()
    sql(location, "DROP TRIGGER planted")


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace])
@pytest.mark.parametrize("whose", ["its own", "another's"])
def test_an_open_ledger_carries_on_with_a_file_put_in_its_place(location, ledger, put, whose):
    soldier(ledger, xp=3)
    if whose == "its own":
        ledger.backup("other.xpl")
    else:
        with Ledger.init("other.xpl", "Other") as other:
            soldier(other, xp=3)
    expected = receipt("other.xpl")
    ledger.award(1000, "Ana")
    put("other.xpl", location)
    assert ledger.receipt() == expected
    ledger.award(1, "Ana")
    assert ledger.sheet("Ana").xp.earned == 4
    assert receipt_of_a_copy(location) == ledger.receipt()


def test_an_open_ledger_never_writes_to_a_file_that_has_gone(location, played):
    with Ledger.open(location) as ledger:
        os.rename(location, "moved.xpl")
        with pytest.raises(StoreError, match="There is no campaign"):
            ledger.award(1, "Ana")
    assert receipt("moved.xpl") == played[11]


def test_a_dead_writer_s_journal_takes_back_its_write_wherever_the_two_are_moved(location, played):
    die_committing(location)
    for ending in ("", "-journal"):
        os.renames(location + ending, f"elsewhere/new.xpl{ending}")
    assert receipt("elsewhere/new.xpl") == played[11]
    assert os.listdir("elsewhere") == ["new.xpl"]


def test_a_dead_writer_s_journal_mends_a_file_that_was_half_written(location, played):
    before = Path(location).read_bytes()
    die_committing(location)
    with open(location, "r+b") as file:
        file.write(before[: len(before) // 2])
    assert receipt(location) == played[11]


@pytest.mark.parametrize("first", ["status", "award 1 Ana --dry-run"])
@pytest.mark.parametrize("older", ["backup", "copy", "copy that went on", "format 1"])
def test_a_dead_writer_s_journal_is_not_played_over_another_file(
    location, played, xp, older, first
):
    if older == "backup":
        xp("backup older.xpl")
    else:
        shutil.copyfile(FORMAT_1 if older == "format 1" else location, "older.xpl")
    xp("award 2 Ana -c older.xpl" if older == "copy that went on" else "award 2 Ana")
    die_committing(location)
    shutil.copyfile("older.xpl", location)
    xp(first)
    assert Path(location).read_bytes() == Path("older.xpl").read_bytes()
    assert xp("character add Cy --opening").status == xp("verify").status == 0


def test_a_format_1_log_is_read_and_left_as_it_is(location, xp):
    format_1_with_a_log(location)
    before = [Path(location + ending).read_bytes() for ending in ("", "-wal")]
    assert receipt(location) == receipt_of_a_copy(FORMAT_1)
    assert [Path(location + ending).read_bytes() for ending in ("", "-wal")] == before


def test_the_first_write_takes_a_format_1_log_into_the_file_for_good(location, xp):
    format_1_with_a_log(location)
    with closing(Store.open(location)) as reader, reader.db.atomic():
        assert xp("character add Cy --opening").status == 0
        assert reader.format == 1
    assert os.listdir() == ["campaign.xpl"]
    assert sql(location, "PRAGMA journal_mode") == [("delete",)]
    assert xp(f"verify --receipt {receipt_of_a_copy(FORMAT_1)}").status == 0


def test_a_format_1_log_is_never_written_while_another_program_has_it_open(
    location, xp, monkeypatch
):
    shutil.copyfile(FORMAT_1, location)
    monkeypatch.setattr(base, "PATIENCE", 0.05)
    with closing(sqlite3.connect(location)) as older_program:
        older_program.execute("SELECT * FROM campaign").fetchall()
        assert xp("character add Cy --opening --json").json["error"]["code"] == "busy"
        assert xp("status").status == 0


@pytest.mark.parametrize("older", ["format 1", "format 2"])
def test_a_format_1_log_is_not_played_over_another_file(location, xp, older):
    format_1_with_a_log(location)
    if older == "format 1":
        packed = FORMAT_1.with_name("rulings") / "campaign.xpl.xz"
        Path("older.xpl").write_bytes(lzma.decompress(packed.read_bytes()))
    else:
        shutil.copyfile(FORMAT_1, "older.xpl")
        xp("character add Cy --opening -c older.xpl")
    shutil.copyfile("older.xpl", location)
    assert receipt(location) == receipt("older.xpl")
    assert sorted(os.listdir()) == ["campaign.xpl", "campaign.xpl-wal.stray", "older.xpl"]


@pytest.mark.parametrize("format", [1, 2])
def test_a_ledger_opened_while_read_only_sees_later_writes_and_can_write(
    location, played, monkeypatch, format
):
    if format == 1:
        shutil.copyfile(FORMAT_1, location)
    with monkeypatch.context() as patch:
        # No permissions would stop root, as whom the tests may run.
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
        early = Ledger.open(location)
        with pytest.raises(StoreError, match="read-only"):
            soldier(early, "Cy")
    with early, Ledger.open(location) as later:
        later.character_add("Cy", opening=True)
        early.award(4, "Cy")
        assert later.sheet("Cy").xp.earned == 4
