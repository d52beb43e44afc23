from pathlib import Path

import pytest

from tests.support.refusals import offered
from tests.support.table import number, soldier
from xpledger import Ledger, Refusal, XpledgerError


def code_of(command, *arguments, **options):
    with pytest.raises(XpledgerError) as refused:
        command(*arguments, **options)
    return refused.value.code


def test_a_campaign_starts_in_session_0_under_alpha_dawn(ledger):
    status = ledger.status()
    assert (status.session, status.clock.minutes, status.rules) == (0, 0, "alpha-dawn")


def test_init_never_overwrites_a_file():
    Path("mine.xpl").write_text("my notes")
    with pytest.raises(XpledgerError, match=r"mine\.xpl"):
        Ledger.init("mine.xpl", "Again")
    assert Path("mine.xpl").read_text() == "my notes"


def test_a_refused_or_dry_init_leaves_no_file(tmp_path):
    assert code_of(Ledger.init, "a.xpl", "Test", settings={"levels.tpo": 3}) == "bad-rules"
    assert code_of(Ledger.init, "a.xpl", " ") == "bad-text"
    assert code_of(Ledger.create, "a.xpl", "Test", note="n" * 2001) == "too-long"
    assert Ledger.create("a.xpl", "Test", dry_run=True).count == 1
    assert list(tmp_path.iterdir()) == []


def test_a_new_character_has_two_free_skills_at_level_1(ledger):
    soldier(ledger, skills=["medical", "beam"], player="Sam", credits=250, abilities={"str": 45})
    sheet = ledger.sheet("ana")
    assert sheet.skills == {"Beam Weapons": 1, "Medical": 1}
    assert (sheet.psa, sheet.player, sheet.credits) == ("Military", "Sam", 250)
    assert (sheet.xp.spent, sheet.abilities) == (0, {"STR": 45})


@pytest.mark.parametrize(
    ("options", "code", "told"),
    [
        ({"psa": None}, "creation", "needs a PSA"),
        ({"skills": ["beam"]}, "creation", "2 different skills, not 1"),
        ({"skills": ["beam", "Beam Weapons"]}, "creation", "2 different skills, not 1"),
        ({"skills": ["beam", "melee", "thrown"]}, "creation", "2 different skills, not 3"),
        ({"skills": ["medical", "computer"]}, "creation", "1 skill from the Military PSA"),
        ({"skills": {"beam": 2, "melee": 1}}, "creation", "at level 1"),
        ({"race": "Human", "abilities": {"rage": 5}}, "creation", "without being a Yazirian"),
        ({"abilities": {"STR": 101}}, "level-cap", "stops at 100"),
        ({"skills": {"beam": 7}, "opening": True}, "level-cap", "stops at 6"),
        ({"skills": ["beam", "piloting"]}, "prerequisite", "Technician 6"),
    ],
)
def test_a_character_against_the_creation_rules_needs_a_ruling(new_ledger, options, code, told):
    ledger = new_ledger(rules="knight-hawks")
    with pytest.raises(Refusal, match=told) as refused:
        soldier(ledger, **options)
    assert (refused.value.code, ledger.character_list()) == (code, [])
    soldier(ledger, **options, ruling="A special case")
    assert [finding.code for finding in ledger.audit().ruled] == [code]


def test_under_per_level_everyone_starts_with_nothing(new_ledger):
    ledger = new_ledger(rules="per-level")
    with pytest.raises(Refusal, match="starts with no skills"):
        ledger.character_add("Tam", skills=["melee"])
    assert code_of(ledger.character_add, "Tam", psa="military") == "unknown-name"
    ledger.character_add("Tam")
    assert ledger.sheet("tam").skills == {}


@pytest.mark.parametrize(
    ("race", "abilities"),
    [
        ("Dralasite", {"Lie Detection": 5}),
        ("vrusk", {"Comprehension": 15}),
        ("YAZIRIAN", {"Battle Rage": 5}),
        ("Human", {}),
        ("Sathar", {}),
        (None, {}),
    ],
)
def test_a_race_brings_its_ability(ledger, race, abilities):
    soldier(ledger, race=race)
    assert ledger.sheet("ana").abilities == abilities


def test_an_opening_character_has_any_skills_and_belongs_to_session_0(ledger):
    ledger.session_start(number=12)
    [entry] = ledger.character_add("Vex", opening=True, psa="bio", skills={"beam": 4}).entries
    assert entry.session == 0
    assert ledger.sheet("vex", session=0).skills == {"Beam Weapons": 4}


def test_an_opening_character_with_no_psa_is_warned_of_the_prices(ledger):
    outcome = ledger.character_add("Vex", opening=True)
    assert "outside prices" in outcome.notices[0]
    assert offered(outcome) == [("amend", {"entry": 2, "psa": "<name>"})]


