"""Real processes, killed or racing, on each store."""

import os
import random
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event, Timer

import pytest

from tests.benchmarks.durability import FAULTS, PARTY, kill_writers, race, race_to_spend
from tests.support.stores import both_stores, lay_out_format_1  # noqa: F401
from tests.support.table import WallClock, number, soldier
from tests.support.tampering import on_server
from xpledger import Ledger, Refusal, StoreError
from xpledger.store.backends import base
from xpledger.store.store import Store


@pytest.mark.parametrize(("importing", "kills"), [(False, 5), (True, 1)], ids=["award", "import"])
def test_a_killed_writer_loses_no_acknowledged_batch_and_leaves_no_half(
    location, tmp_path, importing, kills
):
    counts = kill_writers(location, tmp_path, kills, random.Random(1), importing)
    assert counts["acknowledged"] >= kills
    assert [fault for fault in FAULTS if counts[fault]] == []


def test_of_sixteen_racers_as_many_succeed_as_the_xp_allows(location):
    assert race_to_spend(location) == ({"recorded": 5, "overspent": 11}, 2)


def test_racers_that_all_exit_together_leave_no_side_file(location):
    with Ledger.init(location, "Race") as ledger:
        soldier(ledger)
    assert [each.status for each in race(location, [["award", 1, "Ana"]] * 8)] == [0] * 8
    assert set(os.listdir()) <= {"campaign.xpl"}


def test_of_racing_inits_one_makes_the_campaign(location):
    replies = race(location, [["init", f"Racer {n}", "--json"] for n in range(6)])
    ends = Counter(each.json["error"]["code"] if each.status else "made" for each in replies)
    assert ends == {"made": 1, "exists": 5}
    winner = next(each for each in replies if not each.status).json["entries"][0]
    with Ledger.open(location) as ledger:
        assert ledger.show(1).summary == winner["summary"]
        assert ledger.verify().problems == []
    assert set(os.listdir()) <= {"campaign.xpl"}


class Pause(WallClock):
    """A command reads the wall clock once it has its turn. This one holds it there."""

    def __init__(self):
        super().__init__()
        self.reached, self.release = Event(), Event()

    def __call__(self):
        self.reached.set()
        assert self.release.wait(30)
        return super().__call__()


def test_a_teacher_is_judged_on_what_the_writer_before_saved(location, ledger):
    soldier(ledger, "Ana", xp=20)
    soldier(ledger, "Teacher")
    level = number(ledger.grant("Teacher", "beam", to=3))
    ledger.train_start("Ana", "beam", method="teacher", teacher="Teacher", dry_run=True)
    pause = Pause()
    with Ledger.open(location, now=pause) as other, ThreadPoolExecutor() as threads:
        voiding = threads.submit(other.void, level)
        assert pause.reached.wait(30)
        course = threads.submit(
            ledger.train_start, "Ana", "beam", method="teacher", teacher="Teacher"
        )
        with pytest.raises(TimeoutError):
            course.result(0.1)
        pause.release.set()
        voiding.result()
        with pytest.raises(Refusal) as refusal:
            course.result()
    assert refusal.value.code == "teacher"


def test_a_writer_who_waits_too_long_is_told_so_and_readers_go_on(
    location, ledger, xp, monkeypatch
):
    soldier(ledger, xp=3)
    monkeypatch.setattr(base, "PATIENCE", 0.05)
    pause = Pause()
    with Ledger.open(location, now=pause) as other, ThreadPoolExecutor() as threads:
        threads.submit(other.award, 1, "Ana")
        assert pause.reached.wait(30)
        refused, read = xp("award 5 Ana --json"), xp("sheet Ana --json")
        pause.release.set()
    assert refused.json["error"]["code"] == "busy"
    assert read.json["xp"]["earned"] == 3
    assert ledger.sheet("Ana").xp.earned == 4


def test_a_backup_is_one_moment_although_others_write_all_through_it(location, ledger):
    for name in PARTY:
        soldier(ledger, name, xp=1)
    ledger.award(1, party=True, private_note="A trap")
    receipt = ledger.receipt()
    with Ledger.open(location, progress=lambda *_: ledger.award(1, party=True)) as copier:
        copier.backup("backup.xpl")
    assert ledger.sheet("Ana").xp.earned > 5
    with Ledger.open("backup.xpl") as backup:
        assert backup.receipt() == receipt
        assert backup.verify([receipt]).problems == []
        assert [sheet.xp.earned for sheet in backup.character_list()] == [2, 2, 2]
        assert backup.show(8, private=True).private_note == "A trap"


def test_a_reader_keeps_its_moment_while_the_caches_are_rebuilt(location, ledger):
    soldier(ledger, xp=3)
    with ThreadPoolExecutor() as threads, closing(Store.open(location)) as reader:
        with reader.db.atomic():
            reader.head()
            rebuild = threads.submit(ledger.rebuild)
            wait([rebuild], 0.3)
            assert [each.name for each in reader.names()] == ["Ana"]
        assert rebuild.result() == 3


def test_a_write_from_inside_a_read_is_refused_and_not_lost(location, ledger):
    soldier(ledger)
    with (
        Ledger.open(location, progress=lambda *_: reader.award(1, "Ana")) as reader,
        pytest.raises(StoreError, match="Finish reading"),
    ):
        reader.verify()


@pytest.mark.posix
@pytest.mark.parametrize("line", ["status", "verify", "award 1 Ana"])
def test_ctrl_c_stops_a_command_that_waits_for_a_lock(location, played, xp, line):
    with closing(Store.open(location)) as holder, holder.db.atomic(write=True):
        holder.db.hold_readers()
        if not on_server(location):  # A writer keeps the commit's lock until it closes.
            holder.db.rows("COMMIT")
        ctrl_c = Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        ctrl_c.start()
        try:
            assert xp(line).status == 130
        finally:
            ctrl_c.cancel()
            signal.signal(signal.SIGINT, usual)
    assert xp("receipt").out.strip() == played[11]


def test_racers_on_a_format_1_campaign_all_get_their_turn(location):
    lay_out_format_1(location)
    replies = race(location, [["character", "add", f"N{n}", "--opening"] for n in range(12)])
    assert [each.status for each in replies] == [0] * 12
    with Ledger.open(location) as ledger:
        assert {f"N{n}" for n in range(12)} <= set(ledger.character_names())
        assert ledger.verify().problems == []
    assert not os.path.exists(f"{location}-wal")


def test_no_write_that_races_a_recovery_is_lost(location):
    with Ledger.init(location, "Race") as ledger:
        soldier(ledger)
        ledger.backup("march.xpl")
    awards = [["award", 1, "Ana"]] * 3
    replies = race(
        location, [*awards, ["recover", os.path.abspath("march.xpl"), "--json"], *awards]
    )
    kept, earned = replies.pop(3).json["kept"], 0
    for each in (location, f"{location.partition('=')[0]}={kept}" if on_server(location) else kept):
        with Ledger.open(each) as ledger:
            assert ledger.verify().problems == []
            earned += ledger.sheet("Ana").xp.earned
    assert earned == sum(not reply.status for reply in replies)
