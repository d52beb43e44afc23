"""Campaigns in the documents folder become live campaigns, and are never lost on the way."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from tests.support.crashes import die_committing
from tests.support.kills import started, survives, with_room_for
from tests.support.old_campaigns import OldCampaign
from tests.support.tampering import sql
from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_web.desktop import Desktop
from xpledger_web.folders import backups_folder, documents_folder


@pytest.fixture
def found():
    documents_folder().mkdir(parents=True)
    with Ledger.init(path := documents_folder() / "dawn.xpl", "Dawn", rules="plain") as ledger:
        ledger.character_add("Ana")
        ledger.award(7, "ana")
    return path


def receipts(folder):
    """Those of the campaigns in a folder, each of which must be whole."""
    found = []
    for path in sorted(folder.glob("*.xpl")):
        with Ledger.open(path) as ledger:
            assert ledger.verify().problems == []
            found.append(ledger.receipt())
    return found


def take_in():
    return Desktop().take_in_documents(None)


def test_it_is_copied_and_then_moved_among_the_backups(found, folder):
    before, content = receipts(found.parent), found.read_bytes()
    for _ in range(2):
        assert take_in() == []
        assert (receipts(folder), found.exists()) == (before, False)
        assert (backups_folder() / "dawn.xpl").read_bytes() == content


def test_one_that_is_found_later_is_listed(serve, folder):
    referee = Visitor.launching(serve(Desktop()))
    documents_folder().mkdir(parents=True)
    Ledger.create(documents_folder() / "late.xpl", "Latecomer")
    assert "Latecomer" in referee.get("/start").text
    assert (folder / "late.xpl").exists()


def test_one_of_the_first_format_is_taken_in_too(folder):
    documents_folder().mkdir(parents=True)
    OldCampaign("1/first").lay_out(str(documents_folder() / "old.xpl"))
    before = receipts(documents_folder())
    assert (take_in(), receipts(folder), receipts(backups_folder())) == ([], before, before)


def test_it_never_replaces_a_live_campaign_and_is_offered_instead(found, folder, serve):
    shutil.copy(found, folder / "live.xpl")
    before = receipts(folder)
    with Ledger.open(found) as ledger:
        ledger.award(1, "ana", note="Only in the documents")
    site = serve(Desktop(), backups_folder())
    assert receipts(folder) == before
    referee = Visitor(site)
    assert "Only in the documents" in referee.follow(site.switch_to(str(folder / "live.xpl"))).text


def test_with_backups_off_one_with_entries_of_its_own_stays(found, folder):
    shutil.copy(found, folder / "live.xpl")
    with Ledger.open(found) as ledger:
        ledger.award(1, "ana")
    (staying,) = take_in()
    assert ("lacks" in staying.problem, found.exists()) == (True, True)


def test_of_two_copies_the_one_that_was_open_becomes_live(found, folder):
    shutil.copy(found, found.with_name("dawn-2.xpl"))
    Desktop().note(campaign="dawn.xpl")
    take_in()
    assert [each.name for each in folder.iterdir()] == ["dawn.xpl"]
    assert len(receipts(backups_folder())) == 2


@pytest.mark.posix
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("edited", "damaged"),
        ("cut", "damaged"),
        ("journal", "a journal beside it"),
        ("read", "Another program is using it"),
        ("served", "Another program is using it"),
    ],
)
def test_one_that_is_damaged_or_in_use_stays(found, folder, serve, fault, words):
    with closing(sqlite3.connect(found)) as reader:
        if fault == "edited":
            edited = "CAST(replace(state, 'Ana', 'Bob') AS BLOB)"
            sql(str(found), f"UPDATE stored_events SET state = {edited}")
        elif fault == "cut":
            found.write_bytes(found.read_bytes()[:40_000])
        elif fault == "journal":
            die_committing(found)
        elif fault == "read":
            reader.execute("BEGIN").execute("SELECT * FROM campaign").fetchall()
        else:
            serve(str(found))
        before = sorted(found.parent.iterdir())
        page = Visitor.launching(serve(Desktop())).get("/start")
    assert "dawn.xpl was left in" in page.text
    assert words in page.text
    assert (sorted(found.parent.iterdir()), list(folder.iterdir())) == (before, [])


@pytest.mark.posix
def test_a_kill_at_any_step_loses_nothing(found, folder):
    before = receipts(found.parent)
    shutil.copy(found, "original.xpl")
    for step in count():
        has_ended = survives(step, take_in)
        assert before in (receipts(found.parent), receipts(folder))
        assert take_in() == []
        assert (receipts(folder), receipts(backups_folder())) == (before, before)
        assert [each.name for each in folder.rglob("*") if each.is_file()] == ["dawn.xpl"]
        if has_ended:
            break
        (folder / "dawn.xpl").unlink()
        Path(backups_folder(), "dawn.xpl").rename(found)
    print(f"Killed at {step} steps")
    assert step > 10


@pytest.mark.posix
def test_on_a_full_disk_it_stays_until_there_is_room(found, folder):
    def refused():
        (staying,) = take_in()
        assert "full" in staying.problem

    before = receipts(found.parent)
    for room in range(0, found.stat().st_size, 50_000):
        with_room_for(room, refused)
        assert (receipts(found.parent), list(folder.iterdir())) == (before, [])
    assert (take_in(), receipts(folder)) == ([], before)


@pytest.mark.posix
def test_two_programs_at_once_make_one_live_campaign(found, folder):
    def start():
        with Desktop().claim() as running:
            assert running or take_in() == []

    before = receipts(found.parent)
    waits = [started(start) for _ in range(4)]
    assert all(wait() for wait in waits)
    assert (receipts(folder), receipts(backups_folder())) == (before, before)
