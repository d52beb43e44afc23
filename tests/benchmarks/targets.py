"""The targets: everyday commands at any size, and the whole-campaign ones beside ledger-cli."""

import sys
from statistics import median

from tests.benchmarks.campaigns import name_of
from tests.benchmarks.timing import command, seconds, shown, side_by_side, table, watched
from xpledger import Ledger

HERO = name_of(0)


def start_up(workshop, shape):
    campaign = workshop.copy(shape)
    commands = {
        "Only the imports": [sys.executable, "-c", "import click, msgspec, eventsourcing.sqlite"],
        "`award`": command(campaign, "award", 1, HERO),
        "`sheet`": command(campaign, "sheet", HERO),
    }
    times = side_by_side(commands.values(), 41)
    rows = [
        (name, shown(t), f"{t / times[0]:.2f}") for name, t in zip(commands, times, strict=True)
    ]
    table("Start-up", ("Process", "Time", "Ratio"), rows)


def everyday(workshop, small, large):
    """`large` is one campaign for each way of recording. The hero's history is as long in all."""
    scripts = [_everyday_script(workshop.copy(shape)) for shape in (small, *large)]
    times = {name: [[] for _ in scripts] for name in scripts[0](0)}
    for round_ in range(15):
        for index, script in enumerate(scripts):
            for name, words in script(round_).items():
                times[name][index].append(seconds(words))
    rows = []
    for name, (at_small, *at_large) in times.items():
        base = median(at_small)
        rows.append(
            [name, shown(base), *(f"{shown(median(t))} ({median(t) / base:.2f})" for t in at_large)]
        )
    table("Everyday commands", ("Command", *map(_label, (small, *large))), rows)


def _everyday_script(campaign):
    with Ledger.open(campaign, by="referee") as ledger:
        old = next(iter(ledger.log(HERO, kind="xp-awarded", limit=0).entries)).number
        # Under these rules the hero always has a level to buy, and the XP to buy it.
        ledger.rules_adopt(settings={"skills.Lore.price.table": "[1, 1, 1, 1, 1, 1]"})
        ledger.award(100, HERO)
        ledger.request_spend(1, HERO, by="player")

    def script(round_):
        with Ledger.open(campaign) as ledger:
            waiting = ledger.request_list()[0].entry
        lines = {
            "`award`": ("award", 3, HERO),
            "`buy`": ("buy", HERO, "lore"),
            "`undo`": ("undo",),
            "`sheet`": ("sheet", HERO),
            "`sheet --session 100`": ("sheet", HERO, "--session", 100),
            "`sheet --as-recorded`": ("sheet", HERO, "--as-recorded", old),
            "`statement`": ("statement", HERO),
            "`log`": ("log",),
            "`log NAME`": ("log", HERO),
            "`show`": ("show", old),
            "`request approve`": ("request", "approve", waiting),
            "`request spend`": ("request", "spend", 1, HERO, "--by", "player"),
            "`request list`": ("request", "list"),
            "`status --limit 1`": ("status", "--limit", 1),
            "`advance`": ("advance", "1min"),
            "`amend` of an old award": ("amend", old, "--xp", 9 + round_),
        }
        return {name: command(campaign, *words) for name, words in lines.items()}

    return script


def beside_ledger(workshop, shape):
    campaign, journal = workshop.original(shape), workshop.export(shape, "ledger")
    balance = ["ledger", "--args-only", "-f", journal, "bal"]
    commands = {
        "`ledger bal`, all accounts": balance,
        "`ledger bal`, one account": [*balance, HERO],
        "`audit`": command(campaign, "audit"),
        "`verify`": command(campaign, "verify"),
        "`sheet`": command(campaign, "sheet", HERO),
    }
    times = side_by_side(commands.values(), 5)
    rows = []
    for (name, words), taken in zip(commands.items(), times, strict=True):
        rival = times[1] if name == "`sheet`" else times[0]
        faster = "" if "ledger bal" in name else f"{rival / taken:.2f}"
        rows.append((name, shown(taken), faster, f"{watched(words)[1]:,.0f} MB"))
    with journal.open() as lines:
        transactions = sum(line[:1].isdigit() for line in lines)
    title = f"Beside ledger-cli: {_label(shape)}, of which {transactions:,} move XP or credits"
    table(title, ("Command", "Time", "Times as fast", "Peak memory"), rows)


def growth(workshop, tenth, large):
    campaigns = [workshop.copy(shape) for shape in (tenth, large)]
    lines = ["status", "replay", "log --limit 0", "export --format jsonl", "export --format csv"]
    rows = []
    for line in [*lines, "export --format ledger", "rebuild"]:
        (small, _), (big, memory) = (watched(command(each, *line.split())) for each in campaigns)
        rows.append(
            (f"`{line}`", shown(small), shown(big), f"{big / small:.1f}", f"{memory:.0f} MB")
        )
    header = ("Command", _label(tenth), _label(large), "Ratio", "Peak memory")
    table("Commands that read everything", header, rows)


def _label(shape):
    return f"{shape.entries:,} entries" + (", imported" if shape.imported else "")
