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


def game_beside_award(workshop, shape):
    campaign, rows = workshop.copy(shape), []
    with Ledger.open(campaign, by="referee") as ledger:
        ledger.rules_adopt(settings={"awards.week_cap": 10**8, "awards.month_cap": 10**8})
    for size in (6, 60):
        names = list(map(name_of, range(size)))
        lines = ("award", 5, *names), ("game", "add", "Docks", *names, "--reward", 5)
        award, game = side_by_side([command(campaign, *line) for line in lines], 15)
        rows.append((size, shown(award), shown(game), f"{game / award:.2f}"))
    title = f"A game beside an award, with caps on: {_label(shape)}"
    table(title, ("Characters", "`award`", "`game add`", "Ratio"), rows)


#: Each of our commands, and the nearest that ledger-cli has.
LIKES = {
    ("sheet", HERO): ("bal", HERO),
    ("audit",): ("bal",),
    ("verify",): ("bal",),
    ("export", "--format", "ledger"): ("print",),
    ("export", "--format", "jsonl"): ("print",),
    ("export", "--format", "csv"): ("csv", "Characters"),
    ("replay",): ("register", "Characters"),
    ("log", "--limit", "0"): ("register", "Characters"),
}


def beside_ledger(workshop, shape):
    campaign, journal = workshop.original(shape), workshop.export(shape, "ledger")
    runs = {}
    for ours, like in LIKES.items():
        runs[like] = ["ledger", "--args-only", "-f", journal, *like]
        runs[ours] = command(campaign, *ours)
    times = dict(zip(runs, side_by_side(runs.values(), 3), strict=True))
    memory = {name: f"{watched(words)[1]:,.0f} MB" for name, words in runs.items()}

    def figures(name):
        return f"`{' '.join(name).replace(HERO, 'NAME')}`", shown(times[name]), memory[name]

    rows = [
        (*figures(ours), *figures(like), f"{times[like] / times[ours]:.1f}")
        for ours, like in LIKES.items()
    ]
    with journal.open() as lines:
        transactions = sum(line[:1].isdigit() for line in lines)
    title = f"Beside ledger-cli: {_label(shape)}, of which {transactions:,} move XP or credits"
    table(title, ("xpledger", "Time", "Memory", "ledger", "Time", "Memory", "Times as fast"), rows)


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
