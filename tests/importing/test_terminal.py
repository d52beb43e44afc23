"""On a terminal, the questions are answered in place."""

import io

import pytest

from tests.importing.forms import written

TABLE = "Session,PC,XP,Luck,Mood / 1,Ana,5,2,grim"


@pytest.fixture
def typing(monkeypatch):
    def type_in(keys):
        keyboard = io.StringIO(keys)
        keyboard.isatty = lambda: True
        monkeypatch.setattr("xpledger_cli.import_questions.sys", FakeSystem(keyboard))
        monkeypatch.setattr("xpledger_cli.import_questions.is_terminal", lambda _: True)

    return type_in


class FakeSystem:
    def __init__(self, keyboard):
        self.stdin, self.stderr = keyboard, io.StringIO()


@pytest.mark.parametrize(("keys", "balance"), [("1\n1\n", 7), ("a\n", 7), ("99\n2\n1\n", 3)])
def test_the_answers_let_the_file_in_and_are_remembered(
    party, xp, typing, available, keys, balance
):
    typing(keys)
    assert xp(["import", written(TABLE)]).status == 0
    assert (available("ana"), party.import_("log.csv").count) == (balance, 0)


@pytest.mark.parametrize("keys", ["\n", "1\n"])
def test_with_no_answer_nothing_is_recorded(party, xp, typing, available, keys):
    typing(keys)
    reply = xp(["import", written(TABLE)])
    assert (reply.status, available("ana"), "--map bonus=Luck" in reply.err) == (1, 0, True)
