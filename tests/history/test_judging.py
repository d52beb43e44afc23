import pytest

from tests.support.refusals import error, listed
from tests.support.table import number, soldier


@pytest.fixture
def debt(ledger):
    """Entry 4 was legal until entry 5 amended the award. Entry 6 is the ruling."""
    soldier(ledger, xp=6)
    ledger.buy("Ana", "beam")
    ledger.amend(3, xp=4, ruling="A debt")
    return ledger


def test_an_audit_names_the_correction_that_made_a_legal_entry_fail(debt):
    [finding] = debt.audit().ruled
    assert (finding.entry, finding.legal_when_recorded, finding.cause) == (4, True, 5)
    assert (finding.ruling, finding.ruling_entry) == ("A debt", 6)


def test_the_cause_is_the_correction_that_made_the_shortfall_what_it_is(debt):
    deeper = number(debt.spend(1, "Ana", before=4, ruling="A deeper debt"))
    assert [finding.cause for finding in debt.audit().ruled] == [deeper]
    debt.undo()
    assert [finding.cause for finding in debt.audit().ruled] == [5]


@pytest.mark.parametrize("place", [{}, {"session": 0}])
def test_an_entry_that_was_never_legal_has_no_cause(ledger, place):
    soldier(ledger)
    ledger.session_start()
    ledger.buy("Ana", "beam", ruling="On credit", **place)
    [finding] = ledger.audit().ruled
    assert (finding.legal_when_recorded, finding.cause) == (False, None)


def test_a_ruling_holds_at_places_before_its_own(debt):
    audit = debt.audit(entry=4)
    assert (audit.findings, listed(audit.ruled)) == ([], [(4, "overspent")])


def test_allow_rules_on_the_findings_that_an_entry_has_now(debt):
    debt.void(6)
    assert listed(debt.audit().findings) == [(4, "overspent")]
    assert listed(debt.allow(4, "Still a debt").waived) == [(4, "overspent")]
    audit = debt.audit()
    assert audit.findings == []
    assert [(f.ruling, f.cause) for f in audit.ruled] == [("Still a debt", 5)]
    assert debt.audit(as_recorded=7).ruled == []


def test_allow_needs_a_reason_and_a_standing_entry_with_an_unruled_finding(debt):
    assert error(debt.allow, 4, " ").code == "bad-text"
    assert error(debt.allow, 3, "Fine").code == "nothing-to-do"
    assert error(debt.allow, 4, "Again").code == "nothing-to-do"
    debt.void(4)
    assert error(debt.allow, 4, "Fine").code == "not-standing"


def test_a_dispute_shows_in_the_status_until_it_is_settled(debt):
    debt.dispute_open(4, "I had the XP", by="Pat")
    [dispute] = debt.status().disputes
    assert (dispute.entry.number, dispute.opened.note, dispute.opened.by) == (
        4,
        "I had the XP",
        "Pat",
    )
    assert error(debt.dispute_settle, 3, "No").code == "nothing-to-do"
    debt.dispute_settle(4, "The award was 4")
    assert debt.status().disputes == []
    assert [each.settled.note for each in debt.dispute_list()] == ["The award was 4"]
    assert error(debt.dispute_settle, 4, "Again").code == "nothing-to-do"


def test_a_dispute_follows_its_entry_through_amendments(ledger):
    soldier(ledger, "Bo")
    soldier(ledger, xp=5)
    ledger.dispute_open(4, "That was Bo's")
    moved = number(ledger.amend(4, character="Bo"))
    assert [(d.entry.number, d.entry.character) for d in ledger.status().disputes] == [
        (moved, "Bo")
    ]
    ledger.dispute_settle(moved, "So it was")
    [row] = ledger.statement("Bo").rows
    assert [e.kind for e in row.history] == ["xp-awarded", "dispute-opened", "dispute-settled"]


def test_a_void_entry_can_be_disputed_and_a_settled_dispute_opened_again(debt):
    debt.void(4)
    opened = number(debt.dispute_open(4, "I did buy it"))
    debt.dispute_settle(opened, "You did not")
    debt.dispute_open(4, "Here are my notes")
    assert [(d.entry.status, bool(d.settled)) for d in debt.dispute_list()] == [
        ("void", True),
        ("void", False),
    ]
