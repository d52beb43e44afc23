"""Release 0.2.0 imported the files beside its export wrongly. An update puts that right."""

import pytest

from tests.importing.forms import SAMPLES, loaded_export

FOLDER = SAMPLES / "format_2"


@pytest.fixture
def ledger(location):
    yield from loaded_export(location, FOLDER)


@pytest.mark.parametrize(
    ("name", "answers", "right"),
    [
        ("footer.csv", {"spent": "Downtime spending"}, {"Ana": 3, "Bo": 4}),
        ("claims.csv", {"approved": "Approved", "counted": "row 4"}, {"Cy": 8}),
        ("german.csv", {"total": "Gesamt", "spent": "Ausgegeben"}, {"Di": 4, "Ed": 4}),
    ],
)
def test_an_update_asks_and_then_gives_the_right_balances(
    ledger, refused, available, name, answers, right
):
    assert {who: available(who) for who in right} != right
    assert refused(FOLDER / name, update=True).details["questions"]
    ledger.import_(FOLDER / name, update=True, map=answers)
    assert {who: available(who) for who in right} == right
    assert ledger.import_(FOLDER / name).count == 0
