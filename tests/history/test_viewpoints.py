from datetime import UTC, date, datetime

import pytest

from tests.support.downtime import hypno, item, patched, technician
from tests.support.refusals import error
from tests.support.table import number, soldier


@pytest.fixture
def corrected(ledger):
    """Entries 3, 5 and 7 award 1, 10 and 100 XP in game sessions 0 to 2. Then two corrections."""
    soldier(ledger, xp=1)
    for xp in 10, 100:
        ledger.session_start()
        ledger.award(xp, "Ana")
    ledger.amend(5, xp=20)
    ledger.award(2, "Ana", session=0)
    return ledger


@pytest.mark.parametrize(
    ("viewpoint", "earned"),
    [
        ({}, 123),
        ({"session": 0}, 3),
        ({"session": 1}, 23),
        ({"session": 1, "as_then": True}, 11),
        ({"session": 2, "as_then": True}, 123),
        ({"as_recorded": 7}, 111),
        ({"as_recorded": 8}, 121),
        ({"as_recorded": 8, "session": 1}, 21),
        ({"as_recorded": 3, "session": 2}, 1),
        ({"entry": 3}, 1),
        ({"entry": 5}, 23),
        ({"entry": 8}, 23),
        ({"entry": 9}, 3),
        ({"entry": 5, "as_recorded": 7}, 11),
    ],
)
def test_a_viewpoint_cuts_by_record_then_corrects_then_cuts_by_place(corrected, viewpoint, earned):
    assert corrected.sheet("Ana", **viewpoint).xp.earned == earned
    assert corrected.status(**viewpoint).characters[0].xp.earned == earned
    assert corrected.statement("Ana", **viewpoint).rows[-1].available == earned
    awards = corrected.log(kind="xp-awarded", **viewpoint).entries
    assert sum(int(award.summary.split()[1]) for award in awards) == earned


def test_as_recorded_takes_the_whole_batch(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    to_ana = number(ledger.award(5, party=True))
    assert ledger.sheet("Bo", as_recorded=to_ana).xp.earned == 5
    assert ledger.sheet("Bo", entry=to_ana).xp.earned == 0


@pytest.mark.parametrize(
    ("moment", "earned"),
    [
        ("2026-03-14 19:05", 11),
        ("2026-03-14T19:04:59", 1),
        ("2026-03-14 20:05+01:00", 11),
        (datetime(2026, 3, 14, 19, 7, tzinfo=UTC), 111),
        ("2026-03-14", 123),
        (date(2026, 3, 14), 123),
    ],
)
def test_as_recorded_takes_a_date_and_time(corrected, moment, earned):
    assert corrected.sheet("Ana", as_recorded=moment).xp.earned == earned


@pytest.mark.parametrize("viewpoint", [{}, {"session": 2}, {"entry": 7}, {"day": 1}])
def test_an_as_recorded_view_never_changes(corrected, viewpoint):
    def reports():
        then = {"as_recorded": 9, **viewpoint}
        sheets = corrected.status(**then), corrected.statement("Ana", **then)
        return *sheets, corrected.audit(**then), corrected.log(all=True, **then)

    before = reports()
    corrected.character_rename("Ana", "Anna")
    soldier(corrected, "Ana")
    corrected.dispute_open(5, "Too much")
    corrected.rules_adopt(None, {"calendar.hours_per_day": 10})
    assert reports() == before
    for _ in range(12):
        corrected.undo()
    assert corrected.character_list() == []
    assert reports() == before


def test_what_happens_at_midnight_belongs_to_the_next_day(ledger):
    soldier(ledger, xp=6, credits=100)
    hypno(ledger)
    ledger.advance("5d")
    ledger.award(1, "Ana")
    ledger.advance("3d")
    fifth, sixth = (ledger.sheet("Ana", day=day) for day in (5, 6))
    assert (fifth.skills["Beam Weapons"], fifth.xp.held, fifth.xp.earned) == (1, 6, 6)
    assert (sixth.skills["Beam Weapons"], sixth.xp.held, sixth.xp.earned) == (2, 0, 7)


def test_a_day_may_lie_inside_an_advance(ledger):
    technician(ledger)
    patched(ledger, severity="total", time_roll=3)
    ledger.session_start()
    ledger.advance("9d", rolls=[99, 20])
    states = [item(ledger, day=day).state for day in range(1, 6)]
    assert states == ["under-repair", "patched", "patched", "broken", "broken"]
    assert [item(ledger, day=day).next_check.chance for day in (2, 3)] == [10, 20]
    status = ledger.status(day=3)
    assert (status.session, status.clock.reading) == (1, "day 3, 19:59")


def test_the_clock_just_after_a_consequence_is_the_consequences(ledger):
    soldier(ledger, xp=6, credits=100)
    hypno(ledger)
    finish = ledger.advance("9d").entries[1]
    assert ledger.status(entry=finish.number).clock.minutes == 6000


def test_a_character_is_not_there_before_they_were_made(corrected):
    soldier(corrected, "Bo")
    assert error(corrected.sheet, "Bo", session=1).code == "unknown-name"
    assert [sheet.name for sheet in corrected.status(as_recorded=9).characters] == ["Ana"]


@pytest.mark.parametrize(
    ("viewpoint", "code"),
    [
        ({"session": 3}, "unknown-session"),
        ({"day": 2}, "unknown-day"),
        ({"day": 0}, "bad-amount"),
        ({"entry": 10}, "unknown-entry"),
        ({"entry": 8, "as_recorded": 7}, "unknown-entry"),
        ({"as_recorded": "last Tuesday"}, "bad-time"),
        ({"as_recorded": "2026-03-13"}, "bad-time"),
        ({"session": 1, "day": 1}, "usage"),
        ({"as_then": True}, "usage"),
        ({"session": 1, "as_then": True, "as_recorded": 3}, "usage"),
    ],
)
def test_a_viewpoint_that_is_not_there_is_refused(corrected, viewpoint, code):
    assert error(corrected.status, **viewpoint).code == code


def test_a_name_finds_whoever_had_it_then_if_its_new_holder_had_not_come(ledger):
    soldier(ledger, "Ana", xp=5)
    ledger.session_start()
    ledger.character_rename("ana", "Cleo")
    soldier(ledger, "Ana")
    assert ledger.sheet("ana", session=0).xp.earned == 5
    assert ledger.sheet("ana").xp.earned == 0
