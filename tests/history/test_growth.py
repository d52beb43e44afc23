"""Work grows no faster than its job. It is counted in calls, so a busy computer changes nothing."""

import gc
import sys

import pytest

from tests.benchmarks.odd_campaigns import FIRST, FOLLOW, build
from xpledger import Ledger

CALLS = {
    "show": lambda x: x.show(FIRST, private=True),
    "statement": lambda x: x.statement("Ana", claim=200_000),
    "log": lambda x: list(x.log(all=True, limit=0).entries),
    "page": lambda x: x.report("Ana"),
    "chronicle": lambda x: x.report(),
    "cascade": lambda x: x.void(FIRST, **FOLLOW),
}
OF_ONE_ENTRY = ("show", "statement", "log", "page")


def calls_made(work, ledger):
    count = 0

    def counting(frame, *_):
        """How much a database checks of its file depends on how lately that was written."""
        nonlocal count
        module = frame.f_globals.get("__name__") or ""
        count += module.startswith("xpledger.") and ".backends." not in module

    work(ledger)  # Templates are compiled, and modules imported, only once.
    gc.collect()  # Or the closing of other tests' campaigns would be counted.
    sys.setprofile(counting)
    try:
        work(ledger)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    ("shape", "tasks"),
    [
        ("amendments of one entry", OF_ONE_ENTRY),
        ("voids and restores", OF_ONE_ENTRY),
        ("undos and redos", OF_ONE_ENTRY),
        ("undone awards", ["page", "chronicle"]),
        ("corrected awards", ["chronicle"]),
        ("moved awards", ["statement"]),
        ("game sessions", ["chronicle"]),
        ("renames", ["character rename"]),
        ("hand overs", ["void the item"]),
        ("patched items", ["advance"]),
        ("repriced purchases", ["undo an older batch"]),
        ("imported purchases", ["cascade"]),
    ],
)
def test_each_further_twenty_cost_the_same(tmp_path, shape, tasks):
    counts = []
    for n in (20, 40, 60):
        calls = CALLS | build(shape, n, tmp_path / f"{n}.xpl")
        with Ledger.open(tmp_path / f"{n}.xpl", by="referee") as ledger:
            counts.append([calls_made(calls[task], ledger) for task in tasks])
    for task, few, more, most in zip(tasks, *counts, strict=True):
        assert most - more <= 1.1 * (more - few), task
