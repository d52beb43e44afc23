"""A story that is shared between the cores comes out as it does from one."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.saga import exported, play_saga
from tests.support.stores import both_stores  # noqa: F401
from xpledger import Ledger, StoreError
from xpledger.html import club
from xpledger.projections import page_limits
from xpledger.store import parallel


@pytest.fixture
def saga(ledger):
    play_saga(ledger)
    ledger.character_add("Dee", psa="military", skills={"melee": 1, "medical": 1}, credits=500)
    ledger.award(40, "Dee")
    ledger.train_start("Dee", "beam", method="hypno")
    for night in range(12):
        ledger.session_start(f"Night {night}")
        award = ledger.award(night + 1, "Dee", private_note=f"Secret {night}").entries[0]
        ledger.credits_add(5, "Dee")
        ledger.spend(1, "Dee")
        if night % 5 == 4:
            ledger.advance("1mo")
            ledger.amend(award.number, xp=20)
    ledger.award(3, "Dee", session=2)
    return ledger


@pytest.fixture
def share(monkeypatch):
    def between_three_cores():
        monkeypatch.setattr(parallel, "WORTH_SHARING", 1)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)

    return between_three_cores


def with_process(told):
    return [(os.getpid(), each) for each in told]


@pytest.mark.parametrize("format", ["csv", "ledger"])
def test_exports(saga, share, format):
    alone = exported(saga, format, private=True), saga.export(format, "alone")
    share()
    assert (exported(saga, format, private=True), saga.export(format, "shared")) == alone


@pytest.mark.parametrize("options", [{}, {"from_": 2, "to": 11}, {"as_recorded": 70}])
def test_a_log_and_a_replay(saga, share, options):
    entries, replay = list(saga.log(limit=0, **options).entries), saga.replay(**options)
    chapters = list(replay)
    share()
    shared = saga.replay(**options)
    for told, expected in [(saga.log(limit=0, **options), entries), (shared, chapters)]:
        processes, items = zip(*told.told_by(with_process), strict=True)
        assert list(items) == expected
        assert len(set(processes)) > 1
    assert shared.net() == replay.net() != []


@pytest.mark.parametrize(
    "line",
    [
        "log --limit 0",
        "log --limit 0 --json",
        "replay",
        "replay --json",
        "replay --format markdown",
    ],
)
def test_the_terminal_differs_only_in_its_columns(saga, share, xp, line):
    alone = xp(line).out.split()
    share()
    assert xp(line).out.split() == alone


@pytest.mark.parametrize("most_waiting", [0, 1_000])
def test_an_audit_with_pupils_and_findings(saga, share, monkeypatch, most_waiting):
    for module in ("projections.audit", "history.story"):
        monkeypatch.setattr(f"xpledger.{module}.MOST_DEFERRED", most_waiting)
    for pupil, teacher in [("Eve", "Dee"), ("Fay", "Eve"), ("Gus", "Bo")]:
        saga.character_add(pupil, psa="military", skills=["melee", "medical"])
        saga.train_start(pupil, "melee", method="teacher", teacher=teacher, ruling="For once")
    alone = saga.audit()
    share()
    assert saga.audit() == alone
    assert {"Eve", "Fay", "Gus"} <= {finding.character for finding in alone.ruled}
    dee, fay, gus = (saga.sheet(name).id for name in ("Dee", "Fay", "Gus"))
    assert saga._store.circles([dee, gus, fay]) == [[dee, fay], [gus]]


@pytest.mark.parametrize("most_characters", [1, 200])
def test_a_folder_of_pages(saga, share, monkeypatch, most_characters):
    monkeypatch.setattr(page_limits, "MOST_CHARACTERS", most_characters)

    def pages_in(folder):
        saga.report_all(folder, private=True)
        return {each.name: each.read_text("utf-8") for each in Path(folder).iterdir()}

    alone, made_here = pages_in("alone"), []
    share()
    page_of = club.character_page_of
    monkeypatch.setattr(club, "character_page_of", lambda *a: made_here.append(a) or page_of(*a))
    assert pages_in("shared") == alone
    assert 0 < len(made_here) < len(saga.character_list())


def test_with_nowhere_for_a_helper_to_write_it_is_all_done_here(saga, share, monkeypatch):
    entries = list(saga.log(limit=0).entries)
    share()
    monkeypatch.setattr(tempfile, "tempdir", "no such folder")
    assert list(saga.log(limit=0).told_by(with_process)) == with_process(entries)


def test_a_function_that_does_not_pickle_is_run_here(saga, share):
    numbers = [entry.number for entry in saga.log(limit=0).entries]
    share()
    assert list(saga.log(limit=0).told_by(lambda told: [e.number for e in told])) == numbers


def test_a_write_that_comes_before_the_helpers_is_not_exported(saga, share, location, monkeypatch):
    alone = exported(saga, "csv")
    share()

    def after_a_write(*arguments):
        with Ledger.open(location) as other:
            other.award(1, "Dee")
        return parallel.share_out(*arguments)

    monkeypatch.setattr("xpledger.projections.parallel_reads.share_out", after_a_write)
    assert exported(saga, "csv") == alone


@pytest.mark.parametrize("table", ["entries", "stored_events"])
def test_damage_in_a_helper_s_stretch_is_refused(saga, share, location, table):
    last = {"entries": "place", "stored_events": "originator_version"}[table]
    mine = "FROM entries" if table == "entries" else "FROM stored_events WHERE topic LIKE 'xp-%'"
    with Ledger.open(location) as ledger:
        ledger.backup("copy.xpl")
    with closing(sqlite3.connect("copy.xpl")) as db, db:
        assert db.execute(
            f"DELETE FROM {table} WHERE {last} = (SELECT max({last}) {mine})"
        ).rowcount
    share()
    with Ledger.open("copy.xpl") as copy, pytest.raises(StoreError, match="damaged"):
        exported(copy, "csv")
