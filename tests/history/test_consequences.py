import pytest

from tests.support.downtime import kinds
from tests.support.refusals import findings, listed, refusal
from tests.support.table import number, soldier
from xpledger.history.remedies import Remedies


@pytest.fixture
def medic(ledger):
    """Entry 2 makes Ana Military and 3 gives her 26 XP. She buys Beam 2, Beam 3 and Medical 1."""
    soldier(ledger, xp=26, skills=["beam", "technician"])
    for skill in "beam", "beam", "medical":
        ledger.buy("Ana", skill)
    return ledger


def test_an_old_overpayment_dips_below_zero_and_the_dip_is_found(ledger):
    soldier(ledger, xp=10)
    purchase = number(ledger.buy("Ana", "beam"))
    ledger.award(50, "Ana")
    [finding] = refusal(ledger.amend, 3, xp=4).findings
    assert (finding.entry, finding.code) == (purchase, "overspent")
    assert "needs 6 XP and has 4: 2 short" in finding.message
    ledger.amend(3, xp=4, ruling="Paid off since")
    assert [row.available for row in ledger.statement("Ana").rows] == [4, -2, 48]
    assert listed(ledger.audit().ruled) == [(purchase, "overspent")]


def test_a_refusal_lists_every_entry_that_would_fail(medic):
    assert findings(medic.amend, 3, xp=7) == [(5, "overspent"), (6, "overspent")]


def test_a_ruled_finding_blocks_nothing_until_its_shortfall_outgrows_the_ruling(medic):
    medic.amend(3, xp=20, ruling="A debt")
    medic.amend(3, xp=22)
    medic.credits_add(5, "Ana", before=4)
    assert listed(medic.audit().ruled) == [(6, "overspent")]
    medic.amend(3, xp=20)
    assert findings(medic.amend, 3, xp=19) == [(6, "overspent")]


def test_any_other_finding_is_new_when_its_figures_change(ledger):
    soldier(ledger, xp=30, skills=["beam", "medical"])
    purchase = number(ledger.buy("Ana", "medical", paid=4, ruling="A discount"))
    assert findings(ledger.amend, 2, psa="biosocial") == [(purchase, "mispriced")]


def test_a_cascade_spares_what_the_xp_that_it_frees_can_pay_for(ledger):
    soldier(ledger, xp=16)
    ledger.buy("Ana", "medical")
    ledger.buy("Ana", "beam")
    assert [e.summary for e in ledger.amend(3, xp=6, cascade=True).entries[1:]] == [
        "Voided entry 4"
    ]
    assert ledger.sheet("Ana").skills == {"Beam Weapons": 2, "Melee Weapons": 1}


def test_a_cascade_follows_a_level_to_the_levels_above_it(ledger):
    soldier(ledger, xp=60)
    second, third, fourth = (number(ledger.buy("Ana", "beam")) for _ in range(3))
    assert findings(ledger.void, second) == [(third, "level-skipped"), (fourth, "level-skipped")]
    ledger.void(second, cascade=True)
    sheet = ledger.sheet("Ana")
    assert (sheet.skills["Beam Weapons"], sheet.xp.available) == (1, 60)


def test_a_cascade_follows_a_level_to_the_skills_that_required_it(new_ledger):
    ledger = new_ledger(rules="knight-hawks")
    soldier(ledger, xp=60)
    granted = number(ledger.grant("Ana", "beam", to=6))
    purchase = number(ledger.buy("Ana", "energy"))
    assert findings(ledger.void, granted) == [(purchase, "prerequisite")]
    ledger.void(granted, cascade=True)
    assert "Energy Weapons" not in ledger.sheet("Ana").skills


def test_a_cascade_never_voids_the_entry_being_added_amended_or_restored(medic):
    assert findings(medic.spend, 99, "Ana", before=4, cascade=True) == [(7, "overspent")]
    assert findings(medic.amend, 6, before=3, cascade=True) == [(6, "overspent")]
    medic.void(4, cascade=True)
    assert findings(medic.restore, 5, cascade=True) == [(5, "level-skipped")]


