import pytest

from tests.importing.forms import write


@pytest.mark.parametrize("cell", ["absent", "Absent ", "n/a", "N/A", "—", "--"])
def test_an_absent_character_gets_no_award(party, available, cell):
    party.import_(write("Session,Ana,Zoë Dara", f"1,{cell},3"))
    assert (available("ana"), available("zoe")) == (0, 3)


def test_an_x_is_not_taken_for_an_absence(party, refused):
    assert '"x" is not a number' in refused(write("Session,Ana", "1,x")).message


def test_a_figure_is_noticed_however_far_down_an_empty_column_it_is(party, refused):
    rows = [f"{session},1," for session in range(1, 150)]
    error = refused(write("Session,Ana,Bo", *rows, "150,1,4"))
    assert 'column Bo: Nothing says what this column means. It holds "4"' in error.message


def test_numbered_nights_are_game_sessions(party):
    outcome = party.import_(write("Night,Ana", "1 - the crash,5", "2,5"))
    assert [entry.session for entry in outcome.entries if entry.kind == "xp-awarded"] == [1, 2]
