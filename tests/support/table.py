"""Small builders: a wall clock that ticks, a party, and the command line run in this process."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from xpledger_cli.app import App
from xpledger_cli.main import main


class WallClock:
    """A minute later each time that it is read."""

    def __init__(self, start=datetime(2026, 3, 14, 19, 0, tzinfo=UTC)):
        self.time = start

    def __call__(self):
        self.time += timedelta(minutes=1)
        return self.time


def number(outcome):
    """The number of the entry that a command is named for."""
    return outcome.entries[0].number


def soldier(ledger, name="Ana", xp=0, **options):
    """Military, with Beam Weapons 1 and Melee Weapons 1. Gives the number of the creation."""
    options = {"psa": "military", "skills": ["beam", "melee"], **options}
    created = number(ledger.character_add(name, **options))
    if xp:
        ledger.award(xp, name)
    return created


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(line, **surroundings):
    """One xpledger command line, as text or as a list of words."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    words = shlex.split(line) if isinstance(line, str) else [str(word) for word in line]
    with redirect_stdout(out), redirect_stderr(err):
        status = main(words, App(surroundings))
    return Reply(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
