import decimal
from fractions import Fraction
from math import floor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import soldier
from xpledger.domain.character import Character
from xpledger.domain.pricing import price_of_levels
from xpledger.rules.loading import load_rules
from xpledger.rules.prices import level_price

ALPHA_DAWN, KNIGHT_HAWKS, PER_LEVEL = map(load_rules, ("alpha-dawn", "knight-hawks", "per-level"))
SKILLS = {
    "Military": [
        *("Beam Weapons", "Demolitions", "Gyrojet Weapons", "Martial Arts", "Melee Weapons"),
        *("Projectile Weapons", "Thrown Weapons"),
    ],
    "Technological": ["Computer", "Robotics", "Technician"],
    "Biosocial": ["Environmental", "Medical", "Psycho-Social"],
}
INSIDE = {
    "Military": [3, 6, 9, 12, 15, 18],
    "Technological": [4, 8, 12, 16, 20, 24],
    "Biosocial": [5, 10, 15, 20, 25, 30],
}
OUTSIDE = {
    "Military": [6, 12, 18, 24, 30, 36],
    "Technological": [8, 16, 24, 32, 40, 48],
    "Biosocial": [10, 20, 30, 40, 50, 60],
}
SPACESHIP = {
    "Piloting": ({"Technician": 6, "Computer": 2}, [10, 20, 40, 70, 100, 150]),
    "Astrogation": ({"Computer": 6}, [8, 16, 36, 60, 80, 120]),
    "Engineering": ({"Technician": 4, "Robotics": 2}, [8, 16, 36, 60, 80, 120]),
    "Energy Weapons": ({"Beam Weapons": 6}, [6, 12, 20, 30, 50, 75]),
    "Rocket Weapons": ({"Projectile Weapons": 4, "Gyrojet Weapons": 2}, [6, 12, 20, 30, 50, 75]),
}


def prices(rules, skill, psa=None):
    return [level_price(rules, skill, level, psa).xp for level in range(1, 7)]


@pytest.mark.parametrize("psa", SKILLS)
@pytest.mark.parametrize("area", SKILLS)
def test_the_price_follows_the_area_and_doubles_outside_the_psa(area, psa):
    for rules in (ALPHA_DAWN, KNIGHT_HAWKS):
        for skill in SKILLS[area]:
            assert prices(rules, skill, psa) == (INSIDE if area == psa else OUTSIDE)[area]


def test_the_shipped_rulesets_have_these_skills_and_no_others():
    assert list(ALPHA_DAWN.skills) == [skill for area in SKILLS.values() for skill in area]
    assert list(KNIGHT_HAWKS.skills) == [*ALPHA_DAWN.skills, *SPACESHIP]
    assert len(PER_LEVEL.skills) == 5


@pytest.mark.parametrize("skill", SPACESHIP)
def test_spaceship_skills_have_prerequisites_and_are_never_doubled(skill):
    prerequisites, table = SPACESHIP[skill]
    assert KNIGHT_HAWKS.skills[skill].prerequisites == prerequisites
    assert [prices(KNIGHT_HAWKS, skill, psa) for psa in (*SKILLS, None)] == [table] * 4


@pytest.mark.parametrize(
    ("skill", "table", "assumed"),
    [
        ("Projectile Pistol", [3, 2, 3, 5, 6, 7], False),
        ("Melee", [3, 3, 5, 6, 8, 10], False),
        ("Martial Arts", [4, 4, 6, 8, 10, 12], True),
        ("Electronics", [4, 5, 7, 10, 12, 15], True),
        ("Mechanical", [4, 5, 7, 10, 12, 15], True),
    ],
)
def test_per_level_costs_the_start_and_then_the_level_times_the_rate(skill, table, assumed):
    assert prices(PER_LEVEL, skill) == table
    assert bool(PER_LEVEL.skills[skill].assumed) == assumed


def test_example_gyrojet_from_2_to_3_costs_9_of_10(ledger):
    soldier(ledger, xp=10, skills={"gyrojet": 2}, opening=True)
    ledger.buy("ana", "gyrojet")
    sheet = ledger.sheet("ana")
    assert (sheet.skills, sheet.xp.spent, sheet.xp.available) == ({"Gyrojet Weapons": 3}, 9, 1)


