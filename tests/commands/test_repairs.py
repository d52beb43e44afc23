import random
from collections import Counter
from functools import partial

import pytest

from tests.support.downtime import broken, item, kinds, patched, technician, timetable
from tests.support.refusals import error, refusal
from tests.support.table import soldier
from xpledger.domain.dice import Roll


@pytest.fixture
def kat(ledger):
    technician(ledger, credits=100)
    return ledger


@pytest.mark.parametrize(
    ("kind", "skill", "level", "best"),
    [
        ("machine", "technician", 2, 60),
        ("gear", "technician", 2, 60),
        ("weapon", "technician", 2, 60),
        ("computer", "computer", 3, 70),
        ("robot", "robotics", 4, 50),
        ("machine", "technician", 6, 95),
    ],
)
def test_a_repair_succeeds_at_or_under_its_chance_but_never_from_96(
    ledger, kind, skill, level, best
):
    soldier(ledger, "Kat")
    broken(ledger, kind=kind, level=3)
    assert refusal(ledger.repair, "Kat", "Car", field=True).code == "unskilled"
    ledger.grant("Kat", skill, to=level)
    for roll, state in (best + 1, "broken"), (best, "patched"):
        ledger.repair("Kat", "Car", field=True, roll=roll, time_roll=1)
        ledger.advance("1h")
        assert item(ledger).state == state


@pytest.mark.parametrize(("severity", "minutes"), [("minor", 7), ("major", 420), ("total", 4200)])
def test_the_severity_sets_the_time_under_repair(kat, severity, minutes):
    broken(kat, severity=severity)
    kat.repair("Kat", "Car", field=False, time_roll=7)
    assert kat.advance(f"{minutes - 1}min").happenings == []
    assert (item(kat).state, item(kat).repair_ends.minutes) == ("under-repair", minutes)
    assert [each.clock.minutes for each in kat.advance("1min").happenings] == [minutes]
    assert item(kat).state == "working"


def test_every_roll_is_recorded_with_its_chance_and_whether_it_was_given(new_ledger):
    ledger = new_ledger(dice={10: 4, 100: 77}.get)
    technician(ledger)
    broken(ledger)
    attempt = ledger.repair("Kat", "Car", field=True, roll=12).entries[0]
    assert attempt.rolls == (Roll(12, True, 50), Roll(4, False))
    assert attempt.working == "40 + 10 x 1 (Technician) = 50"
    checks = ledger.advance("44h", rolls=[11]).entries[1:]
    assert [check.rolls for check in checks] == [(Roll(11, True, 10),), (Roll(77, False, 20),)]


def test_a_shops_own_mechanic_needs_no_roll_and_the_repair_never_fails(ledger):
    soldier(ledger, "Kat", credits=30)
    broken(ledger)
    assert refusal(ledger.repair, "Kat", "Car", field=False, fee=31).code == "credits"
    for roll in (0, 100):
        outcome = ledger.repair("Kat", "Car", field=False, fee=30, roll=roll, dry_run=not roll)
        assert f"Unused rolls, which were not needed: {roll}." in outcome.notices
    assert kinds(ledger.advance("9y")) == ["clock-advanced"]
    assert (item(ledger).state, ledger.sheet("Kat").credits) == ("working", 0)


def test_a_named_mechanic_rolls_even_in_a_shop_and_the_owner_pays(kat):
    soldier(kat, credits=40)
    broken(kat, "Ana")
    kat.repair("Ana", "Car", field=False, mechanic="Kat", roll=51, fee=40)
    kat.advance("1d")
    assert item(kat, "Ana").condition == "broken (major)"
    assert [sheet.credits for sheet in kat.character_list()] == [0, 100]


