"""The folder of generated campaigns. Each is made once, and timed on a copy."""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.campaigns import record
from tests.benchmarks.timing import command, seconds


class Workshop:
    def __init__(self, folder, server):
        self.folder, self.server = Path(folder).resolve(), server
        self.scratch = self.folder / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        self._copies = 0

    def prepare(self, shapes):
        with ProcessPoolExecutor() as pool:
            list(pool.map(_make, [self.folder] * len(shapes), shapes))

    def original(self, shape):
        return _make(self.folder, shape)

    def new_path(self):
        self._copies += 1
        return self.scratch / f"{self._copies}.xpl"

    def copy(self, shape, store="SQLite"):
        if store == "SQLite":
            return shutil.copy(self.original(shape), self.new_path())
        url = self.server.url()
        seconds(command(url, "init", "--from", self.export(shape, "jsonl")))
        return url

    def export(self, shape, format):
        path = self.scratch / f"{shape.name}.{format}"
        if not path.exists():
            seconds(command(self.original(shape), "export", "--format", format, "-o", path))
        return path


def _make(folder, shape):
    path = folder / f"{shape.name}.xpl"
    if not path.exists():
        print(f"Making {path.name}", file=sys.stderr)
        unfinished = path.with_suffix(".making")
        for leftover in folder.glob(f"{unfinished.name}*"):
            leftover.unlink()
        record(shape, unfinished)
        unfinished.rename(path)
    return path
