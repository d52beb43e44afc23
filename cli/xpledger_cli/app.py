"""What every command is given: the campaign, the screen, and the choice of JSON."""

import errno
import os
import stat
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, TextIO, TypeVar

import xpledger
from xpledger import Outcome, Suggestion, Surroundings, open_on_demand
from xpledger_cli.command_lines import CommandLines
from xpledger_cli.render.json import write_json
from xpledger_cli.render.outcome import show_outcome
from xpledger_cli.render.progress import ProgressBar
from xpledger_cli.render.screen import Screen

T = TypeVar("T")

DEFAULT_CAMPAIGN = "campaign.xpl"


class App(ExitStack):
    def __init__(self, surroundings: Surroundings | None = None) -> None:
        """`surroundings` can fix the wall clock and the dice, as the demo and the tests do."""
        super().__init__()
        self.command_lines = lines = CommandLines()
        self.json = False
        self.recorded = False
        #: Whether a bug gives a traceback, which is for programmers and not for the table.
        self.raises_faults = True
        self.screen, self.errors = Screen.of(sys.stdout, lines), Screen.of(sys.stderr, lines)
        self.progress = ProgressBar()
        self.callback(self.progress.stop)
        self.surroundings: Surroundings = {"progress": self.progress, **(surroundings or {})}

    @property
    def campaign(self) -> str:
        if self.command_lines.campaign is not None:
            return self.command_lines.campaign
        return os.environ.get("XPLEDGER_CAMPAIGN") or DEFAULT_CAMPAIGN

    @cached_property
    def ledger(self) -> "xpledger.Ledger":
        self.progress.start()
        return self.enter_context(open_on_demand(self.campaign, **self.surroundings))

    def show(self, result: T, render: Callable[[Screen, T], None], data: Any = None) -> None:
        """Print a result for people or, under --json, itself or else `data`."""
        if not _goes_to_a_file(sys.stdout):  # If it does, a long list is still the work in hand.
            self.progress.stop()
        try:
            if self.json:
                write_json(result if data is None else data)
            else:
                render(self.screen, result)
            sys.stdout.flush()
        except OSError as error:
            # Windows reports a closed pipe as EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise
            # Whoever reads has seen enough. That changes nothing about how the command went.
            abandon(sys.stdout)

    def done(self, outcome: Outcome) -> None:
        self.recorded = bool(outcome.count) and not outcome.dry_run
        self.show(outcome, show_outcome)
        self.warn(*outcome.notices, *outcome.suggestions)

    def warn(self, *notices: str | Suggestion) -> None:
        self.progress.stop()
        try:
            for notice in notices:
                if isinstance(notice, Suggestion):
                    self.errors.suggest(notice)
                else:
                    self.errors.text(f"Note: {notice}", "yellow")
        except OSError:
            abandon(sys.stderr)


def _goes_to_a_file(stream: TextIO) -> bool:
    with suppress(OSError, ValueError):
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return False


def abandon(stream: TextIO) -> None:
    """Give up on a stream, or Python would try to flush it again as it exits, and complain."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
