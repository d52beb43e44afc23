"""Corrections to game time: whatever time brought about moves, appears or goes by itself."""

import pytest

from tests.support.downtime import broken, hypno, item, kinds, patched, technician, timetable
from tests.support.refusals import error, findings
from tests.support.table import number, soldier

DAY = 1200


@pytest.fixture
def ledger(new_ledger):
    """Every roll that is not given is a 35, so a patch fails its fourth check."""
    ledger = new_ledger(dice=lambda sides: 35)
    soldier(ledger, xp=30, credits=300)
    technician(ledger)
    return ledger


def beam(ledger, **viewpoint):
    return ledger.sheet("Ana", **viewpoint).skills["Beam Weapons"]


def test_an_amended_advance_retimes_every_later_timed_entry_in_its_batch(ledger):
    too_long = number(ledger.advance("50d"))
    hypno(ledger)
    broken(ledger)
    ledger.advance("6d")
    ledger.buy("Ana", "beam")
    before = ledger.status()
    assert sorted(timetable(ledger.amend(too_long, takes="5d"))) == [
        (0, "clock-advanced"),
        (5 * DAY, "clock-advanced"),
        (5 * DAY, "equipment-broke-down"),
        (5 * DAY, "training-started"),
        (10 * DAY, "training-finished"),
    ]
    assert (ledger.status().clock.minutes, beam(ledger)) == (11 * DAY, 3)
    assert ledger.audit().findings == []
    ledger.undo()
    assert ledger.status() == before


def test_a_voided_advance_retimes_them_and_a_restored_one_does_again(ledger):
    advance = number(ledger.advance("50d"))
    hypno(ledger)
    ledger.void(advance)
    assert ledger.sheet("Ana").training.ends.minutes == 5 * DAY
    ledger.restore(advance)
    assert ledger.sheet("Ana").training.ends.minutes == 55 * DAY


def test_a_consequence_that_still_fits_in_its_advance_stays(ledger):
    hypno(ledger)
    assert ledger.amend(number(ledger.advance("50d")), takes="5d").count == 1
    assert beam(ledger) == 2


def test_a_finish_that_a_shorter_advance_takes_away_comes_again_when_it_is_due(ledger):
    hypno(ledger)
    advance = number(ledger.advance("50d"))
    ledger.amend(advance, takes="2d")
    assert (beam(ledger), ledger.sheet("Ana").xp.held) == (1, 6)
    assert timetable(ledger.advance("9d"))[1] == (5 * DAY, "training-finished")


def test_a_finish_that_a_shorter_advance_leaves_out_goes_to_a_later_one(
    ledger,
):
    hypno(ledger)
    advance = number(ledger.advance("50d"))
    ledger.advance("9d")
    ledger.amend(advance, takes="2d")
    assert (beam(ledger, day=5), beam(ledger, day=6)) == (1, 2)


def test_a_check_that_is_no_longer_due_goes(ledger):
    patched(ledger)
    advance = number(ledger.advance("41h", rolls=[99, 1]))
    assert kinds(ledger.amend(advance, takes="30h")) == ["clock-advanced", "entry-voided"]
    assert item(ledger).next_check.chance == 20


def test_an_item_cannot_break_while_a_shortened_advance_leaves_it_under_repair(ledger):
    patched(ledger)
    advance = number(ledger.advance("1h"))
    breakdown = number(ledger.breakdown("Kat", "Car", severity="minor"))
    assert findings(ledger.amend, advance, takes="59min") == [(breakdown, "orphaned")]


def test_a_longer_advance_finishes_courses_and_rolls_checks_in_time_order(ledger):
    hypno(ledger)
    patched(ledger)
    assert timetable(ledger.amend(number(ledger.advance("1h")), takes="9d"))[1:] == [
        *((60 + days * DAY, "patch-held") for days in (1, 2, 3)),
        (60 + 4 * DAY, "equipment-broke-down"),
        (5 * DAY, "training-finished"),
    ]


