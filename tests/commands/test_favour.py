import pytest

from tests.support.table import number, soldier


@pytest.mark.parametrize(
    ("change", "psa", "prices"),
    [
        ({"drop": ["military"]}, None, [12, 20]),
        ({"psa": "biosocial"}, "Biosocial", [12, 10]),
        ({"psa": "biosocial", "drop": ["military"]}, "Biosocial", [12, 10]),
        ({"add": ["medical"]}, "Military", [6, 10]),
        ({"add": ["beam"], "drop": ["military"]}, None, [6, 20]),
    ],
)
def test_prices_follow_what_is_favoured_until_the_change_is_voided(ledger, change, psa, prices):
    def state():
        return ledger.sheet("Ana").psa, [ledger.quote("Ana", s).xp for s in ("beam", "medical")]

    soldier(ledger, skills=["beam", "medical"])
    changed = number(ledger.character_favour("Ana", **change))
    assert state() == (psa, prices)
    ledger.void(changed)
    assert state() == ("Military", [6, 20])


def test_a_dropped_trait_is_no_longer_favoured(ledger):
    soldier(ledger, skills=["beam", "medical"])
    ledger.character_favour("Ana", add=["medical", "computer"])
    ledger.character_favour("Ana", drop=["medical"])
    sheet = ledger.sheet("Ana")
    assert (sheet.psa, sheet.favoured) == ("Military", ["Computer"])
    assert ledger.quote("Ana", "medical").xp == 20
