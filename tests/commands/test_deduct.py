import pytest

from tests.support.refusals import refusal
from tests.support.table import number


@pytest.fixture
def ledger(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana")
    ledger.award(400, "ana")
    return ledger


def standing(ledger):
    sheet = ledger.sheet("ana")
    return sheet.xp.earned, sheet.xp.spent, sheet.level


def test_it_takes_away_what_was_earned_and_the_level_falls(ledger):
    entry = number(ledger.deduct(150, "ana"))
    assert standing(ledger) == (250, 0, 1)
    assert [row.change for row in ledger.statement("ana").rows] == [400, -150]
    ledger.amend(entry, xp=50)
    assert standing(ledger) == (350, 0, 2)
    ledger.void(entry)
    assert standing(ledger) == (400, 0, 2)


def test_it_cannot_take_more_than_there_is(ledger):
    assert refusal(ledger.deduct, 401, "ana").code == "overspent"


def test_it_cannot_take_what_was_only_handed_over(new_ledger):
    ledger = new_ledger()
    for name in ("Ana", "Bo"):
        ledger.character_add(name, opening=True, credits=10)
    ledger.credits_give(10, "bo", "ana")
    assert "has earned only 10 Cr" in refusal(ledger.deduct, 15, "ana", in_="credits").message


def test_it_can_be_asked_for_and_no_rule_approves_it(ledger):
    ledger.rules_adopt(settings={"requests.auto_approve": True})
    (asked,) = ledger.request_deduct(150, "ana", by="Sam").entries
    assert (asked.summary, standing(ledger)) == ("Sam asked to lose 150 XP", (400, 0, 2))
    ledger.request_approve(asked.number)
    assert standing(ledger) == (250, 0, 1)


def test_a_journal_takes_it_from_the_income(ledger, tmp_path):
    ledger.deduct(150, "ana")
    ledger.export("ledger", tmp_path / "out.journal")
    assert "Game:Awarded  150 XP" in (tmp_path / "out.journal").read_text()