def test_a_restored_entry_takes_the_clock_reading_that_now_holds(ledger):
    advance = number(ledger.advance("50d"))
    start = hypno(ledger)
    ledger.void(start)
    ledger.amend(advance, takes="5d")
    ledger.restore(start)
    assert ledger.sheet("Ana").training.ends.minutes == 10 * DAY


def test_voiding_a_start_reaches_its_finish_and_not_the_passage_of_time(ledger):
    start = hypno(ledger)
    ledger.advance("9d")
    ledger.void(start)
    sheet = ledger.sheet("Ana")
    assert (beam(ledger), sheet.xp.available, sheet.credits) == (1, 30, 300)
    assert ledger.status().clock.minutes == 9 * DAY


def test_a_repriced_course_spends_its_new_price(ledger):
    ledger.amend(2, skill="melee=medical")
    hypno(ledger)
    ledger.advance("5d")
    ledger.amend(2, psa="biosocial", reprice=True)
    xp = ledger.sheet("Ana").xp
    assert (xp.spent, xp.held) == (12, 0)


def test_a_course_amended_to_another_skill_finishes_in_that_skill(ledger):
    start = hypno(ledger)
    ledger.advance("9d")
    assert kinds(ledger.amend(start, skill="melee")) == ["training-started", "training-finished"]
    assert ledger.sheet("Ana", day=6).skills == {"Beam Weapons": 1, "Melee Weapons": 2}
    assert ledger.audit().findings == []


def test_a_cancellation_follows_its_course_to_another_skill(ledger):
    start = hypno(ledger)
    ledger.train_cancel("Ana")
    assert kinds(ledger.amend(start, skill="medical")) == ["training-started", "training-cancelled"]
    assert (ledger.sheet("Ana").xp.available, ledger.audit().findings) == (30, [])


def test_a_finish_that_follows_its_course_reaches_those_who_were_taught_the_skill(ledger):
    start = hypno(ledger)
    ledger.advance("9d")
    ledger.award(20, "Kat")
    lesson = number(ledger.train_start("Kat", "beam", method="teacher", teacher="Ana"))
    assert findings(ledger.amend, start, skill="melee") == [(lesson, "teacher")]


def test_a_cancelled_cancellation_finishes_the_course_when_it_was_due(ledger):
    hypno(ledger)
    cancelled = number(ledger.train_cancel("Ana"))
    ledger.advance("9d")
    hypno(ledger, skill="melee")
    assert timetable(ledger.void(cancelled))[1:] == [(5 * DAY, "training-finished")]
    assert (beam(ledger, day=5), beam(ledger, day=6)) == (1, 2)
    assert ledger.audit().findings == []


def test_a_cancelled_cancellation_reaches_what_the_released_xp_and_time_went_to(ledger):
    hypno(ledger)
    cancelled = number(ledger.train_cancel("Ana"))
    other = hypno(ledger, skill="melee")
    spent = number(ledger.spend(24, "Ana"))
    assert findings(ledger.void, cancelled) == [(other, "training"), (spent, "overspent")]


def test_a_finish_that_comes_back_changes_the_findings_after_it(ledger):
    hypno(ledger)
    cancelled = number(ledger.train_cancel("Ana"))
    ledger.advance("9d")
    soldier(ledger, "Bo", xp=6)
    start = number(ledger.train_start("Bo", "beam", method="teacher", teacher="Ana", ruling="Fine"))
    assert findings(ledger.void, cancelled) == [(start, "teacher")]
    assert (5 * DAY, "training-finished") in timetable(ledger.void(cancelled, ruling="Still fine"))
    assert ledger.audit().findings == []


def test_a_repair_that_was_really_in_the_field_has_its_checks_rolled(ledger):
    broken(ledger)
    repair = number(ledger.repair("Kat", "Car", field=False, time_roll=1))
    ledger.advance("61h")
    assert kinds(ledger.amend(repair, field=True)) == ["equipment-repaired", *3 * ["patch-held"]]
    assert item(ledger).next_check.chance == 40