def test_two_characters_cannot_share_a_name_even_if_one_has_retired(ledger):
    soldier(ledger, "Zoë O'Hara")
    soldier(ledger, "Bo")
    ledger.character_retire("zoe")
    assert code_of(soldier, ledger, "ZOE O’HARA") == "name-taken"
    assert code_of(ledger.character_rename, "bo", "zoe o'hara", ruling="Twins") == "name-taken"


def test_a_former_name_finds_its_character_until_someone_else_takes_it(ledger):
    soldier(ledger, "Ana", xp=3)
    ledger.character_rename("ana", "Captain Vale")
    ledger.award(1, "ana")
    assert (ledger.sheet("ana").name, ledger.sheet("ana").xp.earned) == ("Captain Vale", 4)
    soldier(ledger, "Ana")
    ledger.award(2, "ana")
    assert [ledger.sheet(name).xp.earned for name in ("ana", "vale")] == [2, 4]


def test_a_rename_can_mend_only_the_accents(ledger):
    soldier(ledger, "zoe")
    ledger.character_rename("zoe", "Zoë")
    assert ledger.character_names() == ["Zoë"]
    assert code_of(ledger.character_rename, "zoe", "Zoë") == "nothing-to-do"


def test_a_retired_character_keeps_their_history_and_leaves_the_party(ledger):
    soldier(ledger, "Ana", xp=3)
    soldier(ledger, "Bo")
    ledger.character_retire("ana")
    assert [entry.character for entry in ledger.award(5, party=True).entries] == ["Bo"]
    assert [(each.retired, each.xp.earned) for each in ledger.character_list()] == [
        (True, 3),
        (False, 5),
    ]
    assert code_of(ledger.character_retire, "ana") == "nothing-to-do"


def test_game_sessions_go_forward_and_can_skip_ahead(ledger):
    ledger.session_start("The crash")
    receipt = ledger.receipt()
    assert ledger.session_start(number=9).receipt == receipt
    assert code_of(ledger.session_start, number=9) == "bad-amount"
    ledger.session_start()
    listed = [(each.number, each.title) for each in ledger.session_list()]
    assert listed == [(0, ""), (1, "The crash"), (9, ""), (10, "")]


def test_new_rules_never_reprice_the_past(ledger):
    soldier(ledger, xp=100)
    ledger.session_start()
    bought = number(ledger.buy("ana", "medical"))
    ledger.session_start()
    adopted = number(ledger.rules_adopt(settings={"levels.outside_multiplier": 3}))
    ledger.buy("ana", "environmental")
    ledger.buy("ana", "psycho", session=1)
    rows = ledger.statement("ana").rows[1:]
    assert [(row.change, row.rules) for row in rows] == [
        (-10, "alpha-dawn rules, entry 1"),
        (-10, "alpha-dawn rules, entry 1"),
        (-15, f"alpha-dawn rules, entry {adopted}"),
    ]
    assert ledger.audit().findings == []
    assert ledger.rules_show(session=1).levels.outside_multiplier == 2
    ledger.void(bought)
    assert ledger.sheet("ana").xp.spent == 25


def test_the_campaign_keeps_its_rules_when_the_file_is_gone(new_ledger):
    house = Path("house.toml")
    house.write_text('extends = "alpha-dawn"\nareas.Military.price.rate = 1')
    ledger = new_ledger(rules=house)
    house.unlink()
    soldier(ledger)
    ledger.rules_adopt(settings={"training.required": True})
    assert ledger.quote("ana", "beam").xp == 2


def test_settings_add_up_until_a_whole_ruleset_is_adopted(new_ledger):
    ledger = new_ledger(settings={"calendar.days_per_month": 30})
    ledger.rules_adopt(settings={"training.required": "true"})
    rules = ledger.rules_show()
    assert (rules.calendar.days_per_month, rules.training.required) == (30, True)
    ledger.rules_adopt("knight-hawks")
    assert ledger.rules_show() == Ledger.rules_check("knight-hawks")
    assert "already in force" in ledger.rules_adopt("knight-hawks").notices[0]


def test_rules_that_drop_what_the_party_has_say_so_and_leave_the_past_legal(ledger):
    soldier(ledger, xp=6, psa="biosocial", skills=["medical", "beam"])
    ledger.buy("ana", "thrown")
    gone = [
        "areas.Biosocial",
        *(f"skills.{s}" for s in ("Medical", "Environmental", "Psycho-Social")),
    ]
    psa, skills = ledger.rules_adopt(settings=dict.fromkeys(gone)).notices
    assert "PSA of Ana" in psa
    assert "no Medical." in skills
    assert ledger.sheet("ana").skills["Medical"] == 1
    assert ledger.audit().findings == []


def test_a_race_that_looks_misspelt_gets_a_warning(ledger):
    def notices(race):
        return ledger.character_add(race, race=race, psa="military", opening=True).notices

    assert "though Dralasite does" in notices("Drallasite")[0]
    assert notices("vrusk") == notices("Human") == []
