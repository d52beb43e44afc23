"""A progress bar on the terminal, which appears only once the work has proved to be long."""

import sys
from threading import Event, Thread

from xpledger_cli.render.terminal import is_terminal

_PATIENCE = 0.6


class ProgressBar:
    """A thread draws it, so work that cannot say how far it is still shows that it is going on."""

    def __init__(self) -> None:
        self._state = ("Working", 0, 0)
        self._stopped = Event()
        self._drawing: Thread | None = None

    def __call__(self, work: str, done: int, total: int) -> None:
        self._state = (work, done, total)
        self.start()

    def start(self) -> None:
        if self._drawing is None and not self._stopped.is_set() and is_terminal(sys.stderr):
            self._drawing = Thread(target=self._draw, daemon=True)
            self._drawing.start()

    def stop(self) -> None:
        """For good: output follows, which the bar must not cross."""
        self._stopped.set()
        if self._drawing:
            self._drawing.join()

    def _draw(self) -> None:
        if self._stopped.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task(self._state[0], total=None)
            while not self._stopped.wait(0.1):
                work, done, total = self._state
                bar.update(task, description=work, completed=done, total=total or None)
                bar.refresh()
