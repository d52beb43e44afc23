"""A roll belongs to its question, and is kept wherever the question goes."""

from itertools import count

import pytest

from tests.support.downtime import broken, item, patched, technician
from tests.support.table import number, soldier
from xpledger import Ledger


@pytest.fixture
def ledger(new_ledger):
    """The program's own d100s are 81, 82, 83 and so on, so a second roll would show."""
    rolls = count(81)
    ledger = new_ledger(dice=lambda sides: min(next(rolls), sides))
    soldier(ledger)
    technician(ledger)
    return ledger


def checks(ledger):
    entries = ledger.log(limit=0).entries
    return [entry.rolls[0].value for entry in entries if entry.derived and entry.rolls]


def test_checks_that_went_away_for_a_while_come_back_with_their_rolls(ledger):
    patched(ledger)
    advance = number(ledger.advance("61h"))
    ledger.amend(advance, takes="21h")
    assert checks(ledger) == [81]
    ledger.advance("3d")
    assert checks(ledger) == [81, 82, 83, 84]


def test_a_voided_repair_is_restored_with_its_checks(ledger):
    repair = patched(ledger)
    ledger.advance("41h")
    ledger.void(repair)
    assert checks(ledger) == []
    ledger.restore(repair)
    assert checks(ledger) == [81, 82]


def test_a_repair_keeps_its_rolls_through_a_spell_in_the_shop(ledger):
    repair = patched(ledger, roll=44)
    ledger.advance("21h")
    ledger.amend(repair, field=False)
    assert ledger.amend(repair, field=True).entries[0].rolls[0].value == 44
    assert checks(ledger) == [81]


def test_a_roll_is_kept_when_the_item_changes_hands_meanwhile(ledger):
    patched(ledger)
    ledger.void(number(ledger.advance("41h")))
    ledger.item_give("Kat", "Car", "Ana")
    ledger.advance("41h")
    assert checks(ledger) == [81, 82]


def test_a_roll_is_kept_across_a_handover_that_was_undone_and_restored(ledger):
    patched(ledger)
    given = number(ledger.item_give("Kat", "Car", "Ana"))
    ledger.undo()
    ledger.restore(given)
    ledger.advance("41h")
    ledger.void(given)
    assert (checks(ledger), item(ledger).state) == ([81, 82], "patched")


@pytest.mark.parametrize(("owner", "name"), [("Kat", "Van"), ("Ana", "Van"), ("Ana", "Car")])
def test_a_repair_of_another_item_takes_its_checks_along(ledger, owner, name):
    broken(ledger, owner, name)
    repair = patched(ledger, mechanic="Kat")
    ledger.advance("41h")
    ledger.amend(repair, character=owner, item=name)
    assert (checks(ledger), item(ledger).state) == ([81, 82], "broken")
    assert item(ledger, owner, name).state == "patched"


def test_an_amended_check_keeps_the_rolls_of_those_after_it(ledger):
    patched(ledger)
    first = ledger.advance("61h").entries[1].number
    ledger.amend(first, roll=1)
    assert (checks(ledger), item(ledger).state) == ([1], "broken")
    ledger.amend(first, roll=50)
    assert checks(ledger) == [50, 82, 83]


def test_the_tables_own_dice_go_only_to_checks_that_were_never_asked(ledger):
    patched(ledger)
    advance = number(ledger.advance("41h"))
    ledger.amend(advance, takes="1h")
    ledger.amend(advance, takes="81h", check_rolls=[70])
    assert checks(ledger) == [81, 82, 70, 83]
    assert "not needed: 60" in ledger.amend(advance, takes="82h", check_rolls=[60]).notices[0]


def test_a_roll_given_to_an_advance_beats_a_kept_one_and_the_outcome_says_so(ledger):
    patched(ledger)
    ledger.void(number(ledger.advance("41h")))
    assert "kept from before: 81" in ledger.advance("41h", rolls=[70]).notices[0]
    assert checks(ledger) == [70, 82]


def test_a_roll_given_to_a_backdated_advance_beats_that_of_a_later_check(ledger):
    patched(ledger)
    later = number(ledger.advance("21h"))
    assert "kept from before: 81" in ledger.advance("21h", rolls=[70], before=later).notices[0]
    assert checks(ledger) == [70, 82]


@pytest.mark.parametrize("latest", [True, False])
def test_an_undo_forgets_the_rolls_of_its_batch(ledger, latest):
    patched(ledger)
    advance = number(ledger.advance("21h"))
    if not latest:
        ledger.award(1, "Ana")
    ledger.undo(advance)
    ledger.advance("21h")
    assert checks(ledger) == [82]


def test_an_undo_forgets_no_roll_of_an_earlier_batch(ledger):
    patched(ledger)
    ledger.void(number(ledger.advance("21h")))
    ledger.advance("41h")
    ledger.undo()
    ledger.advance("41h")
    assert checks(ledger) == [81, 83]


def test_renumbering_the_game_sessions_brings_back_no_forgotten_roll(ledger):
    repair = patched(ledger)
    ledger.advance("21h")
    ledger.undo()
    ledger.session_start(before=repair)
    ledger.advance("21h")
    assert checks(ledger) == [82]


def test_a_redo_brings_the_rolls_back(ledger):
    patched(ledger)
    advance = number(ledger.advance("21h"))
    ledger.award(1, "Ana")
    ledger.undo(advance)
    ledger.redo()
    ledger.amend(advance, takes="1h")
    ledger.advance("1d")
    assert checks(ledger) == [81]


def test_a_dry_run_shows_the_dice_that_the_real_run_rolls(ledger, location):
    broken(ledger)
    patched(ledger, item="Van")
    advance = number(ledger.advance("1h"))
    for command, arguments, options in (
        (Ledger.amend, [advance], {"takes": "3d"}),
        (Ledger.repair, ["Kat", "Car"], {"field": True}),
    ):
        rolls = []
        for dry_run in (True, False):
            with Ledger.open(location) as own_dice:
                outcome = command(own_dice, *arguments, **options, dry_run=dry_run)
                rolls.append([roll for entry in outcome.entries for roll in entry.rolls])
        assert rolls[0] == rolls[1] != []
