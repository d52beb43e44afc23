"""What the referee has said of a file is kept with its import."""

import pytest

from tests.importing.forms import workbook, written
from tests.support.stores import both_stores  # noqa: F401
from xpledger import InputError
from xpledger.importing.choices import Choices
from xpledger.importing.one_character import character_log

BONUS = "Session,PC,XP,Bonus / 1,Ana,5,2"


def test_an_answer_holds_as_the_file_grows_and_is_renamed(party, available):
    party.import_(written(BONUS), ignore="Bonus")
    party.import_(written(f"{BONUS} / 2,Ana,1,9"))
    party.import_(written(f"{BONUS} / 2,Ana,1,9 / 3,Ana,1,9", "march.csv"))
    assert available("ana") == 7


def test_an_answer_about_a_row_follows_it_down_the_file(party, available):
    party.import_(written("Session,Ana / 1,5 / 1,5 / 2,1"), ignore="row 3")
    party.import_(written("Session,Ana / 0,2 / 1,5 / 1,5 / 2,1"))
    assert available("ana") == 8


def test_only_what_is_new_is_asked_about(party, refused):
    party.import_(written("Session,PC,XP,Mood / 1,Ana,5,grim"), ignore="Mood")
    error = refused(written("Session,PC,Luck,XP,Mood / 1,Ana,,5,grim / 2,Ana,3,1,glad"))
    assert [each.answers[0].meanings[0][1] for each in error.details["questions"]] == ["Luck"]


def test_a_newer_answer_replaces_an_older_and_an_undo_forgets_it(party, available):
    party.import_(written(BONUS), ignore="Bonus")
    party.import_("log.csv", map={"bonus": "Bonus"})
    assert (party.import_("log.csv").count, available("ana")) == (0, 7)
    party.undo()
    assert (party.import_("log.csv").count, available("ana")) == (0, 5)
    party.undo()
    party.import_("log.csv")
    assert available("ana") == 7


def test_for_another_file_of_the_same_name_it_is_only_the_first_suggestion(party, refused, both):
    party.import_(written(BONUS), ignore="Bonus")
    error = refused(written("Session,PC,XP,Bonus / 2,Zoë,1,3"))
    assert error.code == "read-otherwise"
    party.import_(**error.suggestions[0].arguments)
    assert both() == (5, 1)


def test_whose_log_it_is_is_not_carried_to_another_s_file(party, refused):
    party.import_(written("Session,XP / 1,5"), character="zoe")
    error = refused(written("Session,XP / 2,3"))
    assert (error.code, error.suggestions[0].arguments["character"]) == ("no-character", "zoe")
    assert refused(written("Session,XP / 1,5 / 2,3", "other.csv")).code == "no-character"


def test_the_sheet_that_was_chosen_is_read_again(party, available):
    party.import_(workbook(Log="Session,Ana / 1,5", Old="Session,Ana / 1,9"), sheet="Log")
    party.import_(workbook(Log="Session,Ana / 1,5 / 2,1", Old="Session,Ana / 1,9"))
    assert available("ana") == 6


def test_what_a_row_that_is_left_out_says_is_not_stored(party):
    party.import_(written("Session,Ana,Note / 1,5, / 2,9,The traitor"), ignore="row 3")
    party.export("jsonl", "all.jsonl")
    with open("all.jsonl") as file:
        assert "traitor" not in file.read().lower()


def test_undoing_an_older_import_forgets_its_answers(party, available):
    first = party.import_(written("Session,PC,XP,Bonus / 0,Ana,5,2"), ignore="Bonus").entries[0]
    party.award(1, "zoe")
    party.undo(first.number)
    party.import_("log.csv")
    assert available("ana") == 7


def test_the_answers_are_no_part_of_the_story_and_outlive_their_game_session(party):
    start, _, kept = party.import_(written(BONUS), ignore="Bonus").entries
    assert "Noted how log.csv is read" not in party.report()
    assert kept.summary == "Noted how log.csv is read"
    party.void(start.number, cascade=True)
    assert (party.audit().findings, party.verify().problems) == ([], [])


def test_a_player_s_file_is_read_with_no_word_of_other_characters(party):
    file = written("Session,PC,XP / 1,Ana,5 / 1,Zoey,2")
    choices = Choices(from_player=True)
    with party._view({}) as view:
        log = character_log(view.story, "Ana", file, None, choices, party._meter)
        assert [row.amount for row in log.rows] == [5]
        big = written("Session,PC,XP" + " / 1,Ana,5" * 70_000)
        with pytest.raises(InputError, match="too large"):
            character_log(view.story, "Ana", big, None, choices, party._meter)
