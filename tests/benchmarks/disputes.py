"""python -m tests.benchmarks.disputes: comparisons of 20,000 rows a side, and claims.

Each figure is the least CPU time of a few calls from Python. A busy machine only ever adds to it.
"""

import argparse
import random
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import shown, table
from tests.projections.planted import Campaign, Table
from xpledger import Ledger

ROWS = 20_000
WORDS = ("ferry", "mill", "fair", "road", "wolf", "tower", "ambush", "river", "cave", "oath")
dice = random.Random(4)


def cpu(call, rounds=2):
    times = []
    for _ in range(rounds):
        start = time.process_time()
        _result = call()  # Kept, so that freeing it is not timed.
        times.append(time.process_time() - start)
        del _result
    return min(times)


def made(path, play, rules="plain"):
    """A campaign, which is played only the first time."""
    if not path.exists():
        with Ledger.init(path, "Benchmark", rules=rules, by="referee") as ledger:
            play(ledger)
    return Ledger.open(path, by="referee")


def written(folder, rows, header="Session,XP,Note"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (folder / "log.csv").write_text("\n".join(lines))
    return folder / "log.csv"


def varied_rows():
    for index in range(ROWS):
        amount = dice.randint(50, 900) if index < 4 or dice.random() < 0.7 else -dice.randint(1, 40)
        yield 1 + index // 4, amount, f"{' '.join(dice.sample(WORDS, 3))} {dice.randrange(999)}"


def off(rows, share):
    """With that share of the amounts a little larger, and in other words."""
    return [
        (when, xp + xp // abs(xp), f"My {note}") if dice.random() < share else (when, xp, note)
        for when, xp, note in rows
    ]


def with_logs(ledger, folder, logs):
    for title, log in logs.items():
        yield f"A log, {title}", partial(ledger.compare, "ana", with_=written(folder, *log))


def comparisons(folder):
    rows, alike = list(varied_rows()), [(1, 5, "Ferry")] * ROWS
    names = {"Ana": rows, "Bo": off(rows, 0.01), "Cy": off(rows, 1)}

    def importing(lists):
        def play(ledger):
            for name in lists:
                ledger.character_add(name)
            log = sorted(
                ((*row, name) for name in lists for row in lists[name]), key=lambda r: r[0]
            )
            ledger.import_(written(folder, log, "Session,XP,Note,Character"))

        return play

    def corrected(ledger):
        importing({"Ana": rows})(ledger)
        ledger.backup(folder / "before.xpl")
        ledger.award(5, "ana", session=7)
        ledger.backup(folder / "few.xpl")
        ledger.undo()
        ledger.undo(ROWS)

    def buying(ledger):
        ledger.character_add("Ana")
        ledger.award(10**8, "ana")
        for index in range(ROWS // 10):
            ledger.buy(
                "ana", f"Lore ({WORDS[index % 10]} {index // 50})", to=10 + index % 50 // 10 * 10
            )

    with made(folder / "varied.xpl", importing(names)) as ledger:
        yield "Two characters, 1% differ", partial(ledger.compare, "ana", "bo")
        yield "Two characters, all differ", partial(ledger.compare, "ana", "cy")
        days = [(date(1990, 1, 1) + timedelta(when), *rest) for when, *rest in off(rows, 1)]
        logs = {
            "1% differ": [names["Bo"]],
            "all differ": [names["Cy"]],
            "shuffled, half differ": [dice.sample(off(rows, 0.5), ROWS)],
            "no times, all differ": [[row[1:] for row in names["Cy"]], "XP,Note"],
            "dates, all differ": [days, "Date,XP,Note"],
        }
        yield from with_logs(ledger, folder, logs)
    with made(folder / "alike.xpl", importing({"Ana": alike, "Bo": alike[9:]})) as ledger:
        yield "Two characters, rows all alike", partial(ledger.compare, "ana", "bo")
        yield from with_logs(ledger, folder, {"rows all alike": [off(alike, 0.5)]})
    with made(folder / "bought.xpl", buying, "wfrp-4") as ledger:
        levels = [
            (0, row.change, row.detail.step.trait) for row in ledger.statement("ana").rows[1:]
        ]
        wholes = [
            (0, sum(row[1] for row in levels[i : i + 10]), levels[i][2]) for i in range(0, ROWS, 10)
        ]
        logs = {"levels one by one": [off(levels, 0.5)], "levels at once": [off(wholes, 0.5)]}
        yield from with_logs(ledger, folder, logs)
    with made(folder / "undone.xpl", corrected) as ledger:
        yield "Then and now, all differ", partial(ledger.changes, since=ROWS + ROWS // 4)
        yield "Two copies, all differ", partial(ledger.compare, with_=folder / "few.xpl")
    with Ledger.open(folder / "few.xpl") as ledger:
        yield "Then and now, one differs", partial(ledger.changes, session=ROWS // 4 - 1)
        yield "Two copies, one differs", partial(ledger.compare, with_=folder / "before.xpl")


def claims(folder):
    def repricing(ledger):
        ledger.character_add("Ana")
        ledger.award(10**7, "ana")
        for change in range(200):
            ledger.rules_adopt(settings={"groups.skills.price.plus": change + 1})
            for word in dice.sample(WORDS, 3):
                ledger.buy("ana", f"Lore ({word})")

    for title, play, rules in (
        (
            "Four years, 3 to 9 XP",
            partial(Campaign, table=Table(1, 1), seed=3, sessions=104),
            "alpha-dawn",
        ),
        (
            "Four years, 60 to 180 XP",
            partial(Campaign, table=Table(1, 20), seed=3, sessions=104),
            "alpha-dawn",
        ),
        ("Often away", partial(Campaign, table=Table(4, 20), seed=3, sessions=104), "alpha-dawn"),
        ("200 changes of price", repricing, "wfrp-4"),
    ):
        with made(folder / f"{title}.xpl", play, rules) as ledger:
            has = ledger.sheet("ana").xp.available
            figures = (None, has + 17, has + 517, has + 2017)
            calls = [partial(ledger.statement, "ana", claim=figure) for figure in figures]
            # In turns, so that a busy moment falls on all of them alike.
            turns = [[cpu(call, 1) for call in calls] for _ in range(20)]
            plain, *claimed = map(min, zip(*turns, strict=True))
            slowest = max(claimed)
            yield title, shown(plain), shown(slowest), f"{slowest / plain:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="Keep the campaigns here, for the next run.")
    with TemporaryDirectory() as scratch:
        kept = parser.parse_args().folder or Path(scratch)
        timed = ((title, shown(cpu(call))) for title, call in comparisons(kept))
        table("Comparisons", ("What", "CPU"), timed)
        table("Claims", ("Campaign", "Statement", "With a claim", "Times"), claims(kept))
