"""Figures, dice and lengths of time as people write them."""

from decimal import Decimal

import pytest

from xpledger import typed_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,200", 1200),
        (" −1,234,567 ", -1234567),
        ("1,200.5", Decimal("1200.5")),
        (".5", Decimal("0.5")),
        ("00", 0),
        *((each, None) for each in ("1,2", "1,20", "0,200", "1200,000", "1.200,5", "-", "", "1e3")),
    ],
)
def test_a_comma_is_only_for_thousands(text, number):
    assert typed_number(text) == number


def test_commands_take_them_too(ledger, xp):
    xp("character add Ana --psa military --skill beam --skill technician --skill melee=0")
    xp("rules adopt --set awards.session_cap=2,000")
    xp("award 1,200 ana")
    xp("item add ana Car --kind machine")
    xp("breakdown ana car --severity minor")
    xp("repair ana car --field --roll 00 --time-roll 0")
    xp("advance '1 week'")
    (repair,) = ledger.log(kind="equipment-repaired").entries
    assert [roll.value for roll in repair.rolls] == [100, 10]
    assert (ledger.sheet("ana").xp.earned, ledger.rules_show().awards.session_cap) == (1200, 2000)
    assert ledger.status().clock.reading == "day 8, 00:00"
