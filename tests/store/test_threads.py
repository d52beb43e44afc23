"""Threads that share one Ledger, and Ledgers that share one campaign."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest

from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import WallClock, soldier
from xpledger import Ledger
from xpledger.store import parallel


@pytest.fixture(autouse=True)
def restless():
    """Threads change places far more often than usual."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def together(*jobs):
    threads = ThreadPoolExecutor(len(jobs))
    running = [threads.submit(job) for job in jobs]
    threads.shutdown(wait=False)
    assert not wait(running, 90).not_done, "a deadlock"
    return [each.result() for each in running]


def test_threads_read_and_write_through_one_ledger(ledger):
    soldier(ledger, "Ana", xp=1, private_note="A spy")
    soldier(ledger, "Bo", xp=1)

    def write():
        for _ in range(15):
            ledger.award(1, party=True)

    def list_lazily():
        for _ in range(15):
            numbers = [entry.number for entry in ledger.log(limit=0, private=True).entries]
            assert numbers == list(range(1, len(numbers) + 1))
            assert sum(len(chapter.entries) for chapter in ledger.replay()) >= len(numbers)

    def read():
        for _ in range(15):
            ana, bo = ledger.status().characters
            assert ana.xp == bo.xp
            assert ledger.audit().findings == []

    together(write, write, list_lazily, list_lazily, read, read)
    assert ledger.sheet("Ana").xp.earned == 31


def test_a_thread_never_sees_what_another_has_not_committed(location, played):
    reached, release = Event(), Event()

    def pause():
        reached.set()
        assert release.wait(30)
        return WallClock()()

    with Ledger.open(location, now=pause) as ledger, ThreadPoolExecutor() as threads:
        trying = threads.submit(ledger.character_add, "Cy", opening=True, dry_run=True)
        assert reached.wait(30)
        names = threads.submit(ledger.character_names)
        assert not wait([names], 0.1).done
        release.set()
        assert (trying.result().dry_run, names.result()) == (True, ["Ana", "Bo"])


def test_writes_finish_while_an_audit_stands_still(location, ledger):
    soldier(ledger, xp=3)
    with Ledger.open(location, progress=lambda *_: ledger.award(1, "Ana")) as auditor:
        assert together(auditor.audit)[0].findings == []
    assert ledger.sheet("Ana").xp.earned > 3


@pytest.mark.parametrize("reading", ["verify", "audit"])
def test_a_reader_s_helpers_do_not_queue_behind_a_rebuild_that_waits_for_that_reader(
    location, played, monkeypatch, reading
):
    share_out, rebuilding = parallel.share_out, []

    def once_a_rebuild_is_waiting(*arguments):
        rebuilding.append(threads.submit(other.rebuild))
        wait(rebuilding, 0.3)
        return share_out(*arguments)

    monkeypatch.setattr(parallel, "WORTH_SHARING", 0)
    for module in ("commands.integrity", "projections.parallel_reads"):
        monkeypatch.setattr(f"xpledger.{module}.share_out", once_a_rebuild_is_waiting)
    with (
        Ledger.open(location) as ledger,
        Ledger.open(location) as other,
        ThreadPoolExecutor() as threads,
    ):
        expected = {"verify": "problems", "audit": "findings"}[reading]
        assert getattr(together(getattr(ledger, reading))[0], expected) == []
        assert rebuilding[0].result() == 11
