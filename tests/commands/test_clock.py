import random
from functools import partial

import pytest
from msgspec.structs import replace

from tests.support.downtime import hypno, item, kinds, patched, technician, timetable
from tests.support.refusals import error
from tests.support.table import soldier
from xpledger import Ledger
from xpledger.store.store import Store


def busy(ledger):
    """Two courses and three patches, whose checks fall together and apart."""
    soldier(ledger, xp=6, credits=100)
    soldier(ledger, "Bo", xp=6)
    technician(ledger)
    patched(ledger, "Bo", "Pump", mechanic="Kat")
    patched(ledger)
    patched(ledger, "Ana", "Winch", mechanic="Kat", time_roll=7)
    hypno(ledger)
    ledger.train_start("Bo", "melee", method="practice", takes="41h")


@pytest.mark.parametrize("seed", range(5))
def test_one_long_advance_equals_many_short_ones(tmp_path, seed):
    def play(steps):
        dice = partial(random.Random(seed).randint, 1)
        with Ledger.init(tmp_path / f"{len(steps)}.xpl", "Test", dice=dice) as ledger:
            busy(ledger)
            told = [e for step in steps for e in ledger.advance(f"{step}min").entries[1:]]
            days = [ledger.status(day=day).clock for day in range(1, 9)]
            states = [item(ledger, day=day) for day in range(1, 9)]
            sheets = [replace(sheet, id="") for sheet in ledger.status().characters]
            return [(e.clock, e.character, e.summary) for e in told], days, states, sheets

    cuts = sorted({60, 1259, 1260, 6000, *random.Random(seed).sample(range(1, 9000), 20)})
    steps = [end - start for start, end in zip([0, *cuts], [*cuts, 9000], strict=True)]
    at_once = play([9000])
    assert len(at_once[0]) >= 5
    assert play(steps) == at_once


def test_given_rolls_go_to_the_checks_in_time_order_and_ties_to_the_older_entry(ledger):
    busy(ledger)
    entries = ledger.advance("41h", rolls=[91, 92, 93, 94, 95]).entries[1:]
    assert [(e.clock.minutes // 60, e.character, [r.value for r in e.rolls]) for e in entries] == [
        (21, "Bo", [91]),
        (21, "Kat", [92]),
        (27, "Ana", [93]),
        (41, "Bo", [94]),
        (41, "Kat", [95]),
        (41, "Bo", []),
    ]


def test_a_course_that_is_older_than_a_patch_goes_first(ledger):
    technician(ledger)
    ledger.award(8, "Kat")
    ledger.train_start("Kat", "computer", method="practice", takes="21h")
    patched(ledger)
    assert kinds(ledger.advance("21h", rolls=[99]))[1:] == ["training-finished", "patch-held"]


def test_rolls_that_were_not_needed_are_reported(ledger):
    technician(ledger)
    patched(ledger)
    outcome = ledger.advance("9d", rolls=[5, 60, 70])
    assert outcome.notices == ["Unused rolls, which were not needed: 60 and 70."]


@pytest.mark.parametrize("roll", [101, -5])
def test_an_impossible_roll_is_refused_even_if_it_would_not_be_used(ledger, roll):
    assert error(ledger.advance, "1d", rolls=[50, roll]).code == "bad-amount"


def test_stopping_at_a_breakdown_completes_all_that_is_due_in_that_minute(ledger):
    busy(ledger)
    outcome = ledger.advance("9d", rolls=[99, 99, 99, 20, 21], stop_at_breakdown=True)
    assert timetable(outcome)[-3:] == [
        (2460, "equipment-broke-down"),
        (2460, "patch-held"),
        (2460, "training-finished"),
    ]
    assert ledger.status().clock.minutes == 2460
    assert outcome.notices == ["Stopped at a breakdown, with 6 days 19 hours to go."]


def test_with_no_breakdown_to_stop_at_the_clock_goes_all_the_way(ledger):
    ledger.advance("9d", stop_at_breakdown=True)
    assert ledger.status().clock.reading == "day 10, 00:00"


@pytest.mark.parametrize(("rules", "minutes"), [("alpha-dawn", 49_260), ("per-level", 44_700)])
def test_the_clock_follows_the_rulesets_calendar(new_ledger, rules, minutes):
    ledger = new_ledger(rules=rules)
    ledger.advance("1mo1d1h")
    assert ledger.status().clock.minutes == minutes


def test_the_clock_cannot_pass_its_limit(ledger):
    ledger.advance("2000y")
    assert error(ledger.advance, "100y").code == "bad-amount"


def test_an_advance_reads_only_the_characters_for_whom_something_falls_due(ledger, monkeypatch):
    busy(ledger)
    ledger.advance("8h")
    read, load = set(), Store.character
    monkeypatch.setattr(Store, "character", lambda *a: read.add((c := load(*a)).name) or c)
    ledger.advance("1h")
    assert read == set()
    ledger.advance("12h")
    assert read == {"Bo", "Kat"}


def test_reading_and_rebuilding_never_roll_again(new_ledger):
    rolls = [99, 1]
    ledger = new_ledger(dice=lambda sides: rolls.pop(0))
    technician(ledger)
    patched(ledger)
    checks = ledger.advance("9d").entries[1:]
    ledger.rebuild()
    [chapter] = ledger.replay()
    assert chapter.entries[-2:] == checks
    assert (item(ledger, day=2).state, item(ledger).state) == ("patched", "broken")
