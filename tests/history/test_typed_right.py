"""After a correction, the story is what it would be if it had been typed right the first time."""

import pytest

from tests.support.downtime import broken, hypno, item, kinds, patched, technician, timetable
from tests.support.refusals import error, findings, follow, listed, offered, refusal
from tests.support.table import number, soldier
from xpledger.history.remedies import Remedies

DAY = 1200


@pytest.fixture
def ledger(new_ledger):
    """Every d100 that is not given is a 35, so a patch fails its fourth check."""
    ledger = new_ledger(dice=lambda sides: min(35, sides))
    soldier(ledger, xp=40, credits=500)
    technician(ledger, credits=500)
    return ledger


def beam(ledger, **viewpoint):
    sheet = ledger.sheet("Ana", **viewpoint)
    return sheet.skills["Beam Weapons"], sheet.xp.available


def test_a_shorter_advance_leaves_a_later_purchase_standing(ledger):
    hypno(ledger)
    long = number(ledger.advance("20d"))
    ledger.advance("10d")
    ledger.buy("Ana", "beam")
    ledger.amend(long, takes="2d")
    assert [beam(ledger, day=day) for day in (4, 6, 13)] == [(1, 34), (2, 34), (3, 25)]


def test_a_shorter_advance_moves_a_breakdown_with_its_rolls(ledger):
    patched(ledger)
    long = number(ledger.advance("20d", rolls=[90, 90, 5]))
    ledger.advance("5d")
    ledger.repair("Kat", "Car", field=False, severity="major", fee=200, time_roll=1)
    ledger.amend(long, takes="2d")
    assert [item(ledger, day=day).state for day in (3, 4)] == ["patched", "broken"]
    assert (item(ledger).state, ledger.sheet("Kat").credits) == ("under-repair", 300)


def test_a_longer_advance_checks_a_patch_that_was_touched_later(ledger):
    patched(ledger)
    brief = number(ledger.advance("1h"))
    shop = number(ledger.repair("Kat", "Car", field=False, time_roll=1))
    refused = refusal(ledger.amend, brief, takes="30d")
    assert listed(refused.findings) == [(shop, "orphaned")]
    assert offered(refused)[0] == ("amend", {"entry": shop, "severity": "minor"})
    follow(ledger, refused.suggestions[0])
    ledger.amend(brief, takes="30d")
    assert item(ledger, day=25).condition == "broken (severity not yet ruled)"


def test_a_longer_advance_finishes_a_course_that_was_cancelled_later(ledger):
    hypno(ledger)
    brief = number(ledger.advance("1d"))
    cancelled = number(ledger.train_cancel("Ana"))
    assert findings(ledger.amend, brief, takes="30d") == [(cancelled, "orphaned")]
    ledger.amend(brief, takes="30d", cascade=True)
    assert (beam(ledger, day=25), ledger.sheet("Ana", day=25).training) == ((2, 34), None)


@pytest.mark.parametrize(("roll", "state"), [(50, "patched"), (51, "broken")])
def test_a_repair_that_was_really_in_the_field_has_its_success_rolled(new_ledger, roll, state):
    ledger = new_ledger(dice=lambda sides: roll)
    technician(ledger)
    broken(ledger)
    shop = number(ledger.repair("Kat", "Car", field=False, time_roll=1))
    ledger.advance("2h")
    assert ledger.amend(shop, field=True).entries[0].rolls[0].value == roll
    assert item(ledger).state == state


def test_a_forgotten_purchase_is_paid_for_once_at_each_level(ledger):
    ledger.session_start()
    later = number(ledger.buy("Ana", "beam"))
    refused = refusal(ledger.buy, "Ana", "beam", session=0)
    assert listed(refused.findings) == [(later, "level-skipped")]
    follow(ledger, refused.suggestions[0])
    assert (beam(ledger, session=0), beam(ledger)) == ((2, 34), (3, 25))


def test_a_course_asks_for_a_number_of_levels(ledger):
    start = hypno(ledger)
    ledger.advance("5d")
    ledger.buy("Ana", "beam", before=start, reprice=True)
    assert beam(ledger) == (3, 25)


def test_a_price_that_differed_from_the_one_due_was_typed(ledger):
    discount = number(ledger.buy("Ana", "beam", paid=4, ruling="A discount"))
    ledger.buy("Ana", "melee", paid=6)
    ledger.amend(2, psa="tech", skill="melee=technician", reprice=True, ruling="Still")
    assert ledger.show(discount).summary == "Bought Beam Weapons 2 for 4 XP"
    assert ledger.sheet("Ana").xp.spent == 4 + 6


def test_a_price_that_was_the_one_due_is_repriced(ledger):
    ledger.buy("Ana", "beam", paid=6)
    ledger.amend(2, psa="tech", skill="melee=technician", reprice=True)
    assert ledger.sheet("Ana").xp.spent == 12


