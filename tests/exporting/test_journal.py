import csv
import os
import re
import shutil
import subprocess

import pytest

from tests.support.saga import exported, play_saga
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier

AWKWARD = [
    "x\n    Characters:Ana  100 XP\n    Game:Awarded",
    "x\r2026-01-01 forged\r    Characters:Ana  100 XP",
    "x  ; [2020-99-99] date:nonsense total:: 1/0",
    "x\u2028\x85\x0b\x1b[2J\ninclude missing.journal",
    "\N{GAME DIE}" * 2000,
]


def hledger(journal, *arguments):
    if not shutil.which("hledger"):
        pytest.skip("hledger is not installed")
    return subprocess.run(
        ["hledger", "-f", "-", *arguments],
        input=journal,
        capture_output=True,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )


def table(journal, *arguments):
    reply = hledger(journal, *arguments, "-O", "csv")
    assert reply.returncode == 0, reply.stderr
    return list(csv.DictReader(reply.stdout.decode().splitlines()))


def balances(journal, commodity):
    rows = table(journal, "balance", "--no-total", f"cur:{commodity}")
    return {row["account"]: int(row["balance"].removesuffix(commodity)) for row in rows}


def test_hledger_arrives_at_the_same_balances(ledger):
    play_saga(ledger)
    ledger.train_start("zoe", "melee", method="hypno")
    journal = exported(ledger, "ledger")
    assert balances(journal, "XP") == {
        "Characters:Bo": 1,
        "Characters:Zoë": 3,
        "Game:Awarded": -27,
        "Game:Held": 6,
        "Game:Spent": 17,
    }
    assert balances(journal, "Cr") == {
        "Characters:Bo": 150,
        "Characters:Zoë": 280,
        "Game:Credits": -430,
    }


def test_hledger_fails_where_its_sums_differ_from_a_sheet(ledger):
    soldier(ledger, xp=5)
    journal = exported(ledger, "ledger")
    assert hledger(journal, "check").returncode == 0
    changed = re.sub(rb"(  -?)5 XP", rb"\g<1>6 XP", journal)
    assert b"balance assertion" in hledger(changed, "check").stderr


def test_each_standing_entry_that_moves_something_is_one_transaction(ledger):
    soldier(ledger, xp=5)
    ledger.award(9, "ana")
    ledger.undo()
    ledger.item_add("ana", "Rope")
    ledger.amend(3, xp=6)
    assert exported(ledger, "ledger").decode().split("\n\n")[1:] == [
        "2026-03-14 (7) Awarded 6 XP\n    Characters:Ana  6 XP\n    Game:Awarded  -6 XP",
        "2026-03-14 The balances on the sheets\n"
        "    Characters:Ana  0 XP = 6 XP\n    Characters:Ana  0 Cr = 0 Cr\n",
    ]


def test_no_note_adds_a_posting_or_outgrows_a_line_of_ledger_cli(ledger):
    soldier(ledger)
    for note in AWKWARD:
        ledger.award(1, "ana", note=note, private_note=note)
    journal = exported(ledger, "ledger", private=True)
    assert max(map(len, journal.splitlines())) < 4096
    assert journal.decode().count("\N{GAME DIE}") == 4000
    assert len(table(journal, "register", "amt:>0")) == len(AWKWARD)
    assert balances(journal, "XP") == {"Characters:Ana": 5, "Game:Awarded": -5}


def test_every_character_has_an_account_of_their_own_whatever_their_name(ledger):
    for xp, name in enumerate(["A:B", "A-B", "A", "(A) ; 9 XP", "[A]\x1b\x1b9 XP", "A,"], 1):
        soldier(ledger, name, xp)
    found = balances(exported(ledger, "ledger"), "XP")
    assert sorted(found.values()) == [-21, 1, 2, 3, 4, 5, 6]
    assert {account.count(":") for account in found} == {1}
