import click
import pytest

from tests.support.commands import commands, stage, staged  # noqa: F401
from xpledger_cli.usage import ARGUMENTS


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("award ana 3", '"ana" is not a number. `award` takes the number of XP, then the'),
        ("dispute open ana -m Why", "`dispute open` takes the entry's number."),
        ("buy ana", "Give the skill. `buy` takes the character's name, then the skill."),
        ("buy ana beam weapons", "too many words (weapons)"),
        ("init Outer Reach", "`init` takes the campaign's name. Text with spaces goes in quotes."),
        ("buy ana beam --to two", '--to takes a whole number, not "two".'),
        ("train start ana beam", "--method: hypno, teacher or practice."),
    ],
)
def test_a_mistyped_command_is_told_what_goes_where_with_an_example(xp, line, said):
    reply = xp(line)
    shown = " ".join(reply.err.split())
    assert reply.status == 2
    assert said in shown
    assert f"For example: xpledger {line.split()[0]} " in shown


def test_every_argument_has_words():
    parameters = [each for command in commands().values() for each in command.params]
    assert {each.name for each in parameters if isinstance(each, click.Argument)} <= {*ARGUMENTS}
