"""What people read. The manual's transcripts hold the usual layouts; these are the hard cases."""

import io
import os
import pty
import re

import pytest

from tests.support.table import number, soldier
from xpledger_cli.command_lines import CommandLines
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.wrapping import width_of

READINGS = ["status", "sheet 1st", "log", "log --all", "replay", "statement 1st --claim 1", "audit"]


@pytest.mark.parametrize("name", ["1st " + "Long name " * 6, "1st " + "龍" * 50, "1st " + "x" * 60])
def test_long_names_and_notes_keep_within_80_columns(ledger, xp, name):
    soldier(ledger, name, player=name)
    ledger.session_start(name)
    award = number(ledger.award(5, name, note=name * 3, by=name))
    ledger.amend(award, xp=4, note=name)
    ledger.item_add(name, name)
    ledger.buy(name, "medical", ruling=name)
    ledger.dispute_open(award, name)
    for line in [*READINGS, "session list", f"show {award}", "quote 1st beam", "undo"]:
        reply = xp(line)
        assert reply.status == 0
        assert max(map(width_of, reply.out.splitlines())) <= 80, line


def test_a_note_cannot_command_the_terminal_or_forge_a_line():
    written = io.StringIO()
    screen, text = Screen.of(written, CommandLines()), "a\x1b[2J\nb\u202e"
    screen.text(text, margin=screen.cell(text, 0), aside=text)
    screen.table([[text]], "<")
    assert written.getvalue().count("a\\x1b[2J b\\u202e") == 4
    assert written.getvalue().count("\n") == 2


@pytest.mark.parametrize(("no_color", "shown"), [("", b"\x1b[31mNo\x1b[0m"), ("1", b"No")])
def test_a_terminal_gets_colour_unless_it_is_refused(monkeypatch, no_color, shown):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    reader, writer = pty.openpty()
    with open(reader, "rb"), open(writer, "w", buffering=1) as terminal:
        Screen.of(terminal, CommandLines()).text("No", "red")
        assert os.read(reader, 100).strip() == shown


def test_a_column_with_nothing_in_it_is_left_out(new_ledger, xp):
    new_ledger(rules="per-level").character_add("Ana")
    assert xp("character list").out.splitlines()[1].split()[:2] == ["Character", "XP"]


def test_a_backdated_entry_says_where_it_landed(ledger, xp):
    soldier(ledger)
    ledger.session_start()
    ledger.session_start()
    assert xp("award 2 ana --session 1").out.startswith("Recorded 1 entry in game session 1:")


def test_a_large_batch_says_how_much_of_it_is_not_shown(ledger, xp):
    for index in range(43):
        soldier(ledger, f"Soldier {index}")
    out = xp("award 1 --party").out
    assert out.count("Awarded 1 XP") == 40
    assert "3 more entries" in out
    assert "3 more sheets" in out


def test_a_statement_names_the_rules_of_each_price_once_they_differ(ledger, xp):
    soldier(ledger, xp=20)
    ledger.buy("Ana", "beam")
    adopted = number(ledger.rules_adopt("knight-hawks"))
    ledger.buy("Ana", "melee")
    assert re.findall("Priced by the (.*)", xp("statement ana").out) == [
        "alpha-dawn rules, entry 1",
        f"knight-hawks rules, entry {adopted}",
    ]


def test_a_disputes_private_note_is_shown_only_when_asked_for(ledger, xp):
    ledger.dispute_open(soldier(ledger), "Wrong PSA", private_note="She is right")
    assert "She is right" not in xp("dispute list").out
    assert "She is right" in xp("dispute list --private").out
