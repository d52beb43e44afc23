"""A campaign as a file: its name, its neighbours, and files that are something else."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.table import soldier
from tests.support.tampering import sql
from xpledger import Ledger, StoreError

READS = ("status", "sheet Ana", "log", "replay", "statement Ana", "audit", "receipt", "verify")


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def code(reply):
    assert reply.status == 1
    return reply.json["error"]["code"]


def test_after_a_command_the_file_alone_holds_everything(location, played, xp):
    xp("award 4 Ana")
    assert os.listdir() == ["campaign.xpl"]
    shutil.copy(location, "copy.xpl")
    assert xp("verify -c copy.xpl --json").json["entries"] == 12


def test_reading_a_refusal_and_a_dry_run_change_no_byte(played, xp):
    before = folder()
    for line in (*READS, "award 1 Ana --dry-run", "init Other -c other.xpl --dry-run"):
        assert xp(line).status == 0
    assert xp("spend 999 Ana").status == 1
    assert folder() == before


def test_a_missing_campaign_is_never_created(xp):
    for line in (*READS, "award 1 Ana", "rebuild", "backup copy.xpl"):
        assert code(xp(f"{line} --json")) == "no-campaign"
    assert folder() == {}


@pytest.mark.parametrize(
    "name",
    ["a#b.xpl", "100%25.xpl", "Zoë's 星.xpl"]
    + ["a?mode=memory", ":memory:", "file:a", "x" * 240] * (os.name == "posix"),
    ids=lambda name: name[:16],
)
def test_a_path_means_just_what_it_says(name):
    with Ledger.init(name, "Odd") as ledger:
        soldier(ledger, xp=3)
    assert os.listdir() == [name]
    with Ledger.open(Path(name)) as ledger:
        assert ledger.sheet("Ana").xp.available == 3


@pytest.mark.parametrize("path", ["", "no/folder.xpl", "folder/", "a\0b", "x" * 300, "a.xpl-wal"])
def test_a_path_that_cannot_be_a_campaign_is_refused(path):
    with pytest.raises(StoreError) as refused:
        Ledger.init(path, "Odd")
    assert refused.value.code == "cannot-write"
    assert folder() == {}


@pytest.mark.posix
def test_a_link_and_its_target_are_one_campaign(location, ledger):
    os.symlink(location, "link.xpl")
    with Ledger.open("link.xpl") as linked:
        soldier(linked, xp=3)
        assert ledger.sheet("Ana").xp.available == 3


@pytest.mark.parametrize("content", [b"", b"x", b"character,xp\n" * 99, None])
def test_a_file_that_is_not_a_campaign_is_left_as_it_was(location, xp, content):
    if content is None:
        sql(location, "CREATE TABLE recipes (name text)")
    else:
        Path(location).write_bytes(content)
    before = folder()
    for line in ("status", "award 1 Ana", "verify", "rebuild"):
        assert code(xp(f"{line} --json")) == "not-a-campaign"
    assert code(xp("init Again --json")) == "exists"
    assert folder() == before


@pytest.mark.posix
def test_a_folder_or_a_pipe_is_not_a_campaign(xp):
    os.mkfifo("pipe")
    assert {code(xp(f"status --json -c {path}")) for path in (".", "pipe")} == {"not-a-campaign"}


@pytest.mark.parametrize("leftover", ["campaign.xpl-wal", "campaign.xpl-journal"])
def test_a_new_campaign_never_takes_on_the_side_file_of_an_old_one(xp, leftover):
    Path(leftover).write_text("old batches")
    assert leftover in xp("init New --json").json["error"]["message"]
    assert os.listdir() == [leftover]


def test_a_backup_is_never_written_over_a_file(played, xp):
    Path("notes.txt").write_text("mine")
    before = folder()
    assert {code(xp(f"backup {name} --json")) for name in before} == {"exists"}
    assert folder() == before


def test_a_write_that_repeats_its_key_changes_no_byte(played, xp):
    xp("award 1 Ana --key once")
    before = folder()
    assert (xp("award 1 Ana --key once").status, folder()) == (0, before)


def test_a_newer_format_is_refused_before_its_tables_are_read(location, played, xp):
    sql(location, "PRAGMA user_version = 7")
    sql(location, "DROP TABLE campaign")
    assert "format 7" in xp("status --json").json["error"]["message"]


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE due2 (minute PRIMARY KEY ON CONFLICT IGNORE)",
        "ALTER TABLE names RENAME TO real; CREATE VIEW names AS SELECT * FROM real LIMIT 1",
        "CREATE TRIGGER t BEFORE INSERT ON stored_events BEGIN SELECT RAISE(IGNORE); END;"
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET type = 'TRIGGER' WHERE name = 't'",
    ],
    ids=["conflict rule", "view", "disguised trigger"],
)
def test_whatever_could_hide_or_swallow_rows_is_refused(location, played, xp, script):
    with closing(sqlite3.connect(location)) as connection:
        connection.executescript(script)
    assert code(xp("award 1 Ana --json")) == "altered-schema"


@pytest.mark.parametrize("change", ["number = 'seven'", "number = 7.5", "place = 7"])
def test_an_index_row_of_the_wrong_type_is_a_stale_cache(location, played, xp, change):
    sql(location, f"UPDATE entries SET {change} WHERE number = 7")
    assert [problem["part"] for problem in xp("verify --json").json["problems"]] == ["cache"]


def rot(location, name, change):
    """Change the first page of a table or index, as a failing disk would."""
    ((page,),) = sql(location, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)
    ((size,),) = sql(location, "PRAGMA page_size")
    content = bytearray(Path(location).read_bytes())
    where = slice((page - 1) * size, page * size)
    content[where] = change(content[where])
    Path(location).write_bytes(content)


def test_rot_in_an_index_of_sqlites_own_is_found_and_mended(location, played, xp):
    awards = xp("log --kind xp-awarded --json").json
    rot(location, "entries_by_place", lambda page: page.replace(b"xp-awarded", b"xp-awarder"))
    assert [problem["part"] for problem in xp("verify --json").json["problems"]] == ["cache"]
    assert xp("rebuild").status == xp("verify").status == 0
    assert xp("log --kind xp-awarded --json").json == awards


def test_a_backup_saves_the_entries_of_a_file_whose_caches_are_unreadable(location, played, xp):
    rot(location, "entries", lambda page: b"\xff" * len(page))
    assert "xpledger backup" in xp("rebuild").err
    assert xp("backup saved.xpl").status == 0
    assert xp(f"verify -c saved.xpl --receipt {played[11]}").status == 0


def test_a_file_that_was_cut_short_is_damaged(location, played, xp):
    os.truncate(location, os.path.getsize(location) // 2)
    assert {code(xp(f"{line} --json")) for line in READS} == {"damaged"}
