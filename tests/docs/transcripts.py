"""Runs a page of the manual, block by block, in one empty folder.

```console            each `$ xpledger ...` or `$ cat FILE` is run, and its output follows it
```sh setup           each line is an xpledger command, which must succeed and shows no output
```python             is run, in one namespace for the whole page
```output             holds what the python block before it printed
```csv title="a.csv"  is written to that file, whatever its language

Receipts differ from run to run. In a command, the word RECEIPT stands for the last one printed,
and a whole receipt for the last one printed with the same entry number.
"""

import io
import os
import random
import re
import shlex
import time
from contextlib import chdir, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from tests.support.table import WallClock, run

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "commands.md"

BLOCK = re.compile(r"^```(?P<language>\w*)(?P<info>.*)\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
_RECEIPT = re.compile(r"\b[0-9a-f]{6}-(\d+)-[0-9a-f]{32}\b")


def pages():
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def masked(text):
    return _RECEIPT.sub(r"RECEIPT-\1", text)


def performed(text):
    """The page, with the output that its blocks give today."""
    with _empty_folder():
        return BLOCK.sub(_Reader().block, text)


class _Reader:
    def __init__(self):
        self.surroundings = {"now": WallClock(), "dice": partial(random.Random(1).randint, 1)}
        self.namespace = {"__name__": "__main__"}
        self.printed = ""
        self.receipts = {}

    def block(self, found):
        language, info, body = found.groups()
        if title := re.search(r'title="(.+)"', info):
            Path(title[1]).write_text(body, "utf-8")
        elif language == "console":
            body = "".join(map(self._command, _COMMAND.findall(body)))
        elif info.strip() == "setup":
            for line in body.replace("\\\n", " ").splitlines():
                reply = run(shlex.split(line.removeprefix("xpledger ")), **self.surroundings)
                assert reply.status == 0, f"{line}\n{reply.err}"
        elif language == "python":
            with redirect_stdout(io.StringIO()) as printed:
                exec(body, self.namespace)
            self.printed = printed.getvalue()
        elif language == "output":
            body = self.printed
        return f"```{language}{info}\n{body}```"

    def _command(self, line):
        line = _RECEIPT.sub(lambda old: self.receipts.get(old[1], old[0]), line)
        line = re.sub(r"(?<=--receipt )RECEIPT\b", lambda _: self.receipts["last"], line)
        match shlex.split(line.replace("\\\n", " "), comments=True):
            case ["xpledger", *words]:
                reply = run(words, **self.surroundings)
                output = reply.out + reply.err
            case ["cat", name]:
                output = Path(name).read_text("utf-8-sig")
            case _:
                raise ValueError(f"A console block runs only xpledger and cat, not: {line}")
        for receipt in _RECEIPT.finditer(output):
            self.receipts[receipt[1]] = self.receipts["last"] = receipt[0]
        return f"$ {line}\n" + "".join(f"{each}\n" for each in output.splitlines())


@contextmanager
def _empty_folder():
    settings = {"XPLEDGER_USER": "referee", "XPLEDGER_CAMPAIGN": "", "TZ": "UTC", "COLUMNS": "80"}
    with TemporaryDirectory() as folder, chdir(folder), mock.patch.dict(os.environ, settings):
        time.tzset()
        yield
    time.tzset()
