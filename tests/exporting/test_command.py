import io
import os
import sys
from pathlib import Path

import pytest

from tests.support.saga import exported, play_saga
from tests.support.table import soldier
from xpledger import InputError
from xpledger_cli.main import main

FORMATS = pytest.mark.parametrize("format", ["jsonl", "csv", "ledger"])


@FORMATS
def test_standard_output_holds_the_export_and_nothing_else(ledger, xp, format):
    play_saga(ledger)
    reply = xp(f"export --format {format}")
    assert reply.out.encode() == exported(ledger, format)
    assert "Left out 2 private notes" in reply.err


@FORMATS
def test_under_json_the_lines_come_inside_one_object(ledger, xp, format):
    play_saga(ledger)
    reply = xp(f"export --format {format} --json").json
    assert reply["lines"] == exported(ledger, format).decode("utf-8-sig").splitlines()
    assert reply["private_notes_left_out"] == 2


def test_a_terminal_is_sent_no_controls(ledger, monkeypatch):
    soldier(ledger, note="\x9b2J")
    terminal = io.StringIO()
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((80, 24)))
    terminal.isatty, terminal.fileno = lambda: True, lambda: 1
    assert main(["export", "--format", "jsonl"]) == 0
    assert r"\x9b2J" in terminal.getvalue()


def test_an_export_to_a_file_says_what_it_wrote(ledger, xp):
    soldier(ledger, xp=5, private_note="A spy")
    reply = xp("export --format jsonl --private -o all.jsonl --json")
    assert (reply.json, reply.err) == (
        {
            "path": "all.jsonl",
            "format": "jsonl",
            "count": 3,
            "private_notes_left_out": 0,
            "receipt": ledger.receipt(),
        },
        "",
    )
    loaded = xp("init --from all.jsonl -c copy.xpl --json").json
    assert (loaded["count"], loaded["private_notes"], loaded["receipt"]) == (3, 1, ledger.receipt())


def test_an_export_never_replaces_its_own_campaign(ledger, xp):
    assert xp("export --format csv -o campaign.xpl --json").json["error"]["code"] == "exists"


def test_an_export_of_no_campaign_makes_no_file(xp):
    assert xp("export --format csv -o story.csv").status == 1
    assert os.listdir() == []


def test_an_unknown_format_is_refused_with_the_choices(ledger):
    with pytest.raises(InputError, match="jsonl, csv or ledger"):
        ledger.export("xml", "out.xml")


def test_init_reads_an_export_from_standard_input(ledger, xp, monkeypatch):
    soldier(ledger, xp=5)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(exported(ledger, "jsonl"))))
    assert xp("init --from - -c copy.xpl").status == 0
    assert xp("sheet ana -c copy.xpl --json").json["xp"]["available"] == 5


@pytest.mark.parametrize(
    "extra", ["Name", "--rules per-level", "--set a=1", "-m hi", "--private-note x", "--ruling x"]
)
def test_init_from_takes_nothing_that_would_change_the_copy(ledger, xp, extra):
    ledger.export("jsonl", "all.jsonl")
    assert xp(f"init --from all.jsonl -c copy.xpl {extra}").status == 2
    assert not Path("copy.xpl").exists()


def test_init_needs_a_name_or_an_export(xp):
    assert xp("init").status == 2


@pytest.mark.parametrize("path", ["missing.jsonl", "."])
def test_init_from_a_file_that_cannot_be_read_makes_nothing(xp, path):
    assert xp(f"init --from {path} --json").json["error"]["code"] == "cannot-read"
    assert os.listdir() == []
