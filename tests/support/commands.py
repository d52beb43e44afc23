"""A campaign on which every command can succeed, and a line for each command."""

import shlex
from pathlib import Path

import click
import pytest

from tests.support.table import WallClock, run
from xpledger_cli.main import xpledger

SECRET = "The mayor did it"
# What each line records is numbered beside it.
STAGE = """
init Frontier  # 1
character add Ana --psa military --skill beam --skill technician --credits 500 --ability STR=40  # 2
character add Bo --psa biosocial --skill medical --skill beam --credits 500  # 3
session start Crash  # 4
award 40 --party  # 5, 6
item add ana Car --kind machine  # 7
item add ana Radio  # 8
breakdown ana radio --severity minor  # 9
train start bo medical --method hypno  # 10
award 1 ana  # 11
void 11  # 12
dispute open 5 -m More  # 13
spend 50 ana --ruling Credit  # 14, 15
void 15  # 16
award 30 ana  # 17
award 2 ana  # 18
undo  # 19
"""
#: Each line, and the kind of the entry that its reply begins with.
WRITES = {
    "character add Cy --psa military --skill beam --skill melee": "character-created",
    "character rename ana Vale": "character-renamed",
    "character retire ana": "character-retired",
    "session start Pirates": "session-started",
    "session merge 1": "entry-voided",
    "rules adopt knight-hawks": "rules-adopted",
    "award 3 ana": "xp-awarded",
    "buy ana beam": "skill-purchased",
    "basket ana beam melee --points STR=1": "skill-purchased",
    "raise ana STR 2": "ability-raised",
    "spend 1 ana": "xp-spent",
    "grant ana computer --to 2": "skill-granted",
    "credits add 5 ana": "credits-added",
    "credits spend 5 ana": "credits-spent",
    "advance 5d": "clock-advanced",
    "train start ana beam --method hypno": "training-started",
    "train finish bo --ruling Gifted": "training-finished",
    "train cancel bo": "training-cancelled",
    "item add ana Rope": "item-added",
    "item give ana car bo": "item-given",
    "item remove ana car": "item-removed",
    "breakdown ana car --severity major": "equipment-broke-down",
    "repair ana radio --field --roll 99 --time-roll 1": "equipment-repaired",
    "undo": "batch-undone",
    "redo": "batch-redone",
    "void 7": "entry-voided",
    "restore 11": "entry-restored",
    "amend 6 --xp 41": "xp-awarded",
    "allow 14 -m Agreed": "ruling-made",
    "dispute open 6 -m More": "dispute-opened",
    "dispute settle 5 -m No": "dispute-settled",
    "lower ana beam --to 0": "skill-lowered",
    "refund 1 ana": "refunded",
    "discount ana beam --less 1": "discount-set",
    "deduct 1 ana": "deducted",
    "exchange ana 10 credits 1 xp": "exchanged",
    "credits give 5 ana bo": "credits-given",
    "give 5 ana bo": "currency-given",
    "game add Docks ana bo --reward 2": "game-played",
    "account add Purse": "account-opened",
    "request character Cy --psa military --skill beam --skill melee": "request-made",
    "request give 5 ana bo": "request-made",
    "request exchange ana 10 credits 1 xp": "request-made",
    "character favour ana --add medical": "favour-changed",
    "character set ana --player Kim": "player-set",
    "table seat North ana": "character-seated",
    "request buy ana beam": "request-made",
    "request raise ana STR 1": "request-made",
    "request basket ana beam melee": "request-made",
    "request spend 1 ana": "request-made",
    "request deduct 1 ana": "request-made",
    "request train ana beam --method hypno": "request-made",
}
#: Each line, and a key of its JSON.
READS = {
    "character list": "characters",
    "session list": "sessions",
    "rules show": "skills",
    "status": "characters",
    "sheet ana": "xp",
    "quote ana beam": "xp",
    "quote ana": "skills",
    "chance ana locks": "chance",
    "log": "entries",
    "log ana --all --limit 0": "entries",
    "show 5": "number",
    "replay": "sessions",
    "statement ana --claim 21": "rows",
    "audit bo": "findings",
    "compare ana bo": "rows",
    "changes ana --since 5": "changes",
    "dispute show 5": "rows",
    "dispute list": "disputes",
    "request list": "requests",
    "table list": "tables",
    "game list": "games",
    "account list": "accounts",
    "caps ana": "caps",
    "receipt": "receipt",
    "verify": "problems",
}
#: Commands that need more than the stage, and have their own tests.
OTHERS = ["init", "demo", "rules check", "rules update", "import", "export", "report"]
OTHERS += ["rebuild", "backup", "recover", "rules list", "serve", "app"]
OTHERS += [f"request {answer}" for answer in ("approve", "decline", "withdraw")]
OTHERS += [f"access {verb}" for verb in ("invite", "token", "list", "revoke", "join-link", "admit")]
OTHERS += [f"notify {verb}" for verb in ("set", "test", "off")]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    path, now = tmp_path_factory.mktemp("stage") / "campaign.xpl", WallClock()
    for line in STAGE.strip().splitlines():
        options = ["-c", path, "--by", "referee", "--private-note", SECRET]
        reply = run([*shlex.split(line, comments=True), *options], now=now)
        assert reply.status == 0, (line, reply.err)
    return path.read_bytes()


@pytest.fixture(autouse=True)
def staged(stage, location):
    """Import this and `stage` into a test module, and each of its tests starts on that campaign."""
    Path(location).write_bytes(stage)


def commands(group=xpledger):
    """Every command, by its words."""
    found = {}
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        inner = commands(command) if isinstance(command, click.Group) else {"": command}
        found |= {f"{name} {rest}".strip(): each for rest, each in inner.items()}
    return found


def name_of(line):
    return next(name for name in commands() if f"{line} ".startswith(f"{name} "))


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}
