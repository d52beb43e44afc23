"""A progress bar on the terminal, which appears only once the work has proved to be long."""

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.6


class ProgressBar:
    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE
        self._bar: Progress | None = None

    def __call__(self, work: str, done: int, total: int) -> None:
        if time.monotonic() < self._due or not sys.stderr.isatty():
            return
        self._due = time.monotonic() + 0.1
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(work)
            self._bar.start()
        self._bar.update(
            self._bar.task_ids[0], description=work, completed=done, total=total or None
        )

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None
