"""`make bench`: prints the tables of docs/performance.md. It needs Linux, ledger and PostgreSQL."""

import argparse
import shutil
from dataclasses import replace

from tests.benchmarks import commands, importing, shapes, targets, writers
from tests.benchmarks.campaigns import Shape
from tests.benchmarks.workshop import Workshop
from tests.support import postgres

SMALL = Shape(1_000, 1, 200)
HOME = Shape(5_000, 10, 200)
LIVING = Shape(100_000, 200, 200)
LONG_LIFE = Shape(50_000, 1, 200)
LARGE = Shape(1_000_000, 2_000, 200)
IMPORTED = replace(LARGE, imported=True)
COLUMNS = {
    "5,000, SQLite": (HOME, "SQLite"),
    "5,000, PostgreSQL": (HOME, "PostgreSQL"),
    "100,000, SQLite": (LIVING, "SQLite"),
    "100,000, PostgreSQL": (LIVING, "PostgreSQL"),
    "One character of 50,000": (LONG_LIFE, "SQLite"),
}
PARTS = {
    "start-up": lambda shop: targets.start_up(shop, HOME),
    "everyday": lambda shop: targets.everyday(shop, SMALL, [LARGE, IMPORTED]),
    "game": lambda shop: targets.game_beside_award(shop, LARGE),
    "ledger": lambda shop: [targets.beside_ledger(shop, shape) for shape in (LARGE, IMPORTED)],
    "import": lambda shop: importing.beside_convert(shop, LARGE),
    "growth": lambda shop: targets.growth(shop, LIVING, LARGE),
    "writers": lambda shop: writers.eight_writers(shop, HOME),
    "commands": lambda shop: commands.every_command(shop, COLUMNS),
    "shapes": shapes.growth,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="Run just this part.")
    parser.add_argument("--folder", default="build/bench", help="Where the campaigns are kept.")
    arguments = parser.parse_args()
    if not (shutil.which("ledger") and postgres.binaries()):
        parser.error("install ledger and PostgreSQL first: apt-get install ledger postgresql")
    with postgres.Server(durable=True) as server:
        workshop = Workshop(arguments.folder, server)
        if not arguments.only:
            workshop.prepare([LARGE, IMPORTED, LIVING, LONG_LIFE, HOME, SMALL])
        for part in arguments.only or PARTS:
            PARTS[part](workshop)
        shutil.rmtree(workshop.scratch)


if __name__ == "__main__":
    main()
