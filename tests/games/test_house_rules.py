"""The games' rules with a table's own changes: prices in money, half points and training."""

from decimal import Decimal, localcontext

import pytest

from tests.support.refusals import error, findings
from tests.support.table import number


def test_a_price_in_money_is_paid_and_quoted_in_money(new_ledger):
    price = {"plus": Decimal("2000.5"), "currency": "nuyen"}
    ledger = new_ledger(rules="shadowrun-5", settings={"skills.Focus.price": price})
    ledger.character_add("Ana", credits=3000)
    quote = ledger.quote("ana", "Focus (Power)")
    assert (quote.working, quote.available) == ("Focus (Power) 1: 2,000.5 nuyen", 3000)
    ledger.buy("ana", "Focus (Power)")
    sheet = ledger.sheet("ana")
    assert (sheet.credits, sheet.xp.spent) == (Decimal("999.5"), 0)
    assert findings(ledger.buy, "ana", "Focus (Power)") == [(4, "credits")]


def test_a_price_for_a_granted_group_makes_it_bought_and_granting_undoes_that(new_ledger):
    ledger = new_ledger(rules="vampire-20", settings={"groups.backgrounds.price.plus": 3})
    ledger.character_add("Ana")
    assert ledger.quote("ana", "Background (Herd)", to=2).xp == 6
    ledger.rules_adopt(settings={"groups.backgrounds.granted": True})
    assert error(ledger.quote, "ana", "Background (Herd)").code == "no-price"


def test_any_trait_takes_the_general_price_if_there_is_one(new_ledger):
    ledger = new_ledger(rules="plain", settings={"levels.price.rate": 3})
    ledger.character_add("Ana")
    assert ledger.quote("ana", "Fencing", to=2).xp == 9


def test_half_points_are_exact_whatever_the_caller_s_decimal_context(new_ledger):
    settings = {"currencies.xp.places": 1, "groups.skills.price.rate": "1.25"}
    ledger = new_ledger(rules="vampire-5", settings=settings)
    ledger.character_add("Ana")
    with localcontext(prec=2):
        ledger.award(1000.1, "ana")
        ledger.award(Decimal("0.2"), "ana")
        ledger.buy("ana", "brawl", to=2)
        assert ledger.sheet("ana").xp.available == Decimal("996.6")
    assert error(ledger.award, Decimal("0.25"), "ana").code == "bad-amount"
    assert ledger.quote("ana", "melee").reckoning == "1 x 1.25 = 1.25, rounded down to 1.2 XP"


@pytest.fixture
def school(new_ledger):
    """Skills are taught for a fee, and foci are made with time and money."""
    settings = {
        "training.methods.tutor": {"takes": "7d", "fee": Decimal("0.5")},
        "training.methods.mentor": {"takes": "7d", "teacher": {"levels_above": 2}},
        "training.methods.alone": {},
        "skills.Focus.price": {"plus": 100, "currency": "nuyen"},
    }
    ledger = new_ledger(rules="shadowrun-5", settings=settings)
    ledger.character_add("Ana", skills={"pistols": 3}, credits=200)
    ledger.award(30, "ana")
    return ledger


def test_a_course_holds_its_price_in_the_price_s_own_currency(school):
    school.train_start("ana", "Focus (Power)", method="tutor")
    held = school.sheet("ana").balances["credits"]
    assert (held.held, held.available) == (100, Decimal("99.5"))
    school.advance("7d")
    sheet = school.sheet("ana")
    assert (sheet.skills["Focus (Power)"], sheet.credits) == (1, Decimal("99.5"))
    assert sheet.xp.available == 30


def test_a_teacher_may_spell_an_open_trait_another_way(school):
    school.character_add("Bo", skills={"Language (sperethiel)": 4})
    assert school.quote("ana", "Language (Sperethiel)").ways[1].teachers == ["Bo"]
    school.train_start("ana", "Language (Sperethiel)", method="mentor", teacher="bo")
    assert school.audit().findings == []


def test_a_trait_in_training_cannot_be_lowered_and_then_won_back_for_nothing(school):
    school.train_start("ana", "pistols", method="tutor")
    assert findings(school.lower, "ana", "pistols", to=1) == [(5, "training")]


def test_a_course_amended_to_another_method_takes_that_method_s_terms(school):
    course = number(school.train_start("ana", "pistols", method="alone", takes="2d", fee=9))
    school.amend(course, method="tutor")
    sheet = school.sheet("ana")
    assert (sheet.training.ends.reading, sheet.credits) == ("day 8, 00:00", Decimal("199.5"))


def test_a_prerequisite_can_be_an_open_trait(new_ledger):
    needs = {"skills.Heal.prerequisites": {"Lore (Medicine)": 1}}
    ledger = new_ledger(rules="wfrp-4", settings=needs)
    ledger.character_add("Ana")
    ledger.award(100, "ana")
    assert findings(ledger.buy, "ana", "heal") == [(4, "prerequisite")]
    ledger.buy("ana", "lore (medicine)")
    ledger.buy("ana", "heal")
