"""Every correction that an error suggests can be carried out, whatever came before."""

import random
from contextlib import suppress

import pytest

from tests.support.refusals import error
from tests.support.table import number, soldier
from xpledger import Blank, XpledgerError, operation_named


@pytest.fixture
def location(tmp_path):
    """The store makes no difference, and the many dry runs are quicker on a file."""
    return str(tmp_path / "campaign.xpl")


def ways(failure):
    return [(each.operation, each.arguments) for each in failure.suggestions]


def test_an_undo_is_reversed_by_a_redo_and_later_by_a_restore(ledger):
    soldier(ledger, xp=5)
    undo = number(ledger.undo())
    assert ways(error(ledger.void, undo)) == [("redo", {})]
    ledger.award(1, "Ana")
    assert ways(error(ledger.void, undo)) == [("restore", {"entries": ["3-3"]})]
    ledger.restore(3)
    assert ways(error(ledger.void, undo)) == []


def test_a_suggestion_gains_the_options_that_it_needs(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam"))
    ledger.void(3, cascade=True)
    (way,) = error(ledger.amend, purchase, new_note="Bought").suggestions
    assert way.words == "To bring it back first, and to let it stand, with your reason"
    assert way.arguments == {"entries": (purchase,), "ruling": Blank.REASON}


def test_a_suggestion_is_tried_as_the_same_author(ledger):
    soldier(ledger, xp=6)
    void = number(ledger.void(3, by="Kim"))
    assert ways(error(ledger.void, void, by="Kim")) == [("undo", {"entry": void})]
    assert ways(error(ledger.void, void)) == [("undo", {"entry": void, "force": True})]


def last_entry(ledger):
    return int(ledger.receipt().split("-")[1])


def muddle(ledger, chance):
    def any_entry():
        return chance.randint(2, last_entry(ledger))

    commands = [
        ledger.undo,
        ledger.undo,
        ledger.redo,
        ledger.session_start,
        lambda: ledger.undo(any_entry()),
        lambda: ledger.void(any_entry()),
        lambda: ledger.restore(any_entry()),
        lambda: ledger.amend(any_entry(), session=0),
        lambda: ledger.session_start(before=any_entry()),
        lambda: ledger.session_merge(1),
        lambda: ledger.award(1, "Ana", by="Kim"),
        lambda: ledger.buy("Ana", "beam"),
        lambda: ledger.train_start("Ana", "melee", method="hypno"),
        lambda: ledger.advance("6d"),
    ]
    for _ in range(14):
        with suppress(XpledgerError):
            chance.choice(commands)()


def suggested(ledger, entry):
    asked = {"void": {}, "restore": {}, "undo": {}, "amend": {"new_note": "Noted"}}
    for method, options in (asked | {"allow": {"reason": "Agreed"}}).items():
        try:
            getattr(ledger, method)(entry, dry_run=True, **options)
        except XpledgerError as failure:
            yield from failure.suggestions


@pytest.mark.parametrize("seed", range(6))
def test_every_suggestion_works_after_a_muddle(ledger, seed):
    soldier(ledger, xp=20, credits=900)
    ledger.session_start()
    muddle(ledger, random.Random(seed))
    receipt, tried = ledger.receipt(), 0
    for way in (way for n in range(1, last_entry(ledger) + 1) for way in suggested(ledger, n)):
        operation = operation_named(way.operation)
        arguments = {k: "Agreed" if v is Blank.REASON else v for k, v in way.arguments.items()}
        if operation.is_write and Blank.NUMBER not in arguments.values():
            operation.call(ledger, arguments | {"dry_run": True})
            tried += 1
    assert tried
    assert ledger.receipt() == receipt
