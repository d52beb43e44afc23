from collections import Counter
from pathlib import Path

import pytest

from tests.support.old_campaigns import OldCampaign
from tests.support.refusals import refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number
from xpledger import Ledger


@pytest.fixture
def capped(new_ledger):
    """The wall clock reads Saturday, 14 March 2026."""
    ledger = new_ledger(rules="plain", settings={"awards.week_cap": 6, "awards.month_cap": 8})
    ledger.character_add("Ana")
    return ledger


def earned_in_month(ledger, day):
    return ledger.caps("ana", date=day)[-1].earned


def why(command, *arguments, **options):
    [finding] = refusal(command, *arguments, **options).findings
    assert finding.code == "award-cap"
    return finding.message


def test_a_week_begins_on_monday_and_a_month_on_its_first_day(capped):
    capped.game_add("Sunday", "ana", date="2026-03-01", reward="6")
    assert "7 XP in the week from 2026-02-23" in why(
        capped.game_add, "Monday", "ana", date="2026-02-23", reward="1"
    )
    assert "9 XP in March 2026" in why(
        capped.game_add, "Last", "ana", date="2026-03-31", reward="3"
    )
    capped.game_add("Monday", "ana", date="2026-03-02", reward="2")
    capped.game_add("April", "ana", date="2026-04-01", reward="6")
    capped.game_add("Yule", "ana", date="2026-12-31", reward="6")
    left = [(cap.period, cap.left) for cap in capped.caps("ana", date="2026-03-03")]
    assert (left, capped.audit().findings) == ([("week", 4), ("month", 0)], [])


def test_an_award_counts_on_its_game_session_s_day_or_else_when_it_was_recorded(capped):
    capped.award(1, "ana")
    capped.session_start(date="2026-01-10")
    capped.award(2, "ana")
    capped.award(4, everyone=True)
    capped.session_start(date="2026-02-10")
    capped.award(3, "ana", session=1)
    months = [earned_in_month(capped, f"2026-0{month}-01") for month in (1, 2, 3)]
    assert months == [5, 0, 5]


def test_an_imported_row_counts_on_its_own_day(capped):
    Path("log.csv").write_text("Date,Character,XP\n2025-05-05,Ana,5\n2025-06-05,Ana,4\n")
    capped.import_("log.csv")
    assert [earned_in_month(capped, day) for day in ("2025-05-01", "2025-06-01")] == [5, 4]


def test_the_day_follows_a_game_session_s_new_date(capped):
    capped.session_start(date="2026-01-05")
    capped.award(5, "ana")
    start = number(capped.session_start(date="2026-02-02"))
    award = number(capped.award(5, "ana"))
    assert refusal(capped.amend, start, date="2026-01-26").findings[0].entry == award
    assert "week from 2026-01-05" in why(capped.session_merge, 2)
    assert "week from 2026-01-05" in why(capped.amend, award, session=1)
    capped.amend(start, date="2026-04-06")
    assert [earned_in_month(capped, day) for day in ("2026-02-01", "2026-04-01")] == [0, 5]
    assert capped.statement("ana").rows[-1].entry == award
    capped.undo()
    assert earned_in_month(capped, "2026-02-01") == 5


def test_the_day_follows_a_game_s_new_date(capped):
    capped.game_add("One", "ana", date="2026-03-02", reward="6")
    second = number(capped.game_add("Two", "ana", date="2026-04-01", reward="6"))
    assert "March 2026" in why(capped.amend, second, date="2026-03-30")
    capped.amend(second, date="2026-03-30", ruling="A double month")
    assert (capped.audit().findings, capped.caps("ana")[-1].left) == ([], 0)


def test_amending_an_award_months_later_leaves_its_day_of_recording(capped):
    award = number(capped.award(3, "ana"))
    capped._now.time = capped._now.time.replace(month=6)
    capped.amend(award, xp=4)
    assert [earned_in_month(capped, day) for day in ("2026-03-01", "2026-06-01")] == [4, 0]


def test_a_new_cap_counts_what_was_earned_before_it(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana")
    ledger.session_start(date="2026-01-05")
    ledger.award(8, "ana")
    ledger.rules_adopt(settings={"awards.month_cap": 8})
    assert "9 XP in January 2026" in why(ledger.award, 1, "ana")


def test_a_new_cap_counts_an_award_of_format_2_on_its_game_session_s_day(location):
    OldCampaign("2/alpha-dawn").lay_out(location)
    with Ledger.open(location) as ledger:
        outcome = ledger.rules_adopt(settings={"awards.month_cap": 9_000})
        assert outcome.entries[-1].stands_for
        months = {each.number: each.played for each in ledger.session_list() if each.played}
        for sheet in ledger.character_list():
            expected = Counter()
            for line in ledger.statement(sheet.id).rows:
                if line.detail.kind == "xp-awarded":
                    day = line.detail.played or months.get(line.detail.session)
                    expected[(day or line.detail.recorded_at.isoformat())[:7]] += line.change
            found = {each: ledger.caps(sheet.id, date=f"{each}-01")[-1].earned for each in expected}
            assert found == expected
        assert ledger.verify().problems == []


def test_an_account_has_no_cap_and_what_is_handed_over_is_not_earned(capped):
    capped.account_add("Purse")
    capped.award(50, "purse")
    capped.give(50, "purse", "ana")
    assert (capped.caps("purse"), earned_in_month(capped, None)) == ([], 0)
