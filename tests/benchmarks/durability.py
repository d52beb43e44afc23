"""Kill writers at random moments, and race them for the same XP, on each store.

    python -m tests.benchmarks.durability

The tests run a little of the same. Every writer is a process that runs real command lines.
"""

import multiprocessing
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from tests.support import postgres
from tests.support.table import run, soldier
from xpledger import Ledger

PARTY = ("Ana", "Bo", "Cy")
#: More than a batch keeps in memory, so that a kill can find part of an import already stored.
IMPORTED_ROWS = 6_000
FAULTS = ("lost", "half there", "saved twice", "failed verify", "backup misread")

# Forks of a server that has imported the program, and never opened a campaign.
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
multiprocessing.set_forkserver_preload(
    [
        "xpledger_cli.main",
        "xpledger_cli.commands.recording",
        "xpledger_cli.commands.importing",
        "xpledger.store.backends.sqlite",
        "xpledger.store.backends.postgres",
    ]
)


def race(location, lines):
    """Run each command line in a process of its own, all at once. Gives their replies."""
    start = _PROCESSES.Barrier(len(lines))
    racers = [_started(_racer, start, [*line, "-c", location]) for line in lines]
    replies = [pipe.recv() for _, pipe in racers]
    for process, _ in racers:
        process.join()
    return replies


def race_to_spend(location, racers=16, xp=17, price=3):
    """How many racers ended each way, and the XP that is left."""
    with Ledger.init(location, "Race") as ledger:
        soldier(ledger, "Ana", xp=xp)
    replies = race(location, [["spend", price, "Ana", "--json"]] * racers)
    ends = Counter(each.json["error"]["code"] if each.status else "recorded" for each in replies)
    with Ledger.open(location) as ledger:
        assert ledger.verify().problems == []
        return ends, ledger.sheet("Ana").xp.available


def kill_writers(location, folder, kills, dice, importing=False):
    """Kill one writer after another, and check the campaign after each. Gives the counts."""
    with Ledger.init(location, "Kills") as ledger:
        for name in PARTY:
            soldier(ledger, name)
        backup = Path(tempfile.mkdtemp(dir=folder), "backup.xpl")
        ledger.backup(backup)
    line, size = ["award", "1", "--party"], len(PARTY)
    if importing:
        rows = Path(folder, "rows.csv")
        rows.write_text(
            "character,xp\n" + "".join(f"{name},1\n" for name in PARTY) * (IMPORTED_ROWS // size)
        )
        line, size = ["import", rows, "--new"], IMPORTED_ROWS
    counts, batches = Counter(), 0
    for _ in range(kills):
        acknowledged = _write_until_killed([*line, "-c", location], dice)
        if os.path.exists(f"{location}-journal"):
            counts["left a journal"] += 1
            counts["backup misread"] += not _reads_as_it_is(backup, f"{location}-journal")
        with Ledger.open(location) as ledger:
            counts["failed verify"] += bool(ledger.verify().problems)
            earned = [sheet.xp.earned for sheet in ledger.character_list()]
        saved, part = divmod(sum(earned), size)
        counts["half there"] += bool(part) or len(set(earned)) > 1
        counts["lost"] += max(0, batches + acknowledged - saved)
        counts["saved twice"] += max(0, saved - batches - acknowledged - 1)
        counts["saved, not yet acknowledged"] += saved == batches + acknowledged + 1
        counts.update(kills=1, acknowledged=acknowledged)
        batches = saved
    return counts


def _reads_as_it_is(backup, journal):
    """Whether a backup that is put beside a dead writer's journal stays just what it was."""
    copy = shutil.copyfile(backup, backup.with_name("copy.xpl"))
    shutil.copyfile(journal, f"{copy}-journal")
    with Ledger.open(copy) as ledger:
        return not ledger.verify().problems and copy.read_bytes() == backup.read_bytes()


def write_beside_audits(location, folder, rows=200_000, awards=200):
    """How long awards take, in seconds, while another process audits without a pause."""
    log = Path(folder, "long.csv")
    log.write_text("character,xp\n" + "".join(f"{PARTY[n % 3]},1\n" for n in range(rows)))
    with Ledger.init(location, "Long") as ledger:
        for name in PARTY:
            soldier(ledger, name)
        ledger.import_(log)
        auditor, pipe = _started(_repeater, ["audit", "-c", location])
        pipe.recv()
        waits = []
        for _ in range(awards):
            time.sleep(0.05)
            began = time.monotonic()
            ledger.award(1, "Ana")
            waits.append(time.monotonic() - began)
        assert auditor.is_alive()
        auditor.kill()
    return sorted(waits)


def _write_until_killed(line, dice):
    """The kill falls anywhere in a command's life, judged by how long the first one took."""
    writer, pipe = _started(_repeater, line)
    pipe.recv()
    began = time.monotonic()
    acknowledged = pipe.recv()
    time.sleep(dice.uniform(0, time.monotonic() - began))
    assert writer.is_alive()
    writer.kill()
    writer.join()
    with suppress(EOFError, BrokenPipeError):
        while True:
            acknowledged = pipe.recv()
    return acknowledged


def _started(job, *arguments):
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=job, args=(theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _racer(pipe, start, line):
    start.wait(60)
    pipe.send(run(line))


def _repeater(pipe, line):
    for done in count():
        pipe.send(done)
        reply = run(line)
        assert reply.status == 0, reply.err


def _measure(store, new_location, folder):
    dice, sound = random.Random(1), True
    for command, campaigns, kills in (("award", 6, 25), ("import", 25, 2)):
        counts = Counter()
        for _ in range(campaigns):
            counts.update(kill_writers(new_location(), folder, kills, dice, command == "import"))
        print(f"{store}, {command}:", dict(counts), flush=True)
        sound &= not any(counts[k] for k in FAULTS)
    ends, left = race_to_spend(new_location())
    print(f"{store}, 16 racers spend 3 of 17 XP: {dict(ends)}, and {left} XP is left", flush=True)
    waits = write_beside_audits(new_location(), folder)
    median, worst = (f"{wait * 1000:.0f} ms" for wait in (waits[len(waits) // 2], waits[-1]))
    print(f"{store}, awards beside audits: median {median}, worst {worst}", flush=True)
    return sound and (ends, left) == ({"recorded": 5, "overspent": 11}, 2)


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        files = (f"{folder}/{number}.xpl" for number in count())
        sound = _measure("SQLite", files.__next__, folder)
        if postgres.binaries():
            server = stack.enter_context(postgres.Server(durable=True))
            sound &= _measure("PostgreSQL", server.url, folder)
        else:
            print("PostgreSQL was not measured: its initdb and pg_ctl are not installed.")
    return 0 if sound else 1


if __name__ == "__main__":
    raise SystemExit(main())
