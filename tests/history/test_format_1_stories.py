"""Stories that were corrected the old way stay as they are until a change reaches them.

`tests/store/format_1/corrected/play.txt` has what was typed.
"""

import lzma
from pathlib import Path

import pytest

from tests.support.downtime import item
from tests.support.old_campaigns import OldCampaign
from tests.support.refusals import error, findings
from xpledger import Ledger


@pytest.fixture
def ledger(location, xp):
    OldCampaign("1/corrected").lay_out(location)
    with Ledger.open(location, dice=lambda sides: min(35, sides)) as ledger:
        yield ledger
        assert ledger.verify().problems == []


def entry(ledger, name, words):
    """The first of a character's entries, or of anyone's, whose summary has some words."""
    return next(e.number for e in ledger.log(name, limit=0).entries if words in e.summary)


def sheets(ledger, but=None):
    days = ({"day": day} for day in range(1, 48, 4))
    views = (ledger.status(**viewpoint) for viewpoint in ({}, *days))
    return [sheet for view in views for sheet in view.characters if sheet.name != but]


def test_a_change_that_reaches_no_course_or_item_leaves_them_all(ledger):
    before = sheets(ledger)
    for name in ("Dee", "Klik", "Zoë", "Sarge", "Pip"):
        first = ledger.log(name, limit=0).entries
        later = list(first)[1].number
        outcome = ledger.credits_add(5, name, before=later, reprice=True, cascade=True)
        assert outcome.count == 1
        ledger.void(outcome.entries[0].number, reprice=True, cascade=True)
    assert sheets(ledger) == before


def test_renumbering_the_game_sessions_leaves_them_all(ledger):
    before = sheets(ledger)
    ledger.session_start(before=entry(ledger, "Klik", "Got Skimmer"))
    ledger.session_merge(3, reprice=True, cascade=True)
    assert sheets(ledger) == before


def test_a_patch_that_was_never_checked_is_checked_once_a_change_reaches_it(ledger):
    before, repair = sheets(ledger, but="Dee"), entry(ledger, "Dee", "Field repair of Winch")
    assert item(ledger, "Dee", "Winch", day=30).next_check.chance == 10
    ledger.amend(repair, time_roll=2, check_rolls=[100] * 7)
    assert item(ledger, "Dee", "Winch", day=30).next_check.chance == 70
    assert sheets(ledger, but="Dee") == before


def test_a_course_that_never_finished_does_once_a_change_reaches_it(ledger):
    start = entry(ledger, "Dee", "Began training for Computer")
    cancelled = entry(ledger, "Dee", "Cancelled")
    terms = {"method": "practice", "takes": "6d"}
    assert findings(ledger.amend, start, **terms) == [(cancelled, "orphaned")]
    ledger.amend(start, **terms, cascade=True)
    assert ledger.sheet("Dee").skills["Computer"] == 1


def test_a_finish_that_opens_its_batch_was_typed_and_any_other_is_derived(ledger):
    finishes = [e for e in ledger.log("Pip", limit=0).entries if e.kind == "training-finished"]
    by_itself, typed = (finish.number for finish in finishes)
    assert error(ledger.void, by_itself).code == "derived"
    assert ledger.void(typed).entries[1].kind == "training-finished"


def test_like_awards_of_one_batch_are_a_party_award(ledger):
    suggestion, *_ = ledger.void(entry(ledger, "Sarge", "Retired")).suggestions
    assert (suggestion.arguments["xp"], suggestion.arguments["note"]) == (3, "Without Sarge")


def test_a_repairs_severity_was_the_items_if_the_two_were_equal(ledger):
    ledger.amend(entry(ledger, "Sarge", "Jeep broke down"), severity="major")
    assert "(major)" in ledger.show(entry(ledger, "Sarge", "Field repair")).summary


def test_an_adoption_is_settings_alone_only_if_they_give_its_rules(ledger):
    # The first holds a multiplier from an adoption that was voided, so it is a whole ruleset.
    whole = entry(ledger, None, "days per month")
    ledger.rules_adopt(None, {"breakdown.step": 20}, before=whole)
    assert (ledger.rules_show().breakdown.step, ledger.rules_show().levels.outside_multiplier) == (
        10,
        3,
    )
    ledger.void(whole, reprice=True)
    rules = ledger.rules_show()
    assert (rules.breakdown.step, rules.levels.outside_multiplier) == (20, 2)
    assert (rules.calendar.hours_per_day, rules.calendar.days_per_month) == (24, 40)


def test_its_retirement_cancels_nothing_and_brings_no_finding_even_when_amended(ledger):
    before, audit = ledger.sheet("Sarge"), ledger.audit()
    ledger.amend(entry(ledger, "Sarge", "Awarded 9"), xp=10)
    ledger.advance("1min", before=entry(ledger, "Sarge", "Retired"))
    assert ledger.sheet("Sarge").skills == before.skills
    assert len(ledger.audit().findings) == len(audit.findings)


def test_a_change_of_the_clock_puts_all_that_follows_right(ledger):
    ledger.advance("1min", before=entry(ledger, "Klik", "Got Skimmer"), reprice=True, cascade=True)
    for day in range(1, 48):
        status = ledger.status(day=day)
        for sheet in status.characters:
            due = [course.ends for course in sheet.courses]
            due += (each.next_check.at for each in sheet.items.values() if each.next_check)
            assert all(moment.minutes > status.clock.minutes for moment in due)
    assert "orphaned" not in [finding.code for finding in ledger.audit().findings]


def test_a_derived_entry_counts_as_typed_for_as_long_as_it_has_a_ruling(tmp_path):
    """Format 1 recorded this campaign. Ana began a course of 5 days, which finished in entry 5, the
    first of two advances of 9 days. Then came `amend 5 --takes 2d --ruling "A quick study"`.
    """
    stored = Path(__file__).with_name("ruled_finish.xpl.xz").read_bytes()
    (path := tmp_path / "ruled.xpl").write_bytes(lzma.decompress(stored))
    with Ledger.open(path) as ledger:
        [early] = ledger.audit().ruled
        ledger.amend(5, takes="3d", ruling="Still quick")
        assert ledger.sheet("Ana", day=4).skills["Beam Weapons"] == 2
        ledger.undo()
        ledger.void(early.ruling_entry)
        assert [ledger.sheet("Ana", day=day).skills["Beam Weapons"] for day in (5, 6)] == [1, 2]
        assert ledger.audit().findings == []
