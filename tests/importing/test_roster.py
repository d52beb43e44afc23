import pytest

from tests.importing.forms import write, written
from tests.support.table import number
from xpledger import InputError

HEADER = "Name,PSA,XP,Skills"


def test_a_roster_may_have_one_column_for_each_skill(ledger):
    ledger.import_(write("Name,PSA,medical,Beam Weapons,Strength", "Ana,military,4,-,45"))
    sheet = ledger.sheet("ana")
    assert (sheet.skills, sheet.abilities["STR"]) == ({"Medical": 4}, 45)


def test_a_skill_with_no_level_is_at_level_one(ledger):
    ledger.import_(write(HEADER, "Ana,Military,,Medical; Computer (3); Robotics 0"))
    assert ledger.sheet("ana").skills == {"Computer": 3, "Medical": 1}


def test_a_roster_belongs_to_game_session_zero_whenever_it_is_imported(ledger, available):
    ledger.session_start(number=5)
    outcome = ledger.import_(write(HEADER, "Ana,Military,7,", "Bo,Biosocial,0,"))
    assert available("ana", session=0) == 7
    assert [(each.before, each.after) for each in outcome.xp] == [(None, 7), (None, 0)]
    ledger.import_(write("Session,Character,XP", "1,Ana,-7"))
    assert available("ana") == 0


def test_skills_and_psas_match_whole(ledger, refused):
    message = refused(write(HEADER, "Ana,Mil,0,Beam 2")).message
    assert 'Row 2, column PSA: There is no PSA called "Mil"' in message
    assert 'column Skills: There is no skill called "Beam". Did you mean Beam Weapons?' in message


def test_the_top_level_still_holds(ledger, refused):
    assert refused(write(HEADER, "Ana,Military,0,Medical 7")).code == "level-cap"


def test_a_name_cannot_be_shared(party, refused):
    message = refused(write(HEADER, "ANA,Military,,", "Bo,Military,,", "bo,Military,,")).message
    assert "Row 2, column Name: There is already a character called Ana" in message
    assert "Row 4, column Name: bo is also in row 3" in message


def test_a_grown_roster_adds_only_its_new_characters(ledger, available):
    ledger.import_(write(HEADER, "Ana,Military,7,"))
    ledger.character_rename("ana", "Anna")
    outcome = ledger.import_(write(HEADER, "Bo,Military,0,", "Ana,Military,7,"))
    assert ([entry.character for entry in outcome.entries], outcome.known) == (["Bo"], 1)
    assert available("anna") == 7


def test_a_changed_roster_row_is_refused_with_both_values(ledger, refused):
    ledger.import_(write(HEADER, "Ana,Military,7,Medical 1"))
    message = refused(write(HEADER, "Ana,Military,9,Medical 1")).message
    assert "Ana has XP 9 here, but this row was imported with XP 7" in message


def test_an_undone_roster_is_new_again_and_a_voided_character_is_not(ledger):
    file = write(HEADER, "Ana,Military,0,")
    ledger.import_(file)
    ledger.undo()
    ledger.void(number(ledger.import_(file)))
    assert ledger.import_(file).count == 0


def test_a_rosters_total_is_checked(ledger, refused):
    file = write(HEADER, "Ana,Military,7,", "Bo,Military,2,", "Total,,8,")
    assert "The total is 8, but the column adds up to 9" in refused(file).message


def test_a_missing_psa_is_pointed_out(ledger):
    assert "No PSA for Ana" in ledger.import_(write(HEADER, "Ana,,0,")).notices[0]


def test_a_pair_of_abilities_may_share_a_column(ledger):
    rows = ("Ana,Military,45/50,30 / 35", "Bo,Military,,-/20")
    outcome = ledger.import_(write("Name,PSA,STR/STA,RS / Dexterity", *rows))
    assert ledger.sheet("ana").abilities == {"STR": 45, "STA": 50, "RS": 30, "DEX": 35}
    assert ledger.sheet("bo").abilities == {"DEX": 20}
    assert (outcome.columns[2].meaning, outcome.notices) == ("STR and STA scores", [])


def test_a_pair_needs_both_scores_and_no_other_column_for_either(refused):
    message = refused(write("Name,PSA,STR/STA", "Ana,Military,45")).message
    assert 'Row 2, column STR/STA: "45" is not two scores' in message
    assert refused(write("Name,PSA,STR/STA,STA", "Ana,Military,4/5,6")).code == "ambiguous-column"


