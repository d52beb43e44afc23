"""Long reads, shared between the processor's cores.

Helpers are fresh interpreters and not forks: an open SQLite connection must not cross a fork, and
`multiprocessing` would run the caller's script again.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from msgspec import Struct

from xpledger.store.store import Store

T = TypeVar("T")

#: Below this many entries, starting a helper takes longer than the work that it would save.
WORTH_SHARING = 60_000
_MOST_SHARES = 8
#: What starts a helper. In the application `sys.executable` is no Python, so it looks for these.
HELPER_ARGUMENTS = ["-P", "-c", f"import {__name__} as parallel; parallel.serve()"]

Advance = Callable[[int], None]
#: It reads a store, says how much more it has done, and gives results. It and they must pickle.
Job = Callable[[Store, Advance], Iterable[T]]


class Share(Struct, frozen=True):
    """A range of stream ids. They are random hex, so equal ranges hold about equal work."""

    low: str = ""
    high: str | None = None

    def holds(self, stream: str) -> bool:
        return self.low <= stream and (self.high is None or stream < self.high)


def cores_for(entries: int) -> int:
    if entries < WORTH_SHARING or not sys.executable:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_SHARES)


def shares_of(entries: int) -> list[Share]:
    count = cores_for(entries)
    cuts = [f"{part * 256 // count:02x}" for part in range(1, count)]
    return list(map(Share, ["", *cuts], [*cuts, None]))


def in_runs(items: list[T], count: int) -> list[list[T]]:
    return [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]


def unwatched(done: int) -> None:
    """An `Advance` that reports no progress."""


def share_out(store: Store, jobs: Sequence[Job[T]], advance: Advance = unwatched) -> Iterator[T]:
    """The results of each job in turn. The first runs here, and the others in helpers meanwhile."""
    if len(jobs) == 1:
        yield from jobs[0](store, advance)
        return
    from pickle import PicklingError

    with ExitStack() as stack:
        helpers: dict[int, Callable[[], Iterator[T] | None]] = {}
        # With no room for a helper, or with a caller's function that does not pickle, it is all
        # done here. The last two are how `pickle` refuses a local function and an open file.
        with suppress(OSError, PicklingError, AttributeError, TypeError):
            for index, job in enumerate(jobs[1:], 1):
                helpers[index] = stack.enter_context(_helper(store.db.location, job))
        for index, job in enumerate(jobs):
            # Doing a failed helper's job here gives its results, or else the real error.
            results = helpers[index]() if index in helpers else None
            yield from results or job(store, lambda done: advance(done * len(jobs)))


@contextmanager
def _helper(location: str, job: Job[T]) -> Iterator[Callable[[], Iterator[T] | None]]:
    """Gives a way to wait for the results. They go to a nameless file, so memory stays small."""
    import pickle
    import subprocess
    import tempfile

    def loaded() -> Iterator[T]:
        end = output.seek(0, os.SEEK_END)
        output.seek(0)
        while output.tell() < end:
            yield pickle.load(output)

    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            [sys.executable, *HELPER_ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        ) as helper,
    ):
        try:
            assert helper.stdin
            with helper.stdin:
                pickle.dump((location, job), helper.stdin)
            yield lambda: loaded() if helper.wait() == 0 else None
        finally:
            helper.kill()


def serve() -> None:
    import gc
    import pickle

    gc.disable()
    location, job = pickle.load(sys.stdin.buffer)
    store = Store.open(location)
    try:
        with store.db.atomic():
            for result in job(store, unwatched):
                pickle.dump(result, sys.stdout.buffer)
    finally:
        store.close()
    sys.stdout.flush()
