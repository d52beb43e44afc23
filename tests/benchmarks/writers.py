"""Eight writers at once, each awarding XP as fast as it can."""

import time
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.campaigns import name_of
from tests.benchmarks.timing import command, seconds, shown, table
from xpledger import Ledger

WRITERS = 8
SECONDS = 5


def eight_writers(workshop, shape):
    rows = []
    for store in ("SQLite", "PostgreSQL"):
        campaign = workshop.copy(shape, store)
        for way, write in (("Whole processes", _by_command), ("Python calls", _by_call)):
            start = time.time() + 1
            with ProcessPoolExecutor(WRITERS) as pool:
                jobs = [pool.submit(write, campaign, name_of(n), start) for n in range(WRITERS)]
                waits = [wait for job in jobs for wait in job.result()]
            rate = len(waits) / (time.time() - start)
            rows.append((store, way, f"{rate:,.0f}", shown(max(waits))))
    table("Eight writers at once", ("Store", "Writers", "Commands a second", "Worst wait"), rows)


def _by_command(campaign, name, start):
    return _repeat(lambda: seconds(command(campaign, "award", 1, name)), start)


def _by_call(campaign, name, start):
    with Ledger.open(campaign, by="referee") as ledger:
        return _repeat(lambda: ledger.award(1, name), start)


def _repeat(write, start):
    time.sleep(max(start - time.time(), 0))
    waits = []
    while (began := time.time()) < start + SECONDS:
        write()
        waits.append(time.time() - began)
    return waits
