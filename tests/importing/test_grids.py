import pytest

from tests.importing.forms import write


@pytest.mark.parametrize("cell", ["absent", "Absent ", "n/a", "N/A", "—", "--"])
def test_an_absent_character_gets_no_award(party, available, cell):
    party.import_(write("Session,Ana,Zoë Dara", f"1,{cell},3"))
    assert (available("ana"), available("zoe")) == (0, 3)


def test_an_x_is_not_taken_for_an_absence(party, refused):
    assert '"x" is not a number' in refused(write("Session,Ana", "1,x")).message


def test_a_figure_is_noticed_however_far_down_a_column_of_words_it_is(party, refused):
    rows = [f"{session},1,away" for session in range(1, 150)]
    assert "Row 151, column Bo" in refused(write("Session,Ana,Bo", *rows, "150,1,4")).message


def test_remarks_with_a_stray_figure_are_one_problem(party, refused):
    file = write("Session,Ana,Where", "1,5,Port", "2,5,Mine", "3,5,51")
    assert "has 1 problem," in refused(file).message


@pytest.mark.parametrize(("nights", "session"), [(("1 - the crash", "2"), 1), (("Fri", "Sat"), 0)])
def test_nights_are_game_sessions_if_they_are_numbered(party, nights, session):
    outcome = party.import_(write("Night,Ana", *(f"{night},5" for night in nights)))
    awards = [entry for entry in outcome.entries if entry.kind == "xp-awarded"]
    assert [entry.session for entry in awards] == [session, 2 * session]