def test_a_check_from_before_a_handover_is_the_givers(ledger):
    patched(ledger)
    ledger.advance("1h")
    breakdown = number(ledger.breakdown("Kat", "Car", severity="minor"))
    ledger.advance("30h")
    ledger.item_give("Kat", "Car", "Ana")
    check = ledger.void(breakdown).entries[-1]
    assert (check.kind, check.character, check.clock.minutes) == ("patch-held", "Kat", 21 * 60)
    assert item(ledger, "Ana").next_check.chance == 20
    assert ledger.audit().findings == []


def test_a_check_cannot_be_voided(ledger):
    patched(ledger)
    check = ledger.advance("21h", rolls=[1]).entries[1]
    assert error(ledger.void, check.number).code == "derived"


@pytest.mark.parametrize("days", [2, 5, 10])
def test_a_finish_that_a_longer_advance_makes_late_moves_back_in_one_amendment(ledger, days):
    hypno(ledger)
    advance = number(ledger.advance("1d"))
    ledger.advance("5d")
    before = list(ledger.log(limit=0).entries)
    assert timetable(ledger.amend(advance, takes=f"{days}d"))[1:] == [
        (days * DAY, "clock-advanced"),
        (5 * DAY, "training-finished"),
    ]
    assert (beam(ledger, day=5), beam(ledger, day=6), ledger.audit().findings) == (1, 2, [])
    ledger.undo()
    assert list(ledger.log(limit=0).entries) == before


def test_a_finish_that_a_restored_advance_makes_late_moves_back(ledger):
    hypno(ledger)
    advance = number(ledger.advance("3d"))
    ledger.void(advance)
    ledger.advance("9d")
    ledger.restore(advance)
    assert (beam(ledger, day=5), beam(ledger, day=6)) == (1, 2)


def test_late_checks_move_back_with_their_rolls_before_the_overdue_ones_are_rolled(ledger):
    patched(ledger)
    advance = number(ledger.advance("1h"))
    ledger.advance("2d", rolls=[98, 99])
    checks = [e for e in ledger.amend(advance, takes="30d").entries if e.rolls]
    assert [(e.clock.minutes, e.rolls[0].value) for e in checks] == [
        (60 + days * DAY, roll) for days, roll in enumerate([98, 99, 35, 35], 1)
    ]
    assert (item(ledger, day=5).state, ledger.audit().findings) == ("broken", [])


def test_a_finish_that_the_referee_typed_is_orphaned_once_the_course_has_ended_by_itself(ledger):
    hypno(ledger)
    advance = number(ledger.advance("1d"))
    typed = number(ledger.train_finish("Ana", ruling="A quick study"))
    assert findings(ledger.amend, advance, takes="9d") == [(typed, "orphaned")]
    ledger.amend(advance, takes="9d", cascade=True)
    assert (beam(ledger, day=5), beam(ledger, day=6)) == (1, 2)


def test_a_check_moves_back_past_a_handover(ledger):
    patched(ledger)
    advance = number(ledger.advance("1h"))
    ledger.item_give("Kat", "Car", "Ana")
    ledger.advance("1d", rolls=[77])
    checks = [e for e in ledger.amend(advance, takes="25h").entries if e.rolls]
    assert [(e.character, e.clock.minutes, e.rolls[0].value) for e in checks] == [
        ("Kat", 21 * 60, 77),
        ("Ana", 41 * 60, 35),
    ]
    assert ledger.audit().findings == []


def test_the_checks_that_appear_wait_for_the_end_of_a_failed_repair(ledger):
    ledger.item_add("Kat", "Car", kind="machine")
    ledger.breakdown("Kat", "Car", severity="minor")
    ledger.repair("Kat", "Car", field=True, roll=1, time_roll=1)
    ledger.advance("1h")
    breakdown = number(ledger.breakdown("Kat", "Car", severity="minor"))
    ledger.advance("3d")
    ledger.repair("Kat", "Car", field=False, mechanic="Kat", roll=99, time_roll=5)
    assert kinds(ledger.void(breakdown)) == ["entry-voided", *["patch-held"] * 3]
    assert item(ledger).next_check.at.minutes == 1 + 4 * DAY + 5
    assert ledger.audit().findings == []
