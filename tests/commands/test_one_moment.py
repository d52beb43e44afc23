"""Several reads of one moment."""

import pytest

from xpledger import StoreError


def test_each_moment_has_what_was_recorded_before_it(ledger):
    ledger.character_add("Ana", experienced=True)
    start = ledger.session_start("The crash").entries[0].number
    ledger.award(5, "ana")

    def read():
        with ledger.one_moment():
            statement = ledger.statement("ana")
            assert ledger.sheet("ana", session=0).xp.earned == 0
            return statement.titles, statement.xp.earned, ledger.sheet("ana").xp.earned

    assert read() == ({1: "The crash"}, 5, 5)
    ledger.award(2, "ana")
    assert read() == ({1: "The crash"}, 7, 7)
    ledger.amend(start, title="The landing")
    assert read() == ({1: "The landing"}, 7, 7)


def test_nothing_is_written_within_it(ledger):
    with ledger.one_moment(), pytest.raises(StoreError, match="Finish reading"):
        ledger.session_start()
    ledger.session_start()
    assert ledger.status().session == 1
