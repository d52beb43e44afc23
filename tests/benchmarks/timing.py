"""Timing whole processes, and printing the results as Markdown tables."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

XPLEDGER = str(Path(sys.executable).parent / "xpledger")
# Python must be free to cache its bytecode and to buffer its output, as it is for a user.
ENV = os.environ | {
    "XPLEDGER_USER": "referee",
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONUNBUFFERED": "",
}


def command(campaign, *words):
    return [XPLEDGER, "-c", str(campaign), *map(str, words)]


def seconds(words):
    start = time.perf_counter()
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=ENV)
    taken = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{words[3:] or words} exited {done.returncode}: {done.stderr.decode()}")
    return taken


def side_by_side(commands, rounds):
    """The median of each. They take turns, so that a busy moment slows them all alike."""
    times = [[seconds(words) for words in commands] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def watched(words):
    """The seconds taken, and the peak megabytes of a process and its helpers added up."""
    peaks, start = {}, time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, env=ENV) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                for pid in (process.pid, *map(int, children.split())):
                    status = Path(f"/proc/{pid}/status").read_text()
                    peaks[pid] = int(status.split("VmHWM:")[1].split()[0])
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{words[3:]} exited {process.returncode}")
    return time.perf_counter() - start, sum(peaks.values()) / 1024


def shown(taken):
    if taken >= 1:
        return f"{taken:.2f} s" if taken < 10 else f"{taken:.1f} s"
    return f"{taken * 1000:.1f} ms" if taken < 0.01 else f"{taken * 1000:.0f} ms"


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