def test_checks_count_from_the_end_of_the_repair_and_rise_by_ten(kat):
    patched(kat, time_roll=3)
    assert kinds(kat.advance("22h59min")) == ["clock-advanced"]
    for chance in 10, 20, 30:
        assert item(kat).next_check.chance == chance
        check = kat.advance("20h", rolls=[chance + 1]).entries[1]
        assert check.clock.minutes == 180 + chance * 120
    kat.advance("20h", rolls=[40])
    assert item(kat).state == "broken"


def test_the_tenth_check_breaks_the_item_even_on_100(kat):
    patched(kat)
    assert kinds(kat.advance("1y", rolls=10 * [100]))[1:] == [
        *9 * ["patch-held"],
        "equipment-broke-down",
    ]


def test_the_share_of_patched_items_broken_by_each_check_follows_the_rule(new_ledger):
    ledger = new_ledger(dice=partial(random.Random(4).randint, 1))
    technician(ledger)
    for each in range(100):
        patched(ledger, item=f"Pump {each}")
    broke_at = Counter()
    for _ in range(40):
        entries = ledger.advance("11d", dry_run=True).entries
        broke_at.update(
            e.clock.minutes // 1200 for e in entries if e.kind == "equipment-broke-down"
        )
    shares = [sum(broke_at[n] for n in range(check + 1)) / 4000 for check in range(1, 11)]
    rule = [0.1, 0.28, 0.496, 0.6976, 0.8488, 0.9395, 0.9819, 0.9964, 0.9996, 1]
    # Three standard errors at the widest: 3 x sqrt(0.25 / 4000).
    assert shares == pytest.approx(rule, abs=0.024)
    assert shares[-1] == 1


def test_a_breakdown_that_happens_by_itself_waits_for_its_severity(kat):
    patched(kat)
    kat.advance("21h", rolls=[10])
    assert item(kat).condition == "broken (severity not yet ruled)"
    assert error(kat.repair, "Kat", "Car", field=True).code == "missing-terms"
    assert kinds(kat.breakdown("Kat", "Car", severity="total")) == ["severity-ruled"]
    assert refusal(kat.breakdown, "Kat", "Car", severity="minor").code == "orphaned"
    kat.repair("Kat", "Car", field=True, time_roll=1)
    assert item(kat).repair_ends.minutes == 31 * 60


def test_a_new_field_repair_restarts_the_count(kat):
    patched(kat)
    kat.advance("50h", rolls=[99, 99])
    assert refusal(kat.repair, "Kat", "Car", field=True, ruling="Even so").code == "orphaned"
    kat.breakdown("Kat", "Car", severity="major")
    kat.repair("Kat", "Car", field=True, roll=1, time_roll=2)
    check = item(kat).next_check
    assert (check.chance, check.at.minutes) == (10, 72 * 60)


@pytest.mark.parametrize(("severity", "minutes"), [(None, 5), ("total", 3000)])
def test_a_patched_item_goes_to_a_shop_as_a_minor_repair_by_default(kat, severity, minutes):
    patched(kat)
    kat.advance("1h")
    kat.repair("Kat", "Car", field=False, severity=severity, time_roll=5)
    assert item(kat).repair_ends.minutes == 60 + minutes
    assert kinds(kat.advance("1y")) == ["clock-advanced"]
    assert item(kat).state == "working"


def test_nothing_is_checked_during_a_failed_repair_of_a_patched_item(kat):
    patched(kat)
    kat.advance("1h")
    kat.repair("Kat", "Car", field=False, mechanic="Kat", severity="total", roll=99, time_roll=5)
    assert kinds(kat.advance("50h")) == ["clock-advanced"]
    assert (item(kat).state, item(kat).next_check.chance) == ("patched", 10)


def test_a_working_item_needs_no_repair_and_one_under_repair_is_left_alone(kat):
    kat.item_add("Kat", "Rope")
    patched(kat, roll=99)
    for field in True, False:
        assert "needs no repair" in str(refusal(kat.repair, "Kat", "Rope", field=field))
        assert "under repair" in str(refusal(kat.repair, "Kat", "Car", field=field))
    assert "under repair" in str(refusal(kat.breakdown, "Kat", "Car", severity="minor"))


