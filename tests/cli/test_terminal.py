"""What reaches a terminal or a pipe: help, colour, width, and users' text as text."""

import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.commands import READS, WRITES, commands, stage, staged  # noqa: F401
from xpledger_cli.app import App
from xpledger_cli.commands import TASKS

PROGRAM = [sys.executable, "-m", "xpledger_cli"]
UNRULY = "\x1b]0;t\x07\x9b2J\u202e[red]x[/] {0} %s"


def too_wide(reply):
    return [line for line in (reply.out + reply.err).splitlines() if len(line) > 80]


def test_the_help_is_grouped_by_task(xp):
    reply = xp("--help")
    assert re.findall(r"(?m)^(\w.*):$", reply.out) == ["Options", *TASKS]
    assert too_wide(reply) == []


@pytest.mark.parametrize("name", commands())
def test_each_command_s_help_fits_and_has_an_example_that_parses(xp, name):
    reply, command = xp(f"{name} --help"), commands()[name]
    examples = re.findall(rf"(?m)^  xpledger {name}\b([^|\n]*)", reply.out.partition("Example")[2])
    assert (reply.status, too_wide(reply), bool(examples)) == (0, [], True)
    for example in examples:
        command.make_context(name, shlex.split(example), obj=App())


@pytest.mark.parametrize("line", [*WRITES, *READS, "rules check knight-hawks", "spend 999 ana"])
def test_a_pipe_gets_plain_text_within_80_columns(xp, line):
    reply = xp(line)
    assert (reply.out or reply.err).strip()
    assert (too_wide(reply), "\x1b" in reply.out + reply.err) == ([], False)


def test_a_real_terminal_gets_the_same_words_in_colour():
    piped = subprocess.run([*PROGRAM, "statement", "bo"], capture_output=True, check=True).stdout
    reader, writer = pty.openpty()
    environment, shown = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}, b""
    with subprocess.Popen([*PROGRAM, "statement", "bo"], stdout=writer, env=environment):
        os.close(writer)
        # Linux ends a terminal's output with an error.
        with open(reader, "rb", buffering=0) as terminal, suppress(OSError):
            while more := terminal.read(4096):
                shown += more
    assert (b"\x1b[32m" in shown, b"\x1b" in piped) == (True, False)
    assert re.sub(rb"\x1b\[\d+m", b"", shown).split() == piped.split()


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_escapes_and_markup_in_any_name_or_note_print_as_text(xp, form):
    signed = ["-m", UNRULY, "--by", UNRULY, "--private-note", UNRULY]
    writes = [
        ["character", "rename", "ana", f"Ana {UNRULY}"],
        ["character", "add", UNRULY, "--opening", "--race", UNRULY, "--player", UNRULY],
        ["session", "start", UNRULY],
        ["item", "add", "ana", UNRULY],
        ["rules", "adopt", "--set", f"name={UNRULY}", "--set", f"description={UNRULY}"],
        ["spend", "999", "ana", "--ruling", UNRULY],
        ["dispute", "open", "17"],
    ]
    replies = [xp([*words, *signed, *form]) for words in writes]
    replies += [xp([*shlex.split(line), *form]) for line in [*READS, "log --private"]]
    assert {reply.status for reply in replies} == {0}
    replies += [xp([*words, *form]) for words in (["sheet", f"x{UNRULY}"], ["spend", "1", "ana"])]
    shown = "".join(reply.out + reply.err for reply in replies)
    assert re.findall("[\x1b\x07\x9b\u202e]", shown) == []
    assert "[red]x[/] {0} %s" in shown


@pytest.mark.parametrize("line", ["award 3 ana", "buy ana beam", "undo", "sheet ana"])
def test_a_write_or_a_sheet_imports_no_heavy_module(line):
    traced = [sys.executable, "-X", "importtime", *PROGRAM[1:], *line.split()]
    trace = subprocess.run(traced, capture_output=True, check=True, text=True).stderr
    imported = set(re.findall(r"(?m)\| +(\w+)[\w.]*$", trace))
    heavy = {"rich", "jinja2", "psycopg", "python_calamine", "tomllib", "multiprocessing", "csv"}
    assert ("click" in imported, imported & heavy) == (True, set())


@pytest.mark.parametrize(("key", "goes_on"), [("q", False), (" ", True)])
@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_replay_in_steps_stops_on_q(xp, monkeypatch, form, key, goes_on):
    monkeypatch.setattr("xpledger_cli.commands.reading._is_watched", lambda: True)
    monkeypatch.setattr("click.getchar", lambda: key)
    reply = xp(f"replay --step --format {form}")
    assert (reply.status, "Press q to stop" in reply.out) == (0, True)
    assert ("Game session 1" in reply.out) == goes_on
