"""Long work, which shows its progress and leaves the pages their speed."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Lock, Semaphore, Thread
from typing import Any

from xpledger import Ledger, NotFound, XpledgerError
from xpledger_web.access.credentials import Person, new_secret
from xpledger_web.calls import Arguments, perform

LONG = frozenset(
    {"audit", "backup", "export", "import_", "rebuild", "report", "report_all", "verify"}
)
#: The parameter by which each of these writes its file. The server alone chooses where.
DESTINATIONS = {"backup": "path", "export": "output", "report": "output", "report_all": "output"}

#: Past these, the work goes to a process of its own: Python runs one thread at a time.
MANY_ENTRIES, MANY_BYTES = 5_000, 100_000
#: The seconds for which a page waits, before it shows progress instead.
PATIENCE = 1.0
_MOST_KEPT, _MOST_AT_ONCE = 8, 2

Progress = Callable[[str, int, int], None]


def entries_of(receipt: str) -> int:
    return int(receipt.split("-")[1])


class Job:
    def __init__(self, person: Person, operation: str, receipt: str) -> None:
        self.id, self.person, self.operation = new_secret(), person, operation
        #: The campaign as it was when the work began.
        self.receipt = receipt
        #: Each has its own, because a system clears away a temporary folder that is days old.
        self.folder: Path | None = None
        self.progress = ("Starting", 0, 0)
        self.future = Future[Any]()
        #: What shows the result, for a page that had to wait for it.
        self.finish: Callable[[Job], Any] | None = None

    def is_done(self) -> bool:
        return self.future.done()

    def is_done_soon(self) -> bool:
        return not wait([self.future], PATIENCE).not_done

    def result(self) -> Any:
        result = self.future.result()
        if self.folder and not (result := self.folder / "file").exists():
            raise NotFound("That file is no longer here. Ask for it again.")
        return result

    def report(self, work: str, done: int, total: int) -> None:
        self.progress = (work, done, total)

    def clear(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class Jobs:
    def __init__(self, location: str, campaign_id: str) -> None:
        self._campaign = (location, campaign_id)
        self._jobs: dict[str, Job] = {}
        self._processes: set[BaseProcess] = set()
        self._lock, self._turns = Lock(), Semaphore(_MOST_AT_ONCE)

    def start(self, person: Person, operation: str, arguments: Arguments, receipt: str) -> Job:
        job = Job(person, operation, receipt)
        if operation in DESTINATIONS:
            job.folder = Path(tempfile.mkdtemp(prefix="xpledger-"))
            arguments = arguments | {DESTINATIONS[operation]: str(job.folder / "file")}
        with self._lock:
            for old in [each for each in self._jobs.values() if each.is_done()][:-_MOST_KEPT]:
                self._jobs.pop(old.id).clear()
            self._jobs[job.id] = job
        Thread(target=self._run, args=(job, arguments), daemon=True).start()
        return job

    def of(self, person: Person, job_id: str) -> Job | None:
        job = self._jobs.get(job_id)
        return job if job and job.person == person else None

    def close(self) -> None:
        for process in list(self._processes):
            process.kill()
        for job in list(self._jobs.values()):
            job.clear()

    def _run(self, job: Job, arguments: Arguments) -> None:
        size = len(arguments["file"].content) if "file" in arguments else 0
        task = (*self._campaign, job.operation, arguments)
        try:
            if entries_of(job.receipt) > MANY_ENTRIES or size > MANY_BYTES:
                with self._turns:
                    result = in_own_process(_work, task, job.report, self._processes)
            else:
                result = _work(*task, job.report)
        except Exception as error:
            job.future.set_exception(error)
        else:
            job.future.set_result(result)


def _work(
    location: str, campaign_id: str, operation: str, arguments: Arguments, progress: Progress
) -> Any:
    with Ledger.open(location, progress=progress) as ledger:
        ledger.stay_with(campaign_id)
        if operation != "report_all":
            return perform(ledger, operation, arguments)
        file = Path(arguments["output"])  # A browser can download only one.
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            perform(ledger, operation, arguments | {"output": folder})
            return Path(shutil.make_archive(str(file), "zip", folder)).rename(file)


def in_own_process(
    work: Callable[..., Any],
    arguments: tuple[Any, ...],
    progress: Progress = lambda *_: None,
    running: set[BaseProcess] | None = None,
) -> Any:
    """`work(*arguments, progress)`, at a low priority. Its process is in `running` meanwhile."""
    context, running = multiprocessing.get_context("spawn"), set() if running is None else running
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work_apart, args=(theirs, work, arguments), daemon=True)
    with ours:
        with theirs:
            process.start()
        running.add(process)
        try:
            while (message := ours.recv())[0] == "progress":
                progress(*message[1])
        except EOFError:
            raise XpledgerError("interrupted", "The work was stopped before its end.") from None
        finally:
            process.join()
            running.discard(process)
    if message[0] == "error":
        raise message[1]
    return message[1]


def _work_apart(pipe: Connection, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's, which then ends this.
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) > 1:
        os.sched_setaffinity(0, cores[1:])  # The pages keep a core to themselves.
    with suppress(BrokenPipeError):  # The server has been killed.
        try:
            result = work(*arguments, lambda *now: pipe.send(("progress", now)))
        except XpledgerError as error:
            pipe.send(("error", error))
        else:
            pipe.send(("result", result))
