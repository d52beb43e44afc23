"""Work on every stream, shared between the processor's cores.

Helpers are fresh interpreters and not forks: an open SQLite connection must not cross a fork, and
`multiprocessing` would run the caller's script again.
"""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple, TypeVar

from xpledger.store.store import Store

T = TypeVar("T")

#: Below this many entries, starting a helper takes longer than the work that it would save.
WORTH_SHARING = 60_000
_MOST_SHARES = 8
#: What starts a helper. In the application `sys.executable` is no Python, so it looks for these.
HELPER_ARGUMENTS = ["-P", "-c", f"import {__name__} as parallel; parallel.serve()"]


class Share(NamedTuple):
    """Stream ids are random hex, so equal ranges of them hold about equal work."""

    part: int = 0
    of: int = 1

    def holds(self, stream: object) -> bool:
        low, high = (f"{n * 256 // self.of:02x}" for n in (self.part, self.part + 1))
        above = self.part == 0 or low <= str(stream)
        return above and (self.part == self.of - 1 or str(stream) < high)


ShareJob = Callable[[Store, Share, Callable[[int], None]], T]


def share_out(
    store: Store, job: ShareJob[T], entries: int, advance: Callable[[int], None]
) -> list[T]:
    """The results of a job, which must pickle, for each share in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MOST_SHARES) if entries >= WORTH_SHARING and sys.executable else 1
    if count == 1:
        return [job(store, Share(), advance)]
    import pickle
    import subprocess

    with ExitStack() as stack:
        helpers = []
        for part in range(1, count):
            helper = subprocess.Popen(
                [sys.executable, *HELPER_ARGUMENTS],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
            stack.enter_context(helper)
            stack.callback(helper.kill)
            assert helper.stdin
            pickle.dump((store.db.location, job, Share(part, count)), helper.stdin)
            helper.stdin.flush()
            helpers.append(helper)
        results = [job(store, Share(0, count), lambda done: advance(done * count))]
        for part, helper in enumerate(helpers, 1):
            reply, _ = helper.communicate()
            # Doing a failed helper's share here gives the result, or else the real error.
            failed = helper.returncode != 0
            results.append(
                job(store, Share(part, count), advance) if failed else pickle.loads(reply)
            )
        return results


def serve() -> None:
    import gc
    import pickle

    gc.disable()
    location, job, share = pickle.load(sys.stdin.buffer)
    store = Store.open(location)
    try:
        with store.db.atomic():
            result: Any = job(store, share, lambda done: None)
    finally:
        store.close()
    pickle.dump(result, sys.stdout.buffer)
