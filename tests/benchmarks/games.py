"""python -m tests.benchmarks.games: every game's quote, sheet, buy and audit against alpha-dawn's.

Each figure is the least CPU time of several rounds, since a busy machine only ever adds to it.
"""

import argparse
import random
import resource
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import command, seconds, shown, table
from xpledger import Ledger
from xpledger.rules.loading import load_rules
from xpledger.rules.prices import level_price

HERO = "Hero 0"


@dataclass(frozen=True)
class Game:
    name: str
    psa: str | None
    #: The trait that is quoted and bought, and what is paid where it has no price.
    trait: str
    paid: int | None = None

    #: How many house skills are added to the shipped rules.
    added: int = 0

    def rules(self):
        skills = {f"skills.Skill {n}.areas": [self.psa] for n in range(self.added)}
        return load_rules(self.name.partition("+")[0], skills)

    def traits(self):
        """Those that can be bought: the listed ones, and then open ones for as long as asked."""
        rules = self.rules()
        priced = {n: t for n, t in rules.skills.items() if self.paid or rules.price_rule(n)}
        # Any of them can be bought in any order.
        terms = {name: rules.for_trait(name) for name in priced}
        priced = {
            n: priced[n] for n, t in terms.items() if not (t.once or t.members or t.requirements)
        }
        priced = {n: t for n, t in priced.items() if self.paid or level_price(rules, n, 1, None)}
        kinds = [name for name, trait in priced.items() if trait.open and not trait.buy_off]
        kinds = kinds or ["Trait"] * rules.levels.any_trait
        yield from (name for name, trait in priced.items() if not trait.open and name != self.trait)
        for number in count() if kinds else ():
            yield f"{kinds[number % len(kinds)]} (Number {number})"


GAMES = [
    Game("alpha-dawn", "Military", "Medical"),
    Game("plain", None, "Iron Will", paid=5),
    Game("shadowrun-5", None, "Spell (Fireball)"),
    Game("vampire-5", "Brujah", "Specialty (Wards)"),
    Game("vampire-20", "Brujah", "Path (Flames)"),
    Game("wfrp-4", "Soldier", "Lore (Taxes)"),
    Game("genesys", "Soldier", "Knowledge (Maps)"),
    Game("fifth-edition", "Wizard", "Feat (Alert)", paid=5),
]
#: Alpha Dawn has only 13 skills. This shows what the size of a sheet costs, whatever the game.
LIKE_FOR_LIKE = Game("alpha-dawn+288", "Military", "Medical", added=288)


def many_traits(game, ledger, _):
    skills = dict.fromkeys(islice(game.traits(), 300), 1)
    favour = [game.trait] if ledger.rules_show().creation.own_areas else ()
    ledger.character_add(HERO, psa=game.psa, favour=favour, skills=skills, opening=True)
    ledger.award(1_000, HERO)


def long_campaign(game, ledger, characters):
    """For 50 game sessions, everyone is awarded something and buys a level."""
    rules, chance = ledger.rules_show(), random.Random(1)
    traits = list(islice(game.traits(), 60))
    levels = [trait for trait in traits for _ in range(min(rules.top_level(trait) or 5, 5))]
    plans = {f"Hero {number}": chance.sample(levels, 50) for number in range(characters)}
    unrated = {trait: 0 for trait in traits if rules.for_trait(trait).everyone}
    for name in plans:
        # Where careers are not listed, each character's is a choice of their own.
        favour = chance.sample(traits, 8) if rules.words.psa == "career" else ()
        ledger.character_add(name, psa=game.psa, favour=favour, skills=unrated, opening=True)
    for session in range(50):
        ledger.session_start()
        ledger.award(1_000, party=True)
        for name, plan in plans.items():
            ledger.buy(name, plan[session], paid=game.paid)


TRIALS = [
    ("300 traits", many_traits, [*GAMES, LIKE_FOR_LIKE]),
    ("A large campaign", long_campaign, GAMES),
]


def made(folder, game, play, characters):
    path = folder / f"{play.__name__}-{game.name}-{characters}.xpl"
    if not path.exists():
        with TemporaryDirectory(dir=folder) as scratch:
            unfinished = Path(scratch, path.name)
            with Ledger.init(unfinished, "Benchmark", rules=game.rules(), by="referee") as ledger:
                play(game, ledger, characters)
            unfinished.rename(path)
    return path


def by_api(game, ledger, _):
    calls = {
        "quote": partial(ledger.quote, HERO, game.trait),
        "quote NAME": partial(ledger.quote_all, HERO),
        "sheet": partial(ledger.sheet, HERO),
        "buy": partial(ledger.buy, HERO, game.trait, paid=game.paid),
        "audit": ledger.audit,
    }
    return {name: partial(_cpu, call) for name, call in calls.items()}


def by_command_line(game, _, path):
    lines = {
        "quote": ("quote", HERO, game.trait),
        "quote NAME": ("quote", HERO),
        "sheet": ("sheet", HERO),
        "buy": ("buy", HERO, game.trait, *(("--paid", game.paid) if game.paid else ())),
        "audit": ("audit",),
    }
    return {
        name: partial(_cpu, partial(seconds, command(path, *words)))
        for name, words in lines.items()
    }


def _cpu(call):
    def used():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    call()
    return used() - before


def rows(campaigns, through, rounds):
    timers = {game: through(game, *campaigns[game]) for game in campaigns}
    names = list(timers[GAMES[0]])
    times = {(game, name): [] for game in campaigns for name in names}
    for _ in range(rounds):
        for name in names:
            for game in campaigns:
                if name != "quote" or not game.paid:
                    times[game, name].append(timers[game][name]())
                if name == "buy":
                    campaigns[game][0].undo()
    base = {name: min(times[GAMES[0], name]) for name in names}
    for game in campaigns:
        taken = {name: min(times[game, name]) for name in names if times[game, name]}
        cells = {name: f"{shown(t)} ({t / base[name]:.2f})" for name, t in taken.items()}
        yield [game.name, *(cells.get(name, "no prices") for name in names)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=50, help="of a large campaign")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the campaigns")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = asked.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for title, play, games in TRIALS:
            with ExitStack() as stack:
                campaigns = {}
                for game in games:
                    path = made(folder, game, play, asked.characters)
                    campaigns[game] = stack.enter_context(Ledger.open(path, by="referee")), path
                for way, through, rounds in (
                    ("Python", by_api, 3 * asked.rounds),
                    ("the command line", by_command_line, asked.rounds),
                ):
                    header = ["Rules", "quote", "quote NAME", "sheet", "buy", "audit"]
                    table(f"{title}, from {way}", header, rows(campaigns, through, rounds))


if __name__ == "__main__":
    main()
