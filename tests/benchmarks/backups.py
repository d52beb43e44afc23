"""`python -m tests.benchmarks.backups CAMPAIGN`: `backup` beside `verify`, and pages during one.

It works on a copy of the campaign, which the other benchmarks' folder can supply.
"""

import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from tests.benchmarks.timing import ENV, command, shown, table
from tests.benchmarks.web import BETWEEN_PAGES, EVERYDAY, ids_of, served, taken

ROUNDS, BETWEEN_WRITES = 3, 2


def beside_verify(path):
    def run(*words):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        line = command(path, *words)
        took = taken(lambda: subprocess.run(line, env=ENV, check=True, capture_output=True))
        path.with_name("copy.xpl").unlink(missing_ok=True)
        return took, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    rounds = [(*run("verify"), *run("backup", path.with_name("copy.xpl"))) for _ in range(ROUNDS)]
    medians = [median(column) for column in zip(*rounds, strict=True)]
    rows = [
        (what, shown(verify), shown(backup), f"{backup / verify:.2f}")
        for what, verify, backup in zip(("Time", "CPU"), medians[:2], medians[2:], strict=True)
    ]
    table("Commands", ["", "`verify`", "`backup`", "Ratio"], rows)


def during_a_backup(path):
    """The server's first backup begins a few seconds after it starts, and its next much later."""
    folder, (hero,) = path.with_name("backups"), ids_of(path, 1)

    def sample(goes_on):
        times, written = {each: [] for each in (*EVERYDAY, "write")}, 0
        while goes_on():
            for page in EVERYDAY:
                time.sleep(BETWEEN_PAGES)
                times[page].append(taken(lambda p=page: referee.get(p.replace("ID", hero))))
            if time.monotonic() - written > BETWEEN_WRITES:
                times["write"].append(taken(lambda: referee.award(hero)))
                written = time.monotonic()
        return times

    shop = SimpleNamespace(scratch=path.parent)
    with served(shop, path, f"--backups={folder}") as (process, referee):
        sample(lambda: not folder.exists())
        busy = sample(lambda: not any(folder.glob("*.xpl")))
        end = time.monotonic() + 15
        idle = sample(lambda: time.monotonic() < end)
        process.kill()
    rows = []
    for name, times in (("Idle", idle), ("During a backup", busy)):
        ratios = [each / median(idle[page]) for page in EVERYDAY for each in times[page]]
        pages = f"{median(ratios):.1f}, {quantiles(ratios, n=20)[-1]:.1f}"
        rows.append((name, pages, shown(median(times["write"])), shown(max(times["write"]))))
    headings = ["", "Pages, in times their idle median: median, 95%", "A write", "The slowest"]
    table("The web app", headings, rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copy(sys.argv[1], Path(scratch, "campaign.xpl")))
        beside_verify(copy)
        during_a_backup(copy)
