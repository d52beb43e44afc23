import click
import pytest

from tests.support.commands import commands, stage, staged  # noqa: F401


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("award ana 3", '"ana" is not a number. `award` takes the amount, then the'),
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


def test_every_command_and_option_has_help():
    for name, command in commands().items():
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert command.help, name
        assert [each.name for each in options if len(each.help or "") < 4] == [], name


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("help", "Setting up:"),
        ("help session start", "Usage: xpledger session start"),
        ("edit 3", "Did you mean amend?"),
        ("invite Sam", "Did you mean access invite?"),
        ("session end", "After `session` comes list, merge or start."),
        ("award 5 all", "xpledger award 5 --party"),
        ("character add Bo --psa military", '--skill "<name>" --skill "<name>"'),
        ("rules adopt 'Star Frontiers'", "Did you mean alpha-dawn?"),
        ("rules adopt vampire", "Did you mean vampire-20 or vampire-5?"),
        ("restore march.xpl", "xpledger recover march.xpl"),
        ("backup nowhere/march.xpl", "its folder does not exist"),
        ("allow 2", "Add -m TEXT: your reason."),
        ("access invite Sam", "xpledger serve --share"),
    ],
)
def test_a_newcomers_guess_leads_to_the_right_command(xp, line, said):
    xp("init Road")
    xp("character add Ana --opening")
    reply = xp(line)
    assert said in " ".join((reply.out + reply.err).split())
