"""Every command that the program prints is whole, and does what it says when it is pasted."""

import ast
import inspect
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import xpledger
from tests.support.operations import parameters_of
from tests.support.table import run
from xpledger import Blank, Ledger
from xpledger.commands.front_ends import FrontEnds
from xpledger_cli.command_lines import command_for, quoted
from xpledger_cli.commands import MODULES

STAGE = """
init Club --set training.required=false
character add Ana --psa military --skill beam --skill technician --credits 500
character add Zoë --psa military --skill beam --skill melee
session start
award 10 --party
buy ana beam
item add ana Car --kind machine
breakdown ana car --severity minor
repair ana car --field --roll 1 --time-roll 1
advance 3d --roll 1
character retire zoe
character add "Zoë II" --psa military --skill beam --skill melee
award 1 ana
void 15
session start
spend 50 ana --ruling Loan
void 19
dispute open 5 -m More
award 60 ana
request buy ana beam
award 2 ana --by Kim
"""
#: Each line, and what a user would put in the place of its blanks.
LINES = {
    "award 60 ana": {},
    "amend 5 --xp 1 -m 'The password = mellon'": {},
    "amend 5 -m 'It was \"$5\", honestly!'": {},
    "amend 15 --xp 3": {},
    "allow 15 -m Agreed": {},
    "award 5 zoe": {},
    "award 5": {},
    "buy ana medical --paid 1": {},
    "character add Cy --skill beam --skill melee": {Blank.NAME: "military"},
    "character add Cy --experienced": {Blank.NAME: "military"},
    "character retire zoe": {},
    "character rename ana 'Zoë II'": {Blank.NAME: "Vale"},
    "raise ana STR 2": {},
    "item add ana Bot --kind robot": {},
    "repair ana car --shop": {},
    "train start ana beam --method practice": {},
    "train start ana beam --method teacher": {Blank.NAME: None, Blank.NUMBER: "6"},
    "session start --before 12": {},
    "session merge 0": {},
    "void 12": {},
    "void 16": {},
    "void 17": {},
    "show 99": {},
    "undo": {},
    "redo": {Blank.NUMBER: "15"},
    "request approve 5": {},
    "dispute settle 6 -m No": {},
    "audit": {},
    "status": {},
}
FILLINGS = {
    Blank.REASON: "Agreed",
    Blank.TEXT: "Agreed",
    Blank.NUMBER: "3",
    Blank.DURATION: "2d",
}
CHOICE = ["-c", "my club.xpl"]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    path = tmp_path_factory.mktemp("stage") / "stage.xpl"
    for line in STAGE.strip().splitlines():
        author = [] if "--by" in line else ["--by", "Sam"]
        reply = run([*shlex.split(line), "-c", path, *author])
        assert reply.status == 0, (line, reply.err)
    return path.read_bytes()


def words_of(command):
    """As bash itself splits a pasted line."""
    script = f"xpledger() {{ printf '%s\\0' \"$@\"; }}; {command}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, check=True)
    return done.stdout.decode().split("\0")[:-1]


def printed_by(reply):
    return re.findall(r"(?m)^ +(xpledger .*)$", reply.out + reply.err)


@pytest.mark.parametrize("line", LINES)
def test_each_printed_command_works_on_the_same_campaign_as_the_same_author(stage, line):
    club, default = Path(CHOICE[1]), Path("campaign.xpl")
    default.write_bytes(stage)
    club.write_bytes(stage)
    is_reading = line.split()[0] in ("show", "audit", "status")
    reply = run([*shlex.split(line), *CHOICE, *["--by", "Sam"] * (not is_reading)])
    before, fillings = club.read_bytes(), FILLINGS | LINES[line]
    assert printed_by(reply), reply
    for command in printed_by(reply):
        club.write_bytes(before)
        words = words_of(command)
        if any(word in set(Blank) for word in words):
            assert run(words).status != 0
            assert club.read_bytes() == before
        words = [fillings.get(word, word) for word in words]
        if None in words:  # Nobody in this party could teach it.
            continue
        pasted = run([*words, "--json"])
        assert pasted.status == 0, (command, pasted.out)
        if not is_reading and "dry_run" in pasted.json:
            assert pasted.json["entries"][0]["by"] == "Sam"
    assert default.read_bytes() == stage