def test_a_grant_or_a_lowering_asks_for_that_level(ledger):
    granted = number(ledger.grant("Ana", "beam", to=4))
    ledger.session_start()
    ledger.lower("Ana", "beam", to=3)
    ledger.buy("Ana", "beam", before=granted, reprice=True)
    assert (beam(ledger, session=0), beam(ledger)) == ((4, 34), (3, 34))


def test_an_advance_keeps_its_minutes_and_never_stops_at_a_breakdown_again(ledger):
    patched(ledger)
    check = ledger.advance("9d", rolls=[99, 1], stop_at_breakdown=True).entries[1].number
    for roll in (1, 99):
        ledger.amend(check, roll=roll)
        assert ledger.status().clock.minutes == 60 + 2 * DAY


def test_a_chance_follows_only_when_it_is_repriced(ledger):
    repair = patched(ledger, roll=55)
    ledger.advance("1h")
    granted = number(ledger.grant("Kat", "technician", to=2, before=repair))
    assert item(ledger).state == "broken"
    ledger.undo(granted)
    ledger.grant("Kat", "technician", to=2, before=repair, reprice=True)
    assert item(ledger).state == "patched"


def test_an_entry_whose_inputs_are_unchanged_stays_as_it_was_played(ledger):
    repair = patched(ledger, roll=55)
    ledger.grant("Kat", "technician", to=2, before=repair)
    assert kinds(ledger.award(1, "Kat", before=repair, reprice=True)) == ["xp-awarded"]


def test_a_repairs_time_follows_its_breakdown_unless_its_severity_was_named(ledger):
    breakdowns = [broken(ledger, item=name) for name in ("Car", "Van")]
    ledger.repair("Kat", "Car", field=False, time_roll=2)
    ledger.repair("Kat", "Van", field=False, time_roll=2, severity="major")
    for breakdown in breakdowns:
        ledger.amend(breakdown, severity="total")
    assert [item(ledger, name=name).repair_ends.minutes for name in ("Car", "Van")] == [DAY, 120]


def test_a_party_award_asks_for_those_recipients_and_the_missing_one_is_suggested(ledger):
    retirement = number(ledger.character_retire("Kat"))
    ledger.award(5, party=True, note="The well")
    ledger.award(1, "Ana")
    outcome = ledger.void(retirement)
    assert ledger.sheet("Kat").xp.earned == 0
    [suggestion] = outcome.suggestions
    assert follow(ledger, suggestion).entries[0].note == "The well"
    assert ledger.sheet("Kat").xp.earned == 5


def test_a_split_keeps_its_shares_when_a_recipient_was_not_there(ledger):
    award = number(ledger.award(10, party=True, split=True))
    ledger.character_retire("Kat", before=award, cascade=True)
    assert [sheet.xp.earned for sheet in ledger.character_list()] == [45, 0]


def test_a_forgotten_seat_suggests_only_the_awards_of_that_table(ledger):
    soldier(ledger, "Bo")
    ledger.table_seat("Red", "Ana")
    ledger.table_seat("Blue", "Bo")
    red = number(ledger.award(5, table="Red"))
    ledger.award(7, table="Blue")
    outcome = ledger.table_seat("Red", "Kat", before=red)
    assert [arguments["xp"] for _, arguments in offered(outcome)] == [5]
    assert ledger.character_add("Cy", opening=True, before=red).suggestions[1:] == []


def test_voided_settings_are_gone_although_later_ones_were_adopted(ledger):
    slip = number(ledger.rules_adopt(None, {"levels.outside_multiplier": 5}))
    ledger.rules_adopt(None, {"calendar.days_per_month": 30})
    ledger.void(slip)
    rules = ledger.rules_show()
    assert (rules.levels.outside_multiplier, rules.calendar.days_per_month) == (2, 30)


def test_a_ruleset_from_a_file_is_never_loaded_again(ledger, tmp_path):
    file = tmp_path / "house.toml"
    file.write_text('extends = "alpha-dawn"\n[levels]\noutside_multiplier = 4\n')
    slip = number(ledger.rules_adopt(None, {"calendar.days_per_month": 30}))
    ledger.rules_adopt(file)
    rules = ledger.rules_show()
    file.unlink()
    assert ledger.void(slip).count == 1
    assert ledger.rules_show() == rules


def test_a_setting_that_no_longer_applies_is_orphaned(ledger):
    hawks = number(ledger.rules_adopt("knight-hawks"))
    setting = number(ledger.rules_adopt(None, {"skills.Piloting.prerequisites.Astrogation": 1}))
    assert findings(ledger.void, hawks, ruling="Even so") == [(setting, "orphaned")]
    ledger.void(hawks, cascade=True)
    assert ledger.rules_show() == ledger.rules_show(entry=1)