def test_hyphens_and_spaces_do_not_change_a_skill_or_a_psa(ledger):
    ledger.import_(write(HEADER, "Ana,Bio-social,0,Psycho Social 2; Beam-Weapons"))
    sheet = ledger.sheet("ana")
    assert (sheet.psa, sheet.skills) == ("Biosocial", {"Beam Weapons": 1, "Psycho-Social": 2})


@pytest.mark.parametrize(
    ("table", "earned", "available"),
    [
        ("Name,XP / Ana,9", 9, 9),
        ("Name,Level,Total XP / Ana,2,9", 9, 9),
        ("Name,PSA,Total XP,Spent / Ana,,9,2", 9, 7),
        ("Name,PSA,Unspent,XP spent / Ana,,7,2", 9, 7),
        ("Name,PSA,Lifetime XP,Current XP / Ana,,9,7", 9, 7),
        ("Name,Starting XP,Earned,Spent,Available / Ana,4,5,2,7", 9, 7),
    ],
)
def test_a_roster_s_figures_come_to_what_was_earned_and_what_is_left(
    ledger, table, earned, available
):
    ledger.import_(written(table))
    assert (ledger.sheet("ana").xp.earned, ledger.sheet("ana").xp.available) == (earned, available)
    assert ledger.import_("log.csv").count == 0


def test_a_list_that_made_the_characters_may_next_hold_awards(ledger, refused, follow, available):
    ledger.import_(written("Character,XP / Ana,5"))
    follow(refused(written("Character,XP / Ana,3")), "new awards")
    assert available("ana") == 8


def test_names_alone_are_a_roster(ledger):
    ledger.import_(write("Name", "Ana", "Bo"))
    assert ledger.character_names() == ["Ana", "Bo"]


def test_a_mistyped_name_in_a_list_of_awards_makes_no_character(party, refused):
    assert refused(written("Character,XP / Anna,5")).code == "unknown-name"


def test_balances_may_be_given_to_characters_who_have_none(party, refused, both):
    party.import_(written("Name,Total XP / Ana,9 / Zoë,4"))
    assert (party.import_("log.csv").count, both()) == (0, (9, 4))
    party.award(1, "ana")
    assert party.import_(written("Name,Total XP / Ana,10 / Zoë,4")).count == 0
    assert refused(written("Name,Total XP / Ana,12 / Zoë,4"), update=True).code == "mismatch"


def test_an_update_corrects_a_roster_s_row_and_keeps_what_the_roster_does_not_say(ledger):
    ledger.amend(number(ledger.import_(write(HEADER, "Ana,Military,7,Medical 1"))), credits=50)
    ledger.import_(write(HEADER, "Ana,Biosocial,9,Medical 2"), update=True)
    sheet = ledger.sheet("ana")
    assert (sheet.psa, sheet.xp.earned, sheet.credits) == ("Biosocial", 9, 50)
    assert (sheet.skills, ledger.import_("log.csv").count) == ({"Medical": 2}, 0)


def test_a_roster_may_list_each_group_of_traits_in_a_column(ledger, refused):
    ledger.rules_adopt("vampire-5")
    header = "Name,Attributes,Skills,Disciplines,Flaws"
    twice = refused(write(header, "Mara,Wits 3,Wits 2,Potence 2,"))
    assert "column Skills: Wits is given as both 3 and 2" in twice.message
    ledger.import_(
        write(header, "Mara,Wits 3,Brawl 2,Potence 2; Celerity,Owes the Prince"), ignore="Flaws"
    )
    assert ledger.sheet("mara").skills == {"Wits": 3, "Brawl": 2, "Potence": 2, "Celerity": 1}


def test_a_career_that_is_not_saved_is_a_question(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    file = written("Name,Career,XP / Ana,Rat Catcher,9")
    with pytest.raises(InputError) as caught:
        ledger.import_(file)
    (question,) = caught.value.details["questions"]
    without, saving = caught.value.suggestions
    assert "No career called Rat Catcher is saved" in question.message
    assert (without.arguments["ignore"], saving.operation) == (["Career"], "rules_adopt")
    ledger.rules_adopt(settings={"areas.Rat Catcher.favours": '["Weapon Skill"]'})
    ledger.import_(file)
    assert ledger.sheet("ana").psa == "Rat Catcher"
