"""Makes the campaigns in the `format_N` folders, under the release that wrote format N.

That is commit 26c30f6 for format 1, and 3150db7 for format 2. From the root of a checkout of that
commit, with its development dependencies and PostgreSQL:

    PYTHONPATH=. .venv/bin/python PATH/TO/THIS/make_old_campaigns.py

Each folder with a `play.txt` holds one campaign, and the files that its play reads. A line of a
play is a command, or `see` and a report to keep. After `name= COMMAND`, `{name}` and `{name.last}`
are its first and last entries.

    campaign.xpl     the SQLite file, as it was played
    export.jsonl     its export, with private notes
    postgres.sql     a dump of a copy on a server, caches and all
    receipts.txt     the receipt of every batch
    expected.json    the figures of each report

The large ones are packed with xz. It makes only what is missing, and never replaces a file: they
are what later versions must open.
"""

import json
import lzma
import os
import random
import re
import shutil
import subprocess
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.postgres import Server
from tests.support.table import WallClock, run
from xpledger.store.backends.base import FORMAT

#: Sentences, which later versions are free to word better.
WORDING = {
    "summary",
    "message",
    "viewpoint",
    "working",
    "reading",
    "condition",
    "rules",
    "obstacle",
}
SCHEMA = f"format_{FORMAT}"


def xp(line, **surroundings):
    reply = run(line, **surroundings)
    assert reply.status == 0, f"{line}: {reply.out}{reply.err}"
    return reply


def play(script):
    """Runs its commands, and gives the command lines of its reports."""
    surroundings = {"now": WallClock(), "dice": partial(random.Random(1).randint, 1)}
    numbers, reports, last = {}, [], 0
    for text in script.splitlines():
        name, line = re.fullmatch(r"(?:(\w+)= )?(.*)", text).groups()
        if not line or line.startswith("#"):
            continue
        line = re.sub(r"\{(.+?)\}", lambda found: str(numbers[found[1]]), line)
        if line.startswith("see "):
            reports.append(line.removeprefix("see "))
            continue
        xp(line, **surroundings)
        first, last = last + 1, int(xp("receipt --json").json["receipt"].split("-")[1])
        if name:
            numbers.update({name: first, f"{name}.last": last})
    return reports


def figures(report):
    if isinstance(report, dict):
        # Format 1 lost an entry's private note when it was amended. Later versions show it.
        loose = WORDING | {"private_note"} if FORMAT == 1 and report.get("amends") else WORDING
        return {key: figures(value) for key, value in report.items() if key not in loose}
    return [figures(each) for each in report] if isinstance(report, list) else report


def expected(reports):
    replies = {line: run(f"{line} --json").json for line in reports}  # An audit may exit with 1.
    assert not [reply for reply in replies.values() if "error" in reply]
    lines = (f"{json.dumps(line)}: {json.dumps(figures(r))}" for line, r in replies.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def receipts(export):
    heading, *lines = map(json.loads, export.splitlines())
    seals = (line["payload"] for line in lines if line.get("stream") == "seals")
    return "".join(f"{heading['campaign'][:6]}-{s['last']}-{s['hash'][:32]}\n" for s in seals)


def dump(server):
    """Plain SQL that any client can run. `recover`, which format 1 lacked, brings the keys too."""
    copying = ["init", "--from", "export.jsonl"] if FORMAT == 1 else ["recover", "campaign.xpl"]
    xp([*copying, "-c", f"{server.address}?schema={SCHEMA}"])
    flags = [f"--schema={SCHEMA}", "--no-owner", "--no-privileges", "--rows-per-insert=1000"]
    sql = subprocess.check_output([server.bin / "pg_dump", *flags, server.address], text=True)
    assert f"INSERT INTO {SCHEMA}.stored_snapshots" in sql
    return re.sub(r"(?m)^(--|\\|SET |SELECT pg_catalog\.set_config).*\n", "", sql).strip() + "\n"


def make(folder, server):
    """Works in the current directory, and then keeps in `folder` what that lacks."""
    made = {}
    for file in folder.iterdir():
        if file.suffix in (".csv", ".chum5", ".toml"):
            shutil.copy(file, ".")
    if played := next(folder.glob("campaign.xpl*"), None):
        with (lzma.open if played.suffix == ".xz" else open)(played, "rb") as file:
            Path("campaign.xpl").write_bytes(file.read())
    else:
        reports = play((folder / "play.txt").read_text("utf-8"))
        made["campaign.xpl.xz"] = Path("campaign.xpl").read_bytes()
        made["expected.json.xz"] = expected(reports).encode()
    xp("export --format jsonl --private -o export.jsonl")
    made["export.jsonl.xz"] = export = Path("export.jsonl").read_bytes()
    made["receipts.txt"] = receipts(export).encode()
    made["postgres.sql.xz"] = dump(server).encode()
    for name, data in made.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(lzma.compress(data) if name.endswith(".xz") else data)


def main():
    os.environ.update(XPLEDGER_CAMPAIGN="campaign.xpl", XPLEDGER_USER="referee")
    for script in sorted(Path(__file__).resolve().with_name(SCHEMA).rglob("play.txt")):
        with Server() as server, TemporaryDirectory() as scratch, chdir(scratch):
            make(script.parent, server)


if __name__ == "__main__":
    main()
