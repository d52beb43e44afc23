"""A write that is sent twice records once, and one made on an old view is refused."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.support.refusals import error, refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier
from xpledger import InputError, Ledger


def test_a_repeat_gives_the_first_outcome_and_records_nothing(ledger):
    soldier(ledger, xp=5)
    first = ledger.award(5, "ana", key="tap")
    ledger.award(1, "ana")
    receipt = ledger.receipt()
    assert first.notices
    assert ledger.award(5, "ana", key="tap", party=False, note=None) == first
    assert ledger.receipt() == receipt


def test_a_repeat_keeps_decimal_amounts_exact(new_ledger):
    ledger = new_ledger(settings={"currencies.credits.places": 2})
    soldier(ledger)
    first = ledger.credits_add(Decimal("2.25"), "ana", key="tap")
    assert ledger.credits_add(Decimal("2.25"), "ana", key="tap") == first


def test_the_same_key_on_another_command_is_refused(ledger):
    soldier(ledger)
    ledger.award(5, "ana", key="tap")
    assert error(ledger.award, 6, "ana", key="tap").code == "key-reused"
    assert error(ledger.spend, 5, "ana", key="tap").code == "key-reused"


def test_keys_belong_to_their_author(ledger):
    soldier(ledger)
    for author in ("Sam", "Kim", "sam"):
        ledger.award(5, "ana", key="tap", by=author)
    assert ledger.sheet("ana").xp.earned == 10


def test_a_refusal_and_a_dry_run_use_no_key_up(ledger):
    soldier(ledger)
    refusal(ledger.spend, 5, "ana", key="tap")
    ledger.award(7, "ana", key="tap", dry_run=True)
    assert ledger.award(9, "ana", key="tap").count == 1
    assert ledger.sheet("ana").xp.earned == 9


def test_a_key_outlasts_a_rebuild_and_goes_into_a_backup(ledger):
    soldier(ledger)
    first = ledger.award(5, "ana", key="tap")
    ledger.rebuild()
    ledger.backup("copy.xpl")
    with Ledger.open("copy.xpl") as copy:
        assert copy.award(5, "ana", key="tap") == ledger.award(5, "ana", key="tap") == first


def test_a_stale_receipt_is_refused_but_a_repeat_is_answered_first(ledger):
    soldier(ledger)
    seen = ledger.receipt()
    first = ledger.award(5, "ana", key="tap", expect=seen)
    assert error(ledger.award, 5, "ana", expect=seen).code == "changed"
    assert ledger.award(5, "ana", key="tap", expect=seen) == first
    assert error(ledger.award, 5, "ana", expect="nonsense").code == "bad-receipt"


@pytest.mark.parametrize("guard", ["key", "expect"])
def test_of_racing_duplicates_exactly_one_is_recorded(ledger, location, guard):
    soldier(ledger)
    options = {guard: ledger.receipt()}

    def award(_):
        with Ledger.open(location) as own:
            try:
                return own.award(5, "ana", **options).entries[0].number
            except InputError as refused:
                return refused.code

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(award, range(8)))
    assert ledger.sheet("ana").xp.earned == 5
    assert set(answers) == ({3} if guard == "key" else {3, "changed"})
