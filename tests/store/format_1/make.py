"""How the format 1 campaign beside this file was made, with every kind of entry in it.

    python -m tests.store.format_1.make

It refuses to replace the campaign: once released, that file is what later versions must open.
"""

import json
import os
import random
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.table import WallClock, run
from tests.support.tampering import events
from xpledger.domain.events import KINDS
from xpledger.store.mapper import topic_of

CAMPAIGN = Path(__file__).with_name("campaign.xpl")
EXPECTED = Path(__file__).with_name("expected.json")

PLAY = """
init "Format One"
character add Zoë --psa military --skill beam --skill medical --credits 500 --ability STR=45
character add Klik --psa technological --skill technician --skill computer --race Vrusk
character add Old --opening --psa military --skill beam=4 --player Sam
session start "The crash"
award 40 --party -m "The ambush" --private-note "They were meant to lose"
buy Zoë medical
raise Zoë STR 2
spend 1 Klik
grant Klik robotics --to 1
grant Klik LOG --to 55
credits add 300 Klik
credits spend 20 Zoë
item add Klik Skimmer --kind machine
item add Zoë Rope
item give Zoë Rope Klik
item remove Klik Rope
train start Zoë beam --method teacher --teacher Old
train start Klik computer --method hypno
train cancel Klik
breakdown Klik Skimmer --severity minor
repair Klik Skimmer --field --roll 10 --time-roll 3
advance 1mo --roll 90 --roll 5
breakdown Klik Skimmer --severity major
session start "The long walk"
rules adopt knight-hawks
character rename Old "Old Sarge"
award 3 Zoë --session 1
amend 33 --xp 4
amend 7 --character Zoë
spend 1 Zoë
void 11
restore 11
spend 99 Klik --ruling "A loan"
dispute open 9 -m "It should cost 10"
dispute settle 9 -m "It is outside the PSA"
character retire Sarge
undo
redo
"""
SPREADSHEET = "session,character,xp,note\n1,Zoë,-90,A slip\n2,Zoë,5,Rescue\n"

REPORTS = (
    "receipt",
    "status",
    "status --session 1 --as-then",
    "character list",
    "sheet Klik --day 2",
    "statement Zoë",
    "statement Klik",
    "log --all --limit 0 --private",
    "log --limit 0",
    "audit",
    "dispute list",
)
#: Sentences, which later versions are free to word better.
WORDING = {"summary", "message", "viewpoint", "working", "reading", "condition", "rules"}


def figures(report):
    if isinstance(report, dict):
        return {key: figures(value) for key, value in report.items() if key not in WORDING}
    return [figures(each) for each in report] if isinstance(report, list) else report


def main():
    os.environ.update(XPLEDGER_CAMPAIGN=str(CAMPAIGN), XPLEDGER_USER="referee")
    xp = partial(run, now=WallClock(), dice=partial(random.Random(1).randint, 1))
    with TemporaryDirectory() as folder, chdir(folder):
        Path("log.csv").write_text(SPREADSHEET, "utf-8")
        for line in (*PLAY.strip().splitlines(), "import log.csv --as-is"):
            reply = xp(line)
            assert reply.status == 0, f"{line}: {reply.err}"
    missing = set(map(topic_of, KINDS)) - {topic for _, _, topic, _ in events(str(CAMPAIGN))}
    assert not missing, missing
    reports = (
        f"{json.dumps(line)}: {json.dumps(figures(xp(f'{line} --json').json))}" for line in REPORTS
    )
    EXPECTED.write_text("{\n" + ",\n".join(reports) + "\n}\n")


if __name__ == "__main__":
    main()
