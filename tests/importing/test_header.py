import pytest

from tests.importing.forms import write


def meanings(outcome):
    return {use.header or use.letter: use.meaning for use in outcome.columns}


def test_headers_match_under_their_usual_names(party, available):
    party.import_(write("Session #,PC,XP earned,Spent/Lost,Reason", "1,Ana,5,2,Bribe"))
    assert available("ana") == 3


def test_a_column_that_is_not_used_is_listed(party):
    outcome = party.import_(write("Character,XP,Gold,Level,,", "Ana,5,30,2,aside,"))
    assert [name for name, use in meanings(outcome).items() if not use] == ["Gold", "Level", "E"]
    assert "Gold, Level, E" in outcome.notices[0]


def test_map_names_any_other_column_and_overrides_the_usual(party, available):
    outcome = party.import_(
        write("Agent,Points,XP", "Ana,5,99"), map={"character": "agent", "xp": "B"}
    )
    assert available("ana") == 5
    assert meanings(outcome)["XP"] is None


def test_with_no_header_understood_the_error_shows_the_columns_and_map(party, refused):
    error = refused(write("Agent;Points", "Ana;5"))
    assert '"Agent" and "Points"' in error.message
    assert "--map" in error.hint


@pytest.mark.parametrize(
    ("mapping", "complaint"),
    [({"xp": "Pionts"}, 'no column called "Pionts"'), ({"colour": "XP"}, "no field called")],
)
def test_a_map_that_fits_nothing_is_refused(party, refused, mapping, complaint):
    assert complaint in refused(write("Character,Points", "Ana,5"), map=mapping).message


@pytest.mark.parametrize("header", ["Character,XP,xp", "Character,Earned,XP"])
def test_two_columns_for_one_thing_are_refused_until_one_is_ignored(
    party, refused, available, header
):
    file = write(header, "Ana,5,6")
    assert "--ignore C" in refused(file).hint
    party.import_(file, ignore="C")
    assert available("ana") == 5


def test_beside_a_character_column_name_is_not_the_character(party, available):
    party.import_(write("Name,Character,XP", "Zoë Dara,Ana,5"))
    assert (available("ana"), available("zoe")) == (5, 0)


def test_a_log_with_a_psa_column_is_still_a_log(party):
    file = write("Session,Character,PSA,XP", "1,Ana,Military,5")
    assert party.import_(file).layout == "long log"


def test_several_note_columns_and_the_imports_own_note_are_all_kept(party):
    outcome = party.import_(write("Character,XP,Reason,Notes", "Ana,5,Raid,Late"), note="Moved in")
    assert outcome.entries[0].note == "Moved in; Raid; Late"


@pytest.mark.parametrize("psa", ["P.S.A.", "P. S. A", "p.s.a"])
def test_dots_in_a_header_change_nothing(ledger, psa):
    ledger.import_(write(f"Name,{psa}", "Ana,Military"))
    assert ledger.sheet("ana").psa == "Military"


@pytest.mark.parametrize("xp", ["Starting XP", "Opening XP", "Current XP", "Initial X.P."])
def test_a_roster_s_xp_has_many_names(ledger, available, xp):
    ledger.import_(write(f"Name,PSA,{xp}", "Ana,Military,7"))
    assert available("ana") == 7


def test_a_roster_opens_with_starting_xp_rather_than_current_xp(ledger, available):
    outcome = ledger.import_(write("Name,PSA,Current XP,Starting XP", "Ana,Military,30,7"))
    assert (available("ana"), meanings(outcome)["Current XP"]) == (7, None)


def test_between_xp_and_starting_xp_the_referee_chooses(ledger, refused, available):
    file = write("Name,PSA,XP,Starting XP", "Ana,Military,30,7")
    assert refused(file).code == "ambiguous-column"
    ledger.import_(file, map={"xp": "XP"})
    assert available("ana") == 30


def test_starting_xp_in_a_log_is_no_award(party, available):
    outcome = party.import_(write("Session,Character,Starting XP,XP earned", "1,Ana,40,5"))
    assert (available("ana"), meanings(outcome)["Starting XP"]) == (5, None)


@pytest.mark.parametrize("note", ["What happened?", "Summary", "Adventure"])
def test_the_story_of_the_evening_is_the_note(party, note):
    outcome = party.import_(write(f"Session,Ana,{note}", "1,5,The crash"))
    assert outcome.entries[-1].note == "The crash"


def test_a_character_s_column_is_never_taken_for_notes(party, available):
    party.character_rename("ana", "Summary")
    party.import_(write("Session,Summary,Zoë Dara", "1,5,3"))
    assert available("Summary") == 5


def test_map_with_part_of_a_name_gives_the_option_in_full(party, refused):
    error = refused(write("Session,Ana,Z", "1,5,3"), map={"zoe": "Z"})
    assert error.hint.endswith('name in full: --map "Zoë Dara=Z"')


@pytest.mark.parametrize("other", ["Ana", "Notes"])
def test_a_grid_s_unknown_header_gives_the_option_to_paste(party, refused, available, other):
    file = write(f"Session,{other},Zoe", "1,5,3")
    assert refused(file).hint.endswith('add: --map "Zoë Dara=Zoe"')
    party.import_(file, map={"Zoë Dara": "Zoe"})
    assert available("zoe") == 3