def test_a_ruling_covers_its_finding_when_it_comes_back(ledger):
    small = number(ledger.spend(5, "Ana"))
    loan = number(ledger.spend(40, "Ana", ruling="A loan"))
    ledger.void(small)
    ledger.restore(small)
    audit = ledger.audit()
    assert (audit.findings, listed(audit.ruled)) == ([], [(loan, "overspent")])


def test_a_refusal_lists_every_typed_entry_that_a_cascade_would_void(ledger):
    hypno(ledger)
    ledger.advance("5d")
    ledger.buy("Ana", "beam")
    ledger.award(20, "Kat")
    ledger.train_start("Kat", "beam", method="teacher", teacher="Ana")
    ledger.train_cancel("Kat")
    told = {entry for entry, _ in findings(ledger.amend, 2, credits=0)}
    voided = ledger.amend(2, credits=0, cascade=True).reversed
    assert told == {entry.number for entry in voided if not entry.derived}
    assert len(told) == 4


def test_derived_entries_follow_with_no_option_and_the_outcome_lists_them(ledger):
    hypno(ledger)
    patched(ledger)
    advance = number(ledger.advance("5d", rolls=[1]))
    outcome = ledger.void(advance)
    assert [entry.kind for entry in outcome.reversed if entry.derived] == [
        "equipment-broke-down",
        "training-finished",
    ]
    assert timetable(ledger.restore(advance))[1:] == [
        (60 + DAY, "equipment-broke-down"),
        (5 * DAY, "training-finished"),
    ]


def test_a_derived_entry_cannot_be_corrected_alone_and_the_refusal_points_to_its_cause(ledger):
    start, repair = hypno(ledger), patched(ledger)
    _, check, finish = (entry.number for entry in ledger.advance("5d", rolls=[1]).entries)
    hypno(ledger, skill="melee")
    retirement, cancelled = (entry.number for entry in ledger.character_retire("Ana").entries)
    for entry, cause in (check, repair), (finish, start), (cancelled, retirement):
        for refused in error(ledger.void, entry), error(ledger.amend, entry, before=start):
            assert (refused.code, offered(refused)[0]) == ("derived", ("show", {"entry": cause}))
    assert error(ledger.void, check, start).code == "derived"
    ledger.void(check, repair)
    assert error(ledger.restore, check).code == "derived"


def test_plain_spending_of_another_amount_becomes_a_purchase_when_it_is_repriced(ledger):
    spent = number(ledger.spend(5, "Ana"))
    refused = refusal(ledger.amend, spent, skill="beam")
    assert (refused.code, refused.ways) == (
        "mispriced",
        [(True, False, False), (False, False, True)],
    )
    follow(ledger, refused.suggestions[0])
    assert beam(ledger) == (2, 34)


def test_a_merge_that_would_leave_an_orphan_is_refused(ledger):
    first = number(ledger.session_start())
    award = number(ledger.award(1, "Ana"))
    ledger.session_start()
    ledger.void(first)
    assert findings(ledger.session_merge, 2) == [(award, "orphaned")]


def test_a_merge_is_checked_against_the_most_that_a_game_session_may_bring(ledger):
    ledger.rules_adopt(None, {"awards.session_cap": 45})
    ledger.session_start()
    award = number(ledger.award(6, "Ana"))
    refused = refusal(ledger.session_merge, 1)
    assert listed(refused.findings) == [(award, "award-cap")]
    assert Remedies(cascade=True) in refused.ways
    ledger.session_merge(1, ruling="One long night")
    assert (ledger.audit().findings, beam(ledger, session=0)) == ([], (1, 46))


def test_a_rename_and_an_opening_cannot_give_two_characters_one_name(ledger):
    ledger.session_start()
    ledger.character_rename("Ana", "Anna")
    assert error(ledger.character_add, "Ana", opening=True).code == "name-taken"
    ledger.character_add("Ana", experienced=True)


def test_a_day_that_has_been_played_keeps_its_bounds(ledger):
    ledger.advance("21h")
    ledger.award(1, "Ana")
    before = ledger.status(day=1)
    ledger.rules_adopt(None, {"calendar.hours_per_day": 24})
    ledger.advance("43h")
    assert ledger.status(day=1) == before
    assert [ledger.status(day=day).clock.minutes + 1 for day in (2, 3)] == [40 * 60, 64 * 60]


def test_a_length_of_day_that_was_wrong_from_the_start_redraws_the_days(ledger):
    ledger.advance("30h")
    ledger.amend(1, settings={"calendar.hours_per_day": 24})
    assert ledger.status().clock.reading == "day 2, 06:00"
