"""Importing a long log, beside `ledger convert` on the same rows."""

import csv
from dataclasses import replace
from statistics import median

from tests.benchmarks.campaigns import Play, write_log
from tests.benchmarks.timing import command, shown, table, watched
from xpledger import Ledger

#: About how many rows one character gets from one turn.
ROWS_A_TURN = 1.46


def beside_convert(workshop, shape):
    """A CSV of about `shape.entries` rows, into a campaign that has only its characters."""
    campaign, log, same = (workshop.new_path().with_suffix(end) for end in (".xpl", ".csv", ".csv"))
    write_campaign_and_log(shape, campaign, log)
    count = write_for_ledger(log, same)
    commands = {
        "`ledger convert`": ["ledger", "--args-only", "-f", "/dev/null", "convert", same],
        "`import`": command(campaign, "import", log),
        "`import` again, adding nothing": command(campaign, "import", log),
        "`undo` of the import": command(campaign, "undo"),
    }
    empty, rounds = campaign.read_bytes(), []
    for _ in range(5):
        campaign.write_bytes(empty)
        rounds.append([watched(words) for words in commands.values()])
    figures = [list(map(median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)]
    rival = figures[0][0]
    rows = [
        (name, shown(taken), f"{rival / taken:.2f}", f"{memory:,.0f} MB")
        for name, (taken, memory) in zip(commands, figures, strict=True)
    ]
    header = ("Command", "Time", "Times as fast", "Peak memory")
    table(f"Importing a CSV of {count:,} rows", header, rows)


def write_campaign_and_log(shape, campaign, log):
    play = Play(replace(shape, seed=2))
    with Ledger.init(campaign, "Benchmark", by="referee") as ledger:
        play.enrol(ledger)
    turns = shape.entries / shape.sessions / ROWS_A_TURN
    write_log(play, {n + 1: play.next_tables(turns) for n in range(shape.sessions)}, log)


def write_for_ledger(log, path):
    """The same rows under the headings that ledger knows."""
    with log.open(newline="") as source, path.open("w", newline="") as file:
        writer, rows = csv.writer(file), csv.reader(source)
        next(rows)
        writer.writerow(("date", "payee", "amount", "note"))
        for _, day, name, xp, skill, level, note in rows:
            writer.writerow((day.replace("-", "/"), name, f"{xp} XP", f"{note} {skill} {level}"))
        return rows.line_num - 1