def test_a_patch_travels_with_the_item_and_ends_when_it_is_removed(kat):
    soldier(kat)
    patched(kat)
    kat.advance("21h", rolls=[99])
    kat.item_give("Kat", "Car", "Ana")
    outcome = kat.advance("20h", rolls=[21])
    assert (timetable(outcome)[1], outcome.entries[1].character) == ((2460, "patch-held"), "Ana")
    kat.item_remove("Ana", "Car")
    assert kinds(kat.advance("1y")) == ["clock-advanced"]


def test_one_owner_cannot_have_two_items_of_one_name(kat):
    soldier(kat)
    kat.item_add("Kat", "Car")
    kat.item_add("Ana", "car")
    assert "already has an item" in str(refusal(kat.item_add, "Kat", "CAR"))
    assert "already has an item" in str(refusal(kat.item_give, "Ana", "car", "Kat"))


def test_a_robot_needs_its_level(kat):
    assert error(kat.item_add, "Kat", "Servo", kind="robot").code == "missing-terms"


def test_the_rules_can_require_a_toolkit_in_the_field(kat):
    kat.rules_adopt(None, {"repair.needs_toolkit": True})
    broken(kat)
    kat.item_add("Kat", "Robcomkit", for_="computer")
    assert refusal(kat.repair, "Kat", "Car", field=True).code == "equipment"
    kat.item_add("Kat", "Techkit", for_="technician")
    assert kinds(kat.repair("Kat", "Car", field=True)) == ["equipment-repaired"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"roll": -1}, "bad-amount"),
        ({"roll": 101}, "bad-amount"),
        ({"time_roll": 11}, "bad-amount"),
        ({"takes": "1h"}, "usage"),
        ({"severity": "grave"}, "unknown-name"),
    ],
)
def test_an_impossible_repair_is_refused(kat, options, code):
    broken(kat)
    assert error(kat.repair, "Kat", "Car", field=True, **options).code == code


def test_with_no_repair_rolls_the_referee_names_the_time_and_the_repair_holds(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Kat")
    broken(ledger)
    assert error(ledger.repair, "Kat", "Car", field=True).code == "missing-terms"
    assert ledger.repair("Kat", "Car", field=True, takes="1d").entries[0].rolls == ()
    assert item(ledger).repair_ends.minutes == 24 * 60
    assert kinds(ledger.advance("1y")) == ["clock-advanced"]
    assert item(ledger).state == "working"


def test_a_house_rule_may_let_a_patch_be_renewed(kat):
    patched(kat)
    kat.advance("21h", rolls=[99])
    assert item(kat).next_check.chance == 20
    kat.rules_adopt(settings={"repair.patch_again": True})
    kat.repair("Kat", "Car", field=True, roll=1, time_roll=1)
    assert item(kat).next_check.chance == 10


@pytest.mark.parametrize(("roll", "state"), [(80, "working"), (81, "broken")])
def test_a_house_rule_may_make_the_shops_own_mechanic_roll(kat, roll, state):
    kat.rules_adopt(settings={"repair.shop_chance": 80})
    broken(kat)
    kat.repair("Kat", "Car", field=False, roll=roll, time_roll=1)
    kat.advance("1h")
    assert item(kat).state == state


def test_a_repair_goes_with_its_mechanic_under_rules_that_ask_for_no_skill(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana")
    mechanic = ledger.character_add("Bo").entries[0].number
    ledger.item_add("ana", "Cart")
    ledger.breakdown("ana", "cart", severity="minor")
    ledger.repair("ana", "cart", field=True, mechanic="bo", takes="1h")
    assert refusal(ledger.void, mechanic).code == "orphaned"
    ledger.void(mechanic, cascade=True)
    assert ledger.sheet("ana").items["Cart"].state == "broken"