@pytest.fixture
def tam(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    ledger.award(17, "tam")
    ledger.item_add("tam", "Revolver", for_="pistol")
    ledger.item_add("tam", "Sword", for_="melee")
    return ledger


def paid(ledger):
    return [-row.change for row in ledger.statement("tam").rows[1:]]


def test_example_projectile_pistol_costs_3_and_then_2(tam):
    tam.buy("tam", "pistol")
    tam.buy("tam", "pistol")
    assert paid(tam) == [3, 2]


def test_example_melee_from_0_to_3_costs_11(tam):
    assert tam.quote("tam", "melee", to=3).working == "Melee 0 to 3: 3 + 3 + 5 = 11 XP"
    tam.buy("tam", "melee", to=3)
    assert paid(tam) == [3, 3, 5]


def test_example_martial_arts_from_4_to_5_costs_10(tam):
    tam.grant("tam", "martial", to=4)
    tam.buy("tam", "martial")
    assert paid(tam) == [10]


def test_example_electronics_from_0_to_3_leaves_1_of_17(tam):
    tam.credits_add(900, "tam")
    tam.train_start("tam", "electronics", method="classes", to=3, takes="3mo", fee=900)
    tam.advance("3mo")
    sheet = tam.sheet("tam")
    assert (sheet.skills, sheet.xp.spent, sheet.xp.available) == ({"Electronics": 3}, 16, 1)


@pytest.mark.parametrize(
    ("rules", "skill", "level", "psa", "working"),
    [
        (ALPHA_DAWN, "Medical", 2, "Military", "10 XP x 2 (outside Military PSA) = 20"),
        (ALPHA_DAWN, "Medical", 2, "Biosocial", "10 XP (in Biosocial PSA)"),
        (ALPHA_DAWN, "Medical", 2, None, "10 XP x 2 (no PSA) = 20"),
        (ALPHA_DAWN, "Medical", 7, "Biosocial", "35 XP (the table, continued) (in Biosocial PSA)"),
        (KNIGHT_HAWKS, "Piloting", 3, "Military", "40 XP"),
        (PER_LEVEL, "Melee", 1, None, "3 XP to start"),
        (PER_LEVEL, "Melee", 3, None, "3 x 1.7 = 5.1, rounded down to 5 XP"),
        (PER_LEVEL, "Melee", 10, None, "10 x 1.7 = 17 XP"),
    ],
)
def test_a_price_comes_with_its_working(rules, skill, level, psa, working):
    assert level_price(rules, skill, level, psa).working == f"{skill} {level}: {working}"


@pytest.mark.parametrize("rate", ["8.2", 8.2, decimal.Decimal("8.2"), '"8.2"'])
def test_a_rate_of_8_2_at_level_15_costs_123_and_not_122(rate):
    rules = load_rules("per-level", {"skills.Melee.price.rate": rate})
    assert level_price(rules, "Melee", 15, None).xp == 123


def test_a_rate_stays_exact_in_a_file_and_in_the_campaign(house, new_ledger):
    ledger = new_ledger(rules=house("skills.Melee.price.rate = 8.2", "per-level"))
    ledger.character_add("Tam", opening=True, skills={"melee": 14})
    assert ledger.quote("tam", "melee").xp == 123


def test_a_caller_s_decimal_precision_changes_no_price():
    with decimal.localcontext(prec=2):
        rules = load_rules("per-level", {"skills.Melee.price.rate": "8.25"})
        assert level_price(rules, "Melee", 15, None).xp == 123


@given(st.decimals("0.000001", 100_000, places=6), st.integers(2, 1000))
def test_any_rate_gives_the_exact_product_rounded_down(rate, level):
    rules = load_rules(PER_LEVEL, {"skills.Melee.price.rate": rate})
    assert level_price(rules, "Melee", level, None).xp == floor(Fraction(rate) * level)


def test_levels_are_rounded_down_one_by_one():
    # 2.6 + 3.9 + 5.2 would make 11 if only the sum were rounded.
    assert price_of_levels(Character(id=""), PER_LEVEL, "Projectile Pistol", 1, 4).xp == 10


def test_a_skill_in_several_areas_costs_the_price_of_the_psa(house):
    rules = house('skills.Medical.areas = ["Biosocial", "Technological"]')
    assert prices(rules, "Medical", "Biosocial") == INSIDE["Biosocial"]
    assert prices(rules, "Medical", "Technological") == INSIDE["Technological"]
    assert prices(rules, "Medical", "Military") == OUTSIDE["Biosocial"]
