"""Several purchases in one step."""

import pytest

from tests.support.table import number
from xpledger import InputError, Refusal

LEVELS = {"Blood Sorcery": 2, "Ritual (Ward)": 2, "Occult": None}


@pytest.fixture
def ledger(new_ledger):
    ledger = new_ledger(rules="vampire-5")
    ledger.character_add("Ana", psa="Tremere", player="Sam", skills={"Blood Sorcery": 1})
    ledger.award(20, "ana")
    return ledger


def test_each_purchase_counts_those_before_it(ledger):
    quoted = ledger.quote_basket("ana", LEVELS)
    assert [(line.price, line.obstacles) for line in quoted.lines] == [(10, []), (6, []), (3, [])]
    assert (quoted.total, quoted.sums[0].left) == (19, 1)
    ledger.basket("ana", LEVELS, total=19)
    assert ledger.sheet("ana").xp.available == 1
    ledger.undo()
    assert ledger.sheet("ana").skills == {"Blood Sorcery": 1}


def test_it_is_all_or_nothing_and_only_at_the_total_that_was_seen(ledger):
    before = ledger.receipt()
    with pytest.raises(Refusal):
        ledger.basket("ana", LEVELS | {"Drive": 1})
    with pytest.raises(InputError, match="add up to 19, and not to 18"):
        ledger.basket("ana", LEVELS, total=18)
    assert ledger.receipt() == before


def test_a_line_without_a_price_says_why_and_the_others_keep_theirs(ledger):
    strength, drive = ledger.quote_basket("ana", ["Strength", "Drive"]).lines
    assert (strength.price, drive.price) == (None, 3)
    assert "not on record" in strength.obstacles[0]


def test_a_request_names_every_purchase_and_fails_if_any_price_has_changed(ledger):
    asked = ledger.request_basket("ana", LEVELS, by="Sam")
    assert all(each in asked.entries[0].summary for each in LEVELS)
    assert ledger.quote_basket("ana", waiting=True).held["Occult"] == 1
    ledger.rules_adopt(settings={"groups.skills.price.rate": 2})
    with pytest.raises(InputError, match="now it would"):
        ledger.request_approve(number(asked))


def test_it_raises_abilities_too(new_ledger):
    ledger = new_ledger(settings={"training.required": False})
    ledger.character_add("Bo", psa="military", skills=["beam", "melee"], abilities={"STR": 40})
    ledger.award(10, "bo")
    ledger.request_approve(number(ledger.request_basket("bo", "beam", points={"str": 4})))
    assert (ledger.sheet("bo").abilities, ledger.sheet("bo").xp.available) == ({"STR": 44}, 0)
