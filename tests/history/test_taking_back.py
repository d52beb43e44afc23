"""Undoing a batch that is not the last, and voiding the like entries of a batch."""

import pytest

from tests.support.downtime import hypno, item, patched, technician
from tests.support.refusals import error, findings, follow, offered
from tests.support.table import number, soldier


@pytest.fixture
def party(ledger):
    """Entry 3 gives Ana 30 XP."""
    soldier(ledger, xp=30, credits=300)
    technician(ledger)
    return ledger


def earned(ledger):
    return [sheet.xp.earned for sheet in ledger.character_list()]


BATCHES = {
    "award": lambda ledger: ledger.award(5, party=True),
    "amendment": lambda ledger: ledger.amend(3, xp=40),
    "move to another": lambda ledger: ledger.amend(6, character="Kat", ruling="On credit"),
    "move in the story": lambda ledger: ledger.amend(6, session=1),
    "void": lambda ledger: ledger.void(6),
    "cascade": lambda ledger: ledger.void(3, cascade=True),
    "ruling": lambda ledger: ledger.void(3, ruling="A debt"),
    "repricing": lambda ledger: ledger.amend(2, psa="tech", skill="melee=computer", reprice=True),
    "advance": lambda ledger: ledger.advance("9d"),
    "backdated advance": lambda ledger: ledger.advance("2d", before=6),
    "retirement": lambda ledger: ledger.character_retire("Ana"),
    "rules": lambda ledger: ledger.rules_adopt(None, {"calendar.hours_per_day": 24}),
}


@pytest.mark.parametrize("batch", BATCHES)
def test_an_older_batch_is_taken_back_and_that_can_be_undone_and_redone(party, batch):
    def sheets():
        return [
            (s.name, s.xp, s.skills, s.items, s.retired, [course.ends for course in s.courses])
            for session in (0, 1)
            for s in party.status(session=session).characters
        ]

    party.buy("Ana", "beam")
    hypno(party)
    patched(party)
    party.session_start()
    without = sheets()
    entry = number(BATCHES[batch](party))
    party.credits_add(1, "Kat")
    with_it = sheets()
    assert with_it != without
    party.undo(entry)
    assert (sheets(), party.audit().findings, party.audit().ruled) == (without, [], [])
    party.undo()
    assert sheets() == with_it
    party.redo()
    assert sheets() == without


def test_a_redo_reverses_the_taking_back_of_an_older_batch(party):
    award = number(party.award(5, party=True))
    party.award(1, "Kat")
    party.undo(award)
    assert error(party.undo, award).code == "nothing-to-undo"
    party.redo()
    assert earned(party) == [35, 6]


def test_an_older_batch_is_checked_as_any_correction_is(party):
    purchase = number(party.buy("Ana", "beam"))
    assert findings(party.undo, 3) == [(purchase, "overspent")]
    party.undo(3, cascade=True)
    assert party.sheet("Ana").skills["Beam Weapons"] == 1


def test_what_a_later_amendment_changed_stays(party):
    first = number(party.amend(3, xp=40, new_note="The well"))
    party.amend(3, xp=50)
    party.undo(first)
    [row] = party.statement("Ana").rows
    assert (row.change, row.detail.original_note) == (50, None)


def test_an_entry_that_is_put_back_can_be_repriced(party):
    purchase = number(party.buy("Ana", "beam"))
    amendment = number(party.amend(purchase, skill="melee"))
    party.buy("Ana", "beam", before=purchase)
    assert [code for _, code in findings(party.undo, amendment)] == ["level-skipped"]
    party.undo(amendment, reprice=True)
    assert party.sheet("Ana").skills == {"Beam Weapons": 3, "Melee Weapons": 1}


def test_an_amended_roll_is_taken_back(party):
    patched(party)
    check = party.advance("41h", rolls=[99, 98]).entries[1].number
    amendment = number(party.amend(check, roll=1))
    party.award(1, "Kat")
    party.undo(amendment)
    assert item(party).next_check.chance == 30


def test_a_renumbering_points_to_its_opposite(party):
    start = number(party.session_start(before=3))
    party.award(1, "Kat")
    follow(party, error(party.undo, start).suggestions[0])
    assert party.status().session == 0


def test_a_move_from_before_a_renumbering_points_to_another_move(party):
    party.session_start()
    award = number(party.award(1, "Kat"))
    move = number(party.amend(award, session=0))
    party.session_start(before=3)
    assert offered(error(party.undo, move)) == [("amend", {"entry": move, "before": "<number>"})]


def test_the_like_entries_of_a_batch_are_voided_together(party):
    soldier(party, "Bo")
    award = number(party.award(5, party=True))
    party.award(5, "Kat")
    party.amend(award + 1, xp=7)
    party.void(award, batch=True)
    assert earned(party) == [30, 7, 5]


def test_a_recipient_whom_an_amendment_added_is_one_of_the_batch(party):
    award = number(party.award(5, "Ana"))
    added = party.amend(award, party=True).entries[-1].number
    party.amend(award, xp=7, batch=True)
    assert earned(party) == [37, 7]
    party.void(added, batch=True)
    assert earned(party) == [30, 0]
