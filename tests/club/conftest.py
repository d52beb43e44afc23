import pytest


@pytest.fixture
def world(new_ledger):
    """Three runners, and Lee's bank of referee's points. Entry 6 is the next."""
    ledger = new_ledger(rules="shadowrun-5", settings={"currencies.gmp.places": 0})
    for name, player in (("Ana", "Sam"), ("Bo", "Kim"), ("Cy", "Lee")):
        ledger.character_add(name, player=player)
    ledger.account_add("Bank", player="Lee")
    return ledger
