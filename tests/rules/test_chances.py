import pytest

from xpledger import InputError
from xpledger.rules.chances import chance, repair_succeeds, subskill_named, subskill_names
from xpledger.rules.loading import load_rules

RULES = load_rules("alpha-dawn")
# A * marks a chance with a second level, and a = marks a flat one.
BASES = {
    "Demolitions": "Set Charge 30, Defuse Charge 50*",
    "Computer": "Operate Computer 100*, Write Programs 100=, Defeat Security 60*, "
    "Bypass Security 30*, Display Information 80*, Manipulate Programs 50*, "
    "Interface Computers 30*, Repair Computers 40",
    "Robotics": "Identify 100*, Add Equipment 100=, Activate/Deactivate 100=, "
    "Remove Security Lock 70*, List Functions 90*, Alter Function 60*, Alter Mission 50*, "
    "Repair Robots 40*",
    "Technician": "Operate Machinery 50, Repair Machinery 40, Detect Alarm 60*, "
    "Deactivate Alarm 40*, Open Locks 50*",
    "Environmental": "Analyze Samples 50, Analyze Ecosystem 30, Find Direction 50, Survival 40, "
    "Make Tools 100=, Tracking 30, Stealth 20, Concealment 10, Naming 100=",
    "Medical": "Administer Drugs 100=, Diagnosis 60, First Aid 100=, Minor Surgery 40, "
    "Major Surgery 20, Control Infection 50, Cure Disease 40, Neutralize Toxins 30, "
    "Activate Freeze Field 30",
    "Psycho-Social": "Empathy 10, Persuasion 10, Communication 40, Hypnosis 15, "
    "Psycho-Pathology 30",
}


def percent(typed, level, against=None, **scores):
    return chance(RULES, subskill_named(RULES, typed), level, scores, against).percent


@pytest.mark.parametrize("skill", BASES)
def test_a_chance_is_the_base_plus_10_a_level_less_10_a_second_level(skill):
    listed = dict(each.rsplit(" ", 1) for each in BASES[skill].split(", "))
    assert list(RULES.skills[skill].subskills) == list(listed)
    for subskill, figure in listed.items():
        added = {"*": 50 - 20, "=": 0}.get(figure[-1], 50)
        assert subskill_named(RULES, subskill).skill == skill
        assert percent(subskill, 5, against=2) == int(figure.rstrip("*=")) + added, subskill


@pytest.mark.parametrize("skill", ["beam", "gyrojet", "projectile", "thrown"])
def test_a_ranged_hit_starts_from_half_dex_rounded_up(skill):
    assert [percent(skill, 2, DEX=dex, STR=90) for dex in (44, 45, 46)] == [42, 43, 43]


@pytest.mark.parametrize("skill", ["melee", "martial arts"])
def test_a_close_hit_starts_from_half_the_better_of_str_and_dex(skill):
    assert percent(skill, 1, STR=61, DEX=40) == percent(skill, 1, STR=40, DEX=61) == 41


def test_a_hit_has_no_chance_without_a_score():
    assert percent("beam", 1, STR=50) is None


def test_a_chance_is_shown_as_computed_above_100_and_below_0():
    assert percent("operate computer", 6, against=1) == 150
    assert percent("bypass", 1, against=6) == -20


def test_a_subskill_that_several_skills_have_needs_its_skill():
    with pytest.raises(InputError, match=r"Beam Weapons: Hit, .* Thrown Weapons: Hit"):
        subskill_named(RULES, "hit")


def test_every_subskill_has_a_name_that_finds_it(house):
    rules = house("skills.Robotics.subskills.Diagnosis.base = 20")
    named = subskill_names(rules)
    assert {"Robotics: Diagnosis", "Medical: Diagnosis", "Beam Weapons"} <= dict(named).keys()
    assert [(name, subskill_named(rules, name)) for name, _ in named] == named


def test_a_repair_succeeds_at_or_under_the_chance_but_never_from_96():
    assert [repair_succeeds(RULES, roll, 60) for roll in (60, 61)] == [True, False]
    assert [repair_succeeds(RULES, roll, 100) for roll in (95, 96, 100)] == [True, False, False]


def test_each_kind_of_item_has_its_repair_skill_and_the_rest_are_machines():
    assert {kind: RULES.trade(kind).skill for kind in RULES.item_kinds()} == {
        "computer": "Computer",
        "robot": "Robotics",
        **dict.fromkeys(("machine", "vehicle", "weapon", "gear"), "Technician"),
    }
