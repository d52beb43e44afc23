import pytest

from tests.support.refusals import error, findings, listed
from tests.support.table import number, soldier
from xpledger.projections.sheet import Xp


def test_a_void_appends_and_the_entry_stays_on_record(ledger):
    soldier(ledger)
    award = number(ledger.award(5, "Ana"))
    ledger.void(award, note="Wrong table")
    shown = ledger.show(award)
    assert (shown.status, shown.summary) == ("void", "Awarded 5 XP")
    assert [(e.kind, e.note) for e in shown.history] == [("entry-voided", "Wrong table")]
    assert award not in [entry.number for entry in ledger.log().entries]


@pytest.mark.parametrize(
    "change",
    [
        lambda led: led.rules_adopt(None, {"levels.outside_multiplier": 5}),
        lambda led: led.amend(2, psa="biosocial", ruling="Old prices stand"),
    ],
    ids=["prices", "psa"],
)
def test_a_voided_purchase_returns_what_was_paid_and_not_todays_price(ledger, change):
    soldier(ledger, xp=30, skills=["beam", "medical"])
    purchase = number(ledger.buy("Ana", "medical"))
    change(ledger)
    assert ledger.sheet("Ana").xp.available == 10
    ledger.void(purchase)
    sheet = ledger.sheet("Ana")
    assert (sheet.xp, sheet.skills["Medical"]) == (Xp(30, 0, 0, 30), 1)


def test_each_statement_row_equals_a_replay_up_to_it_and_no_refund_is_earned(ledger):
    soldier(ledger, xp=20, credits=100)
    ledger.session_start()
    ledger.void(number(ledger.buy("Ana", "melee")))
    purchase = number(ledger.buy("Ana", "beam", paid=9, ruling="Overcharged"))
    ledger.train_start("Ana", "melee", method="hypno")
    ledger.train_cancel("Ana")
    ledger.award(4, "Ana", session=0)
    ledger.amend(purchase, paid=6)
    rows = ledger.statement("Ana").rows
    assert [(row.available, row.earned) for row in rows] == [
        (20, 20),
        (24, 24),
        (18, 24),
        (12, 24),
        (18, 24),
    ]
    for row in rows:
        replayed = ledger.sheet("Ana", entry=row.entry).xp
        assert replayed == Xp(row.earned, row.spent, row.held, row.available)


def test_a_range_skips_corrections_and_what_is_already_void(ledger):
    soldier(ledger, xp=1)
    ledger.void(number(ledger.award(10, "Ana")))
    ledger.award(100, "Ana")
    assert [e.summary for e in ledger.void("3-6").entries] == ["Voided entry 3", "Voided entry 6"]
    ledger.restore(range(3, 9))
    assert ledger.sheet("Ana").xp.earned == 111


def test_an_entry_named_twice_is_voided_once(ledger):
    soldier(ledger, xp=5)
    amended = number(ledger.amend(3, xp=6))
    assert ledger.void(3, amended, "3-4").count == 1


@pytest.mark.parametrize(
    ("command", "entry", "code"),
    [
        ("void", 1, "usage"),
        ("void", 3, "nothing-to-do"),
        ("void", 4, "is-correction"),
        ("void", "3-4", "nothing-to-do"),
        ("void", 5, "unknown-entry"),
        ("void", "2-5", "unknown-entry"),
        ("void", 0, "bad-amount"),
        ("restore", 2, "nothing-to-do"),
        ("restore", 4, "is-correction"),
    ],
)
def test_what_cannot_be_voided_or_restored_is_refused(ledger, command, entry, code):
    soldier(ledger, xp=5)
    ledger.void(3)
    assert error(getattr(ledger, command), entry).code == code


@pytest.mark.parametrize("named", [3, 4])
def test_either_number_of_an_amended_entry_names_its_latest_version(ledger, named):
    soldier(ledger, xp=5)
    ledger.amend(3, xp=7)
    ledger.void(named)
    assert ledger.sheet("Ana").xp.earned == 0
    ledger.restore(named)
    assert ledger.sheet("Ana").xp.earned == 7


def test_a_restored_purchase_is_checked_in_its_own_place(ledger):
    soldier(ledger, xp=6)
    first = number(ledger.buy("Ana", "beam"))
    ledger.void(first)
    second = number(ledger.buy("Ana", "melee"))
    assert findings(ledger.restore, first) == [(second, "overspent")]
    ledger.restore(first, cascade=True)
    assert ledger.sheet("Ana").skills == {"Beam Weapons": 2, "Melee Weapons": 1}


def test_a_restored_entry_is_still_covered_by_its_ruling(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam", paid=4, ruling="Academy discount"))
    ledger.void(purchase)
    ledger.restore(purchase)
    audit = ledger.audit()
    assert (audit.findings, listed(audit.ruled)) == ([], [(purchase, "mispriced")])


def test_a_ruling_that_was_undone_covers_nothing_until_it_is_restored(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam", paid=4, ruling="Academy discount"))
    ledger.undo()
    assert findings(ledger.restore, purchase) == [(purchase, "mispriced")]
    ledger.restore(purchase, purchase + 1)
    audit = ledger.audit()
    assert (audit.findings, listed(audit.ruled)) == ([], [(purchase, "mispriced")])


def test_a_voided_character_takes_their_entries_along_and_frees_the_name(ledger):
    created = soldier(ledger, xp=5)
    assert findings(ledger.void, created, ruling="Never played") == [(3, "orphaned")]
    ledger.void(created, cascade=True)
    assert ledger.character_list() == []
    soldier(ledger)
    assert error(ledger.restore, created).code == "name-taken"


def test_a_rename_cannot_be_voided_once_the_old_name_is_taken(ledger):
    soldier(ledger)
    renamed = number(ledger.character_rename("Ana", "Anna"))
    soldier(ledger)
    assert error(ledger.void, renamed).code == "name-taken"


def test_voiding_the_last_session_start_orphans_what_was_played_in_it(ledger):
    soldier(ledger, xp=1)
    start = number(ledger.session_start())
    award = number(ledger.award(5, "Ana"))
    assert findings(ledger.void, start) == [(award, "orphaned")]
    ledger.void(start, cascade=True)
    assert (ledger.status().session, ledger.sheet("Ana").xp.earned) == (0, 1)


def test_voiding_the_adoption_of_rules_reaches_every_skill_that_only_they_had(ledger):
    soldier(ledger, xp=6, skills={"beam": 6}, opening=True)
    adopted = number(ledger.rules_adopt("knight-hawks"))
    purchase = number(ledger.buy("Ana", "energy"))
    assert findings(ledger.void, adopted) == [(purchase, "orphaned")]
