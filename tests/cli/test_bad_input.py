"""Whatever is typed, there is no traceback, and a command that fails writes nothing."""

import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from tests.support.commands import (  # noqa: F401
    READS,
    WRITES,
    commands,
    files,
    name_of,
    stage,
    staged,
)

LINES = [*WRITES, *READS]
NUMBERS = ["0", "-1", "2.5", "9" * 30]
TEXTS = ["", "\udcff", "\x1b[2J%s{0}'\"=\\", "x" * 3000, "9" * 30]


def bad_values(parameter):
    return NUMBERS if parameter.type is click.INT else TEXTS


def spoilings(line):
    """The line with one of its arguments replaced, or with one option added."""
    words, name = shlex.split(line), name_of(line)
    for index in range(len(name.split()), len(words)):
        if not words[index].startswith("-"):
            for value in dict.fromkeys([*NUMBERS, *TEXTS]):
                yield [*words[:index], value, *words[index + 1 :]]
    for option in commands()[name].params:
        if isinstance(option, click.Option) and not option.is_flag and option.name != "campaign":
            for value in bad_values(option):
                yield [*words, f"{option.opts[-1]}={value}"]


@pytest.mark.parametrize("line", LINES)
def test_any_bad_value_is_answered_and_a_failure_writes_nothing(xp, line):
    before = files()
    for index, words in enumerate([shlex.split(f"{line} --no-such"), *spoilings(line)]):
        reply = xp([*words, *["--json"] * (index % 2)])
        assert "\x1b" not in reply.out + reply.err, words
        if reply.status:
            told = reply.json["error"]["message"] if index % 2 else reply.err
            assert (reply.status in (1, 2), files()) == (True, before), words
            assert told.strip(), words
        else:
            Path("campaign.xpl").write_bytes(before["campaign.xpl"])


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("award 5 anna", "Did you mean Ana?"),
        ("award 1000000001 ana", "from 1 to 1,000,000,000"),
        ("award -5 ana", "use spend, deduct, void or amend"),
        ("award 5 ana --session 7", "the latest is 1"),
        ("award 5 ana --before 99", "the last is 19"),
        ("buy ana me", "Medical or Melee Weapons"),
        ("buy ana strength", "STR is an ability"),
        ("buy ana 'first aid'", "comes with Medical"),
        ("buy ana beam --to 1001", "from 1 to 1,000"),
        ("character add Cy --ability STR", '"=" and a value'),
        ("rules adopt --set training.required", '"=" and a value'),
        ("rules adopt", "a setting"),
        ("advance 5", "not a duration"),
        ("quote ana --to 3", "needs a skill"),
        ("repair ana radio", "--field or --shop"),
        ("sheet ana --as-then", "needs a game session"),
        ("shet ana", "Did you mean sheet"),
    ],
)
def test_an_error_names_its_cause(xp, line, told):
    assert told in xp(f"{line} --json").json["error"]["message"]


@pytest.mark.parametrize("path", ["missing.xpl", "notes.txt", "empty.xpl", "other.db", ".", ""])
def test_no_command_makes_or_changes_a_file_that_is_not_a_campaign(xp, path):
    Path("notes.txt").write_text("Ana has 5 XP\n" * 20)
    Path("empty.xpl").touch()
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = files()
    for line in [*LINES, "rebuild", "backup copy.xpl"]:
        reply = xp([*shlex.split(line), "-c", path])
        assert (reply.status in (1, 2), reply.out, "campaign" in reply.err) == (True, "", True), (
            line
        )
    assert files() == before


@pytest.mark.parametrize("line", ["init New --rules per-level", "rules check per-level"])
def test_a_bad_value_leaves_no_half_made_campaign(xp, line):
    before = files()
    for words in spoilings(line):
        if xp([*words, "-c", "new.xpl"]).status == 0:
            Path("new.xpl").unlink(missing_ok=True)
        assert files() == before, words
