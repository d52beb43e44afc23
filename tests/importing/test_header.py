import pytest

from tests.importing.forms import write


def meanings(outcome):
    return {use.header or use.letter: use.meaning for use in outcome.columns}


def test_headers_match_under_their_usual_names(party, available):
    party.import_(write("Session #,PC,XP earned,Spent/Lost,Reason", "1,Ana,5,2,Bribe"))
    assert available("ana") == 3


def test_what_was_read_and_not_recorded_is_listed(party):
    file = write("Character,XP,Place,Level,,", "Ana,5,Port,2,aside,", "Total,5")
    assert party.import_(file, ignore=["Place", "E"]).not_recorded == [
        "Columns Place and E: left out",
        "Column Level: something else",
        "Row 3 (Total): total XP, which is checked",
    ]


def test_map_names_any_other_column_and_overrides_the_usual(party, refused, available):
    file, mapping = write("Agent,Points,XP", "Ana,5,99"), {"character": "agent", "xp": "B"}
    assert refused(file, map=mapping).code == "unaccounted"
    assert meanings(party.import_(file, map=mapping, ignore="XP"))["XP"] is None
    assert available("ana") == 5


def test_with_no_header_understood_the_error_shows_the_columns(party, refused):
    assert '"Agent" and "Points"' in refused(write("Agent;Points", "Ana;5")).message


@pytest.mark.parametrize(
    ("mapping", "complaint"),
    [({"xp": "Pionts"}, 'no column called "Pionts"'), ({"colour": "XP"}, "no field or character")],
)
def test_a_map_that_fits_nothing_is_refused(party, refused, mapping, complaint):
    assert complaint in refused(write("Character,Points", "Ana,5"), map=mapping).message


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


@pytest.mark.parametrize("note", ["What happened?", "Summary", "Adventure"])
def test_the_story_of_the_evening_is_the_note(party, note):
    outcome = party.import_(write(f"Session,Ana,{note}", "1,5,The crash"))
    assert outcome.entries[-1].note == "The crash"


def test_a_character_s_column_is_never_taken_for_notes(party, available):
    party.character_rename("ana", "Summary")
    party.import_(write("Session,Summary,Zoë Dara", "1,5,3"))
    assert available("Summary") == 5


def test_map_with_a_mistyped_name_offers_the_right_one(party, refused, follow, both):
    follow(refused(write("Session,Ana,Z", "1,5,3"), map={"zoey": "Z"}), "Zoë Dara")
    assert both() == (5, 3)