@pytest.mark.parametrize(
    ("remedies", "beam", "spent", "ruled"),
    [
        ("cascade", 1, 10, []),
        ("ruling", 3, 25, ["mispriced", "mispriced"]),
        ("reprice cascade", 2, 22, []),
        ("reprice ruling", 3, 40, ["overspent", "overspent"]),
        ("cascade ruling", 3, 25, ["mispriced", "mispriced"]),
        ("reprice cascade ruling", 3, 40, ["overspent", "overspent"]),
    ],
)
def test_the_remedies_work_in_order_and_make_one_batch(medic, remedies, beam, spent, ruled):
    before = medic.sheet("Ana")
    options = {each: "Agreed" if each == "ruling" else True for each in remedies.split()}
    outcome = medic.amend(2, psa="technological", **options)
    sheet, audit = medic.sheet("Ana"), medic.audit()
    assert (sheet.skills["Beam Weapons"], sheet.xp.spent, audit.findings) == (beam, spent, [])
    assert [f.code for f in audit.ruled] == [f.code for f in outcome.waived] == ruled
    medic.undo()
    assert medic.sheet("Ana") == before


def test_repricing_alone_is_refused_if_the_new_prices_overspend(medic):
    assert findings(medic.amend, 2, psa="tech", reprice=True) == [
        (5, "overspent"),
        (6, "overspent"),
    ]


def test_a_refusal_gives_only_the_ways_that_would_work(medic):
    assert refusal(medic.amend, 2, psa="tech").ways == [
        Remedies(cascade=True),
        Remedies(ruling=True),
    ]
    assert refusal(medic.void, 2).ways == [Remedies(cascade=True)]
    assert refusal(medic.amend, 6, before=3).ways == [Remedies(ruling=True)]
    assert refusal(medic.amend, 3, before=2, cascade=True).ways == []


def test_with_a_ruling_the_cascade_voids_only_orphans(ledger):
    soldier(ledger, xp=30, credits=100)
    start = number(ledger.train_start("Ana", "beam", method="hypno"))
    ledger.advance("5d")
    ledger.buy("Ana", "beam")
    outcome = ledger.void(start, cascade=True, ruling="She keeps level 3")
    assert kinds(outcome) == ["entry-voided", "entry-voided", "ruling-made"]
    assert [finding.code for finding in outcome.waived] == ["level-skipped"]
    assert ledger.sheet("Ana").skills["Beam Weapons"] == 3


def test_a_restored_purchase_can_be_repriced(medic):
    medic.void(4, 5, 6)
    medic.amend(2, psa="tech")
    assert Remedies(reprice=True) in refusal(medic.restore, 4).ways
    medic.restore(4, reprice=True)
    assert medic.sheet("Ana").xp.spent == 12


def test_a_purchase_that_moves_under_other_rules_can_be_repriced(ledger):
    soldier(ledger, xp=30)
    adopted = number(ledger.rules_adopt(None, {"levels.outside_multiplier": 3}))
    purchase = number(ledger.buy("Ana", "medical"))
    ledger.amend(purchase, before=adopted, reprice=True)
    assert ledger.sheet("Ana").xp.spent == 10


def test_a_price_that_the_referee_has_just_named_is_never_repriced(medic):
    assert findings(medic.amend, 4, paid=1, reprice=True) == [(4, "mispriced")]
    assert findings(medic.buy, "Ana", "melee", paid=1, before=4, reprice=True) == [(7, "mispriced")]


def test_a_dry_run_shows_each_sheet_before_and_after_and_records_nothing(medic):
    receipt = medic.receipt()
    [change] = medic.void(4, cascade=True, dry_run=True).changes
    assert {d.what: (d.before, d.after) for d in change.differences} == {
        "XP available": (1, 16),
        "XP spent": (25, 10),
        "Beam Weapons": (3, 1),
    }
    assert medic.receipt() == receipt
    assert medic.void(4, cascade=True).changes == [change]
