"""Every feature, on campaigns that have a great deal of one thing, and on ten times as much.

Times are CPU time in this process, so the command line's start-up is left out.
"""

import io
import os
import shlex
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.benchmarks.odd_campaigns import FIRST, FOLLOW, SHAPES, build
from tests.benchmarks.timing import shown, table
from tests.web.visitors import Visitor
from xpledger import Ledger, Refusal
from xpledger_cli.demo.campaign import make_demo
from xpledger_cli.main import main
from xpledger_web.addresses import Addresses
from xpledger_web.server import Server

CALLS = {
    "award": lambda x: x.award(1, "Ana", dry_run=True),
    "award --session": lambda x: x.award(1, "Ana", session=1, dry_run=True),
    "advance": lambda x: x.advance("3d", dry_run=True),
    "amend": lambda x: x.amend(FIRST, xp=90_000, **FOLLOW),
    "void": lambda x: x.void(FIRST, dry_run=True),
    "void --cascade": lambda x: x.void(FIRST, **FOLLOW),
    "undo": lambda x: x.undo(force=True, dry_run=True),
    "rebuild": lambda x: x.rebuild(),
}
LINES = (
    *("status", "status --session 1", "sheet Ana", "sheet Ana --session 1 --as-then", "quote Ana"),
    *(f"show {FIRST}", f"show {FIRST} --private", "statement Ana", "statement Ana --claim 200000"),
    *("log", "log --all --limit 0 --private", "log Ana --all", "replay Ana", "audit Ana"),
    *("replay", "audit", "verify", "export --format csv -o OUT", "export --format ledger -o OUT"),
    *("session list", "request list --all", "dispute list", "table list", "character list"),
    *("report Ana -o OUT", "report -o OUT", "report --all -o OUT", "backup OUT"),
)
PAGES = ("/", "/characters/ID", f"/entries/{FIRST}", "/history", "/requests", "/downtime", "/audit")
#: The table lists each shape's slowest few.
WORST = 4


def growth(workshop):
    rows = []
    for name, (_, usual, _) in SHAPES.items():
        small, large = (times(name, n, workshop.new_path()) for n in (usual, 10 * usual))
        for task in sorted(large, key=large.get, reverse=True)[:WORST]:
            figures = (shown(small[task]), shown(large[task]), f"{large[task] / small[task]:.0f}x")
            rows.append([name, f"{usual:,}", f"`{task}`", *figures])
    header = ("Shape", "N", "Slowest", "At N", "At 10 N", "Growth")
    table("A great deal of one thing, in CPU time", header, rows)


def times(name, n, path):
    with tasks_on(path, CALLS | build(name, n, path)) as tasks:
        first = list(map(taken, tasks.values()))
        # The web app remembers what it has read until something is recorded.
        _type(path, "award 1 Ana")
        _type(path, "undo")
        return dict(zip(tasks, map(min, first, map(taken, tasks.values())), strict=True))


def taken(work):
    start = time.process_time()
    work()
    return time.process_time() - start


@contextmanager
def tasks_on(path, calls):
    with (
        TemporaryDirectory() as logins,
        patch.dict(os.environ, XDG_DATA_HOME=logins),
        Ledger.open(path, by="referee") as ledger,
        Server(str(path), Addresses(port=0), make_demo) as site,
    ):
        ana, browser = ledger.sheet("Ana").id, Visitor.launching(site).client
        yield {
            **{f"{name} (Python)": partial(_call, ledger, call) for name, call in calls.items()},
            **{
                line.split(" -o")[0].removesuffix(" OUT"): partial(_type, path, line)
                for line in LINES
            },
            **{page: partial(_visit, browser, page.replace("ID", ana)) for page in PAGES},
        }


def _call(ledger, call):
    with suppress(Refusal):
        return call(ledger)


def _type(path, line):
    """A page may be refused as too large, and that should be quick too."""
    printed, errors = io.StringIO(), io.StringIO()
    with TemporaryDirectory() as folder, redirect_stdout(printed), redirect_stderr(errors):
        words = [f"{folder}/out" if word == "OUT" else word for word in shlex.split(line)]
        failed = main(["-c", str(path), *words])
    assert not failed or "can hold" in errors.getvalue(), (line, errors.getvalue())


def _visit(browser, page):
    with browser.get(page) as reply:
        assert reply.status_code == 200, (page, reply.status_code)
        return reply.get_data()
