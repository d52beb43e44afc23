"""Every command and its Python call, on campaigns of the sizes that people really keep."""

import os
import shlex
import time
from collections import deque
from statistics import median

from tests.benchmarks.campaigns import name_of
from tests.benchmarks.timing import command, seconds, shown, table
from xpledger import Ledger

HERO = name_of(0)
ROUNDS = 3


def script(new, old, path):
    """Each command as a line and as a call. `new` is a fresh name, and `old` an early award."""
    hero = shlex.quote(HERO)
    skills = {"psa": "technological", "skills": ["technician", "computer"], "credits": 900}
    with open(f"{path}.csv", "w") as log:
        log.write(f"Character,XP\n{new},3\n")

    def drain(entries):
        deque(entries, 0)

    return [
        ("session start", "", lambda x: x.session_start()),
        (
            "character add",
            f"{new} --psa technological --skill technician --skill computer --credits 900",
            lambda x: x.character_add(new, **skills),
        ),
        ("character list", "", lambda x: x.character_list()),
        ("session list", "", lambda x: x.session_list()),
        ("rules show", "", lambda x: x.rules_show()),
        ("rules adopt", "knight-hawks", lambda x: x.rules_adopt("knight-hawks")),
        ("award", f"60 {new} {hero}", lambda x: x.award(60, new, HERO)),
        ("buy", f"{new} robotics", lambda x: x.buy(new, "robotics")),
        ("grant", f"{hero} STR --to 40", lambda x: x.grant(HERO, "STR", to=40)),
        ("raise", f"{hero} STR 1", lambda x: x.raise_(HERO, "STR", 1)),
        ("spend", f"1 {hero}", lambda x: x.spend(1, HERO)),
        ("credits add", f"5 {hero}", lambda x: x.credits_add(5, HERO)),
        ("undo", "", lambda x: x.undo()),
        ("redo", "", lambda x: x.redo()),
        (
            "train start",
            f"{new} computer --method hypno",
            lambda x: x.train_start(new, "computer", method="hypno"),
        ),
        ("train cancel", new, lambda x: x.train_cancel(new)),
        ("item add", f"{new} Drill", lambda x: x.item_add(new, "Drill")),
        (
            "breakdown",
            f"{new} drill --severity minor",
            lambda x: x.breakdown(new, "drill", severity="minor"),
        ),
        ("repair", f"{new} drill --field", lambda x: x.repair(new, "drill", field=True)),
        ("advance", "1d", lambda x: x.advance("1d")),
        ("amend", f"{old} --xp 20", lambda x: x.amend(old, xp=20)),
        ("undo", "", lambda x: x.undo()),
        ("void", f"{old} --ruling Benchmark", lambda x: x.void(old, ruling="Benchmark")),
        ("restore", f"{old}", lambda x: x.restore(old)),
        ("dispute open", f"{old} -m Why", lambda x: x.dispute_open(old, "Why")),
        ("dispute settle", f"{old} -m So", lambda x: x.dispute_settle(old, "So")),
        ("import", f"{path}.csv", lambda x: x.import_(f"{path}.csv")),
        ("character retire", new, lambda x: x.character_retire(new)),
        ("status", "", lambda x: x.status()),
        ("sheet", hero, lambda x: x.sheet(HERO)),
        ("quote", hero, lambda x: x.quote_all(HERO)),
        ("chance", f"{hero} 'open locks'", lambda x: x.chance(HERO, "open locks")),
        ("log", "", lambda x: x.log()),
        ("show", f"{old}", lambda x: x.show(old)),
        ("statement", hero, lambda x: x.statement(HERO)),
        ("replay", "", lambda x: drain(x.replay())),
        ("audit", "", lambda x: x.audit()),
        ("receipt", "", lambda x: x.receipt()),
        ("verify", "", lambda x: x.verify()),
        ("export", "--format jsonl", lambda x: x.export("jsonl", os.devnull)),
        ("report", f"{hero} --session 10 -o {path}.html", lambda x: x.report(HERO, session=10)),
        ("backup", f"{path}", lambda x: x.backup(path)),
        ("rebuild", "", lambda x: x.rebuild()),
    ]


def every_command(workshop, columns):
    """`columns` maps a heading to a shape and a store."""
    results = [_measure(workshop, workshop.copy(*column)) for column in columns.values()]
    rows = [
        [f"`{name}`", *(" / ".join(shown(median(t)) for t in each[name]) for each in results)]
        for name in results[0]
    ]
    table("Every command: whole process / Python call", ("Command", *columns), rows)


def _measure(workshop, campaign):
    times = {}
    with Ledger.open(campaign, by="referee") as ledger:
        old = next(iter(ledger.log(HERO, kind="xp-awarded", limit=0).entries)).number
        for round_ in range(2 * ROUNDS):
            path = workshop.new_path()
            for name, rest, call in script(f"Guest{round_}", old, path):
                whole, called = times.setdefault(name, ([], []))
                if round_ % 2:
                    whole.append(seconds(command(campaign, *shlex.split(f"{name} {rest}"))))
                else:
                    start = time.perf_counter()
                    call(ledger)
                    called.append(time.perf_counter() - start)
            os.remove(path)
    return times