@pytest.mark.parametrize(
    "note",
    ["The password = mellon", "-5 for 'cheek'", 'a "b" $HOME `id` \\ !', "two\nlines\x1b[2J"],
)
def test_the_users_own_text_survives_pasting(ledger, xp, note):
    ledger.character_add("Ana", opening=True, psa="military")
    (command,) = printed_by(xp(["spend", "5", "ana", "-m", note]))
    assert xp([FILLINGS.get(word, word) for word in words_of(command)]).status == 0
    assert ledger.show(3).note == note


def test_a_private_note_is_left_out_and_asked_for_again(ledger, xp):
    ledger.character_add("Ana", opening=True, psa="military")
    for option in ("", "--json"):
        reply = xp(f"spend 5 ana --private-note Traitor {option}")
        assert "Traitor" not in reply.out + reply.err
        assert "Add --private-note again" in reply.out + reply.err


def test_a_refusal_gives_its_suggestions_as_data(ledger, xp):
    ledger.character_add("Ana", opening=True, psa="military")
    (found,) = xp("spend 5 ana --json").json["error"]["suggestions"]
    assert found["command"] == 'xpledger spend 5 ana --ruling "<your reason>"'
    assert found["operation"] == "spend"
    assert found["arguments"] == {"xp": 5, "name": "ana", "ruling": "<your reason>"}


def test_a_word_is_quoted_only_if_it_must_be():
    assert [*map(quoted, ["Zoë", "a b", "it's $5"])] == ["Zoë", '"a b"', "'it'\\''s $5'"]


def library_nodes(kind):
    for path in Path(xpledger.__file__).parent.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        docstrings = {id(n.value) for n in ast.walk(tree) if isinstance(n, ast.Expr)}
        for node in ast.walk(tree):
            if isinstance(node, kind) and id(node) not in docstrings:
                yield path.name, node


def test_the_library_names_no_flag_and_no_command():
    commands = "|".join(MODULES)
    named = [
        (file, node.value)
        for file, node in library_nodes(ast.Constant)
        if isinstance(node.value, str)
        and re.search(rf"(?<![\w\\(-])--[a-z]{{2}}|xpledger ({commands})\b", node.value)
    ]
    assert named == []


def test_every_suggestion_in_the_library_names_a_method_and_its_parameters():
    calls = [c for _, c in library_nodes(ast.Call) if getattr(c.func, "id", "") == "suggest"]
    assert len(calls) > 20
    for call in calls:
        if isinstance(operation := call.args[1], ast.Constant):
            given = {keyword.arg for keyword in call.keywords if keyword.arg}
            assert given <= parameters_of(operation.value), operation.value


METHODS = [name for name, _ in inspect.getmembers(Ledger, inspect.isroutine) if name[0] != "_"]
#: These open or close a ledger, or feed a front end, and no command is named for them.
NO_COMMAND = {
    "open",
    "close",
    "one_moment",
    "init",
    "init_from",
    "character_names",
    "imported_entries",
    "rules_check",
    "amendable",
    "amend_parameters",
    "character_in_save",
    "chronicle",
    "entry_kinds",
    "quote_basket",
    *vars(FrontEnds),
}


@pytest.mark.parametrize("method", METHODS)
def test_every_public_method_has_a_docstring(method):
    assert inspect.getdoc(getattr(Ledger, method))


@pytest.mark.parametrize("method", sorted(set(METHODS) - NO_COMMAND))
def test_every_argument_of_a_write_can_be_spelt_as_a_command(method):
    command = command_for(method)
    parameters = parameters_of(method)
    spelt = {parameter.name for parameter in command.params}
    if method == "amend":  # It has other names for what these give by position.
        spelt |= {"ability", "skill_or_ability", "skills", "duration", "new"}
    # Where a command says its text with -m, that is the method's own argument.
    assert parameters - spelt <= ({"note"} if "dry_run" in parameters else {"by"})
