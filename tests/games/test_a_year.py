"""A character of each game is brought in and played for a year, at the command line."""

import csv
import json
import os
import re
import shutil
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.stores import both_stores  # noqa: F401

MONTHS = 12


class Year(NamedTuple):
    joins: str
    #: What is typed every month, and then what is typed once: a line for each of the first months.
    monthly: str
    once: str
    #: What Ana has at the end, in each currency, worked out by hand.
    left: dict[str, str]
    foreign: str = "PSA|Cr|Credits?"


YEARS = {
    "plain": Year(
        "--skill Fencing=2",
        "award 11 --party --split; buy ana fencing --paid 2",
        "buy ana 'Iron Will' --paid 3; lower ana fencing --to 1; refund 1 ana",
        {"XP": "34"},
        "PSA|Cr|Credits?|[Mm]oney",
    ),
    "shadowrun-5": Year(
        "--skill agility=4 --skill pistols=3 --skill 'Flaw (Allergy)=3' --credits 100.5",
        "award 8 --party; award 1000.25 --party --in nuyen --split; credits spend 400 ana",
        "buy ana 'Specialization (Revolvers)'; buy ana pistols; lower ana allergy --to 0;"
        "exchange ana 200 nuyen 1 karma; credits give 0.125 ana bo; buy ana agility",
        {"Karma": "51", "nuyen": "1101.875"},
        "PSA|Cr|Credits?|XP",
    ),
    "vampire-5": Year(
        "--clan Brujah --skill potence=2 --skill humanity=7 --favour obfuscate",
        "award 8 --party",
        "buy ana auspex; buy ana obfuscate; buy ana 'Specialty (Grappling)'; buy ana potence;"
        "lower ana humanity --to 6; buy ana 'Advantage (Herd)' --to 2",
        {"XP": "60"},
    ),
    "vampire-20": Year(
        "--clan Tremere --skill thaumaturgy=2 --skill humanity=7 --skill 'Background (Herd)=1'",
        "award 8 --party",
        "buy ana 'Path (Flames)'; lower ana humanity --to 6; buy ana humanity; buy ana thaum;"
        "grant ana herd --to 2; buy ana potence",
        {"XP": "57"},
    ),
    "wfrp-4": Year(
        "--career Soldier --favour WS --favour 'Melee (Basic)' --skill WS=3 --credits 240",
        "award 150 --party; buy ana WS",
        "buy ana basic --to 5; buy ana 'Talent (Robust)'; spend 100 ana;"
        "character favour ana --career Knight --drop WS --add S; buy ana S --to 2",
        {"XP": "810", "pennies": "240"},
    ),
    "genesys": Year(
        "--career Scoundrel --favour Cool --skill brawn=2 --skill cool=1 --credits 50",
        "award 15 --party",
        "buy ana cool; buy ana 'ranged (light)'; buy ana 'Talent (Lucky)' --to 1;"
        "grant ana brawn --to 3",
        {"XP": "155", "money": "50"},
    ),
    "fifth-edition": Year(
        "--skill int=16 --skill 'Class (Wizard)=1' --credits 10",
        "award 1201 --party --split; award 10 --party --in downtime; credits add 12.25 ana",
        "spend 5 ana --in downtime; credits give 0.5 ana bo; exchange ana 10 downtime 1.5 gold;"
        "grant ana 'Feat (Alert)' --to 1; refund 2 ana --in downtime",
        {"XP": "7200", "gold": "158", "downtime days": "107"},
    ),
}
READING = """
    status; character list; session list; sheet ana; sheet ana --session 3; quote ana; rules show;
    statement ana --claim 1; log --all; replay; replay --format markdown; audit; verify;
    export --format csv; export --format ledger; void 4 --dry-run; undo --dry-run
"""
REFUSED = "spend 99999 ana; credits spend 99999 ana; award 0.0001 ana; award 1 ana --in gems"


def lines(text):
    return [line.strip() for line in text.split(";")]


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    words, env = [name, "-f", "year.journal", *arguments], {**os.environ, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(words, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    found = re.findall(r'([-\d.]+) "?([A-Za-z]+(?: days)?)', done.stdout)
    return {unit: Decimal(amount) for amount, unit in found}


@pytest.mark.parametrize("game", YEARS)
def test_a_year_adds_up_everywhere_and_is_told_in_the_game_s_own_words(xp, game):
    year = YEARS[game]
    left = {unit: Decimal(amount) for unit, amount in year.left.items()}
    typed = [f"init Test --rules {game}", f"character add Ana {year.joins}", "character add Bo"]
    for month in range(MONTHS):
        typed += ["session start", *lines(year.monthly), *lines(year.once)[month : month + 1]]
    typed += [*lines(READING), *(f"statement ana --in '{unit}' --claim 1" for unit in left)]
    for line in typed + lines(REFUSED):
        reply = xp(line)
        assert bool(reply.status) == (line not in typed), (line, reply.err)
        if line in typed or game != "plain":
            foreign = rf"\b({year.foreign}|[Cc]lock|[Dd]ay \d+|\d+\.\d*0(?!\d))\b"
            assert not re.search(foreign, reply.out + reply.err), (line, reply.out + reply.err)

    sheet = json.loads(xp("sheet ana --json").out, parse_float=Decimal)
    units = {key: each["unit"] for key, each in sheet["terms"]["currencies"].items()}
    assert {unit: sheet["balances"][key]["available"] for key, unit in units.items()} == left

    for _ in range(2):  # The second replaces the first, which it must know for its own kind.
        assert xp("export --format csv -o year.csv").status == 0
    rows = csv.DictReader(Path("year.csv").read_text("utf-8-sig").splitlines())
    own = [{k.lower(): v for k, v in row.items()} for row in rows if row["Character"] == "Ana"]
    assert {unit: sum(Decimal(row[unit.lower()] or 0) for row in own) for unit in left} == left

    Path("year.journal").write_text(xp("export --format ledger").out, "utf-8")
    for name in ("hledger", "ledger"):
        assert tool(name, "balance", "--no-total", "Characters:Ana") == left
