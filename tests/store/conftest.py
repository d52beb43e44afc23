import pytest

from tests.support.table import soldier
from xpledger import Ledger


@pytest.fixture
def played(location, surroundings):
    """A closed campaign of 11 entries, for tests that damage it. Gives its receipts, by entry."""
    with Ledger.init(location, "Played", **surroundings) as ledger:
        soldier(ledger, "Ana")  # 2
        soldier(ledger, "Bo", psa="technological", skills=["technician", "beam"], credits=100)
        ledger.award(20, "Ana", "Bo", note="The ambush")  # 4 and 5
        receipts = {5: ledger.receipt()}
        ledger.buy("Ana", "beam", private_note="She cheats")  # 6
        ledger.award(7, "Ana")  # 7
        ledger.award(1, "Bo")  # 8
        ledger.void(8)  # 9, which leaves a snapshot of Bo
        ledger.train_start("Bo", "technician", method="hypno")  # 10
        ledger.award(2, "Ana")  # 11
        return receipts | {11: ledger.receipt()}
