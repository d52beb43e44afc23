"""A correction reaches pupils, the owners of what a mechanic repaired, and receivers of items."""

import pytest

from tests.support.downtime import broken, item, kinds, patched, technician
from tests.support.refusals import findings
from tests.support.table import number, soldier


def taught(ledger, pupil, teacher):
    return number(ledger.train_start(pupil, "beam", method="teacher", teacher=teacher))


def test_a_teachers_voided_level_reaches_the_pupil_and_the_pupils_pupil(ledger):
    soldier(ledger, "Master")
    soldier(ledger, xp=6)
    soldier(ledger, "Bo", xp=3, skills=["thrown", "melee"])
    level = number(ledger.grant("Master", "beam", to=3))
    start = taught(ledger, "Ana", "Master")
    ledger.advance("1mo")
    second = taught(ledger, "Bo", "Ana")
    ledger.advance("1mo")
    assert findings(ledger.void, level) == [(start, "teacher"), (second, "teacher")]
    changes = ledger.void(level, cascade=True).changes
    assert sorted(change.character for change in changes) == ["Ana", "Bo", "Master"]
    sheets = [(s.skills.get("Beam Weapons"), s.xp.available) for s in ledger.character_list()]
    assert sheets == [(1, 6), (None, 3), (1, 0)]
    assert ledger.status().clock.minutes == 2 * 40 * 1200


def test_a_teachers_lost_award_reaches_the_pupil_through_the_cascade(ledger):
    soldier(ledger, "Master", xp=15)
    soldier(ledger, xp=6)
    ledger.buy("Master", "beam")
    ledger.buy("Master", "beam")
    taught(ledger, "Ana", "Master")
    ledger.amend(3, xp=14, cascade=True)
    assert ledger.sheet("Ana").training is None


def test_a_teachers_level_counts_where_the_course_starts(ledger):
    soldier(ledger, "Master")
    soldier(ledger, xp=6)
    level = number(ledger.grant("Master", "beam", to=3))
    start = taught(ledger, "Ana", "Master")
    ledger.void(number(ledger.grant("Master", "beam", to=4)))
    ledger.grant("Master", "beam", to=5)
    assert findings(ledger.void, level) == [(start, "teacher")]


@pytest.mark.parametrize(
    ("method", "what"), [("lower", {"skill": "beam", "to": 1}), ("character_retire", {})]
)
def test_a_teachers_backdated_loss_is_refused_or_else_found_by_the_audit(ledger, method, what):
    soldier(ledger, "Master")
    soldier(ledger, xp=6)
    ledger.grant("Master", "beam", to=3)
    start = taught(ledger, "Ana", "Master")
    lose = getattr(ledger, method)
    assert [entry for entry, _ in findings(lose, "Master", **what, before=start)] == [start]
    lose("Master", **what, before=start, ruling="It was so")
    assert [finding.entry for finding in ledger.audit().ruled] == [start]


def test_a_mechanics_voided_skill_reaches_the_repair_and_its_checks(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    skill = number(ledger.grant("Bo", "technician", to=1))
    repair = patched(ledger, "Ana", mechanic="Bo")
    ledger.advance("21h", rolls=[99])
    assert findings(ledger.void, skill) == [(repair, "unskilled")]
    assert ledger.void(skill, cascade=True).count == 3
    assert item(ledger, "Ana").condition == "broken (major)"


@pytest.mark.parametrize(("roll", "state"), [(50, "under-repair"), (51, "broken")])
def test_a_mechanics_voided_level_matters_only_if_the_roll_needed_it(ledger, roll, state):
    soldier(ledger)
    technician(ledger)
    level = number(ledger.grant("Kat", "technician", to=2))
    patched(ledger, "Ana", mechanic="Kat", roll=roll)
    ledger.void(level, cascade=True)
    assert item(ledger, "Ana").state == state


def test_a_toolkit_that_was_handed_on_reaches_the_repairs_made_with_it(new_ledger):
    ledger = new_ledger(settings={"repair.needs_toolkit": True})
    soldier(ledger)
    soldier(ledger, "Bo")
    technician(ledger)
    toolkit = number(ledger.item_add("Bo", "Toolkit", for_="technician"))
    ledger.item_give("Bo", "Toolkit", "Kat")
    repair = patched(ledger, "Ana", mechanic="Kat")
    assert findings(ledger.amend, toolkit, skill="computer") == [(repair, "equipment")]


def test_a_mechanic_is_equipped_until_the_last_toolkit_goes(new_ledger):
    ledger = new_ledger(settings={"repair.needs_toolkit": True})
    soldier(ledger)
    technician(ledger)
    ledger.item_add("Kat", "Spanners", for_="technician")
    spare = number(ledger.item_add("Kat", "Toolkit", for_="technician"))
    ledger.item_give("Kat", "Spanners", "Ana")
    repair = patched(ledger, "Ana", mechanic="Kat")
    assert ledger.audit().findings == []
    assert findings(ledger.void, spare) == [(repair, "equipment")]


def test_a_voided_item_is_taken_from_everyone_it_was_handed_to(ledger):
    for name in "Ana", "Bo", "Cy":
        soldier(ledger, name)
    added = number(ledger.item_add("Ana", "Car"))
    given = number(ledger.item_give("Ana", "Car", "Bo"))
    ledger.item_give("Bo", "Car", "Cy")
    ledger.breakdown("Cy", "Car", severity="minor")
    assert findings(ledger.void, added, ruling="Even so") == [
        (given + step, "orphaned") for step in range(3)
    ]
    assert ledger.void(added, cascade=True).count == 4
    assert [sheet.items for sheet in ledger.character_list()] == [{}, {}, {}]


def test_a_voided_handover_returns_the_item(ledger):
    soldier(ledger)
    technician(ledger)
    ledger.item_add("Kat", "Car")
    given = number(ledger.item_give("Kat", "Car", "Ana"))
    breakdown = number(ledger.breakdown("Ana", "Car", severity="minor"))
    assert findings(ledger.void, given) == [(breakdown, "orphaned")]
    ledger.void(given, cascade=True)
    assert (item(ledger).state, ledger.sheet("Ana").items) == ("working", {})


def test_a_correction_to_an_items_past_travels_with_it(ledger):
    soldier(ledger)
    technician(ledger)
    breakdown = broken(ledger)
    ledger.item_give("Kat", "Car", "Ana")
    assert kinds(ledger.void(breakdown)) == ["entry-voided", "item-given"]
    assert item(ledger, "Ana").state == "working"


def test_a_repair_that_was_really_in_a_shop_reaches_the_receivers_checks(ledger):
    soldier(ledger)
    technician(ledger)
    repair = patched(ledger)
    ledger.item_give("Kat", "Car", "Ana")
    ledger.advance("21h", rolls=[10])
    ledger.amend(repair, field=False)
    assert item(ledger, "Ana").state == "working"


def test_a_weapon_that_is_voided_reaches_the_skill_that_its_receiver_bought(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    ledger.character_add("Uma")
    ledger.award(3, "Uma")
    ledger.item_add("Tam", "Sword", for_="melee")
    given = number(ledger.item_give("Tam", "Sword", "Uma"))
    purchase = number(ledger.buy("Uma", "melee"))
    assert findings(ledger.void, given) == [(purchase, "equipment")]
