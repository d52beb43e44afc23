import pytest

from tests.importing.forms import write
from xpledger import Refusal

LONG = "Session,Character,XP,Skill,Level"
GRID = "Session,Ana,Zoë Dara"


def changes(ledger, name="ana"):
    return [row.change for row in ledger.statement(name).rows]


def test_a_row_awards_buys_the_next_level_or_spends(party):
    outcome = party.import_(write(LONG, "0,Ana,30,,", "0,Ana,-6,beam weapons,", "0,Ana,-2,,"))
    assert [e.kind for e in outcome.entries] == ["xp-awarded", "skill-purchased", "xp-spent"]
    assert party.sheet("ana").skills["Beam Weapons"] == 2


@pytest.mark.parametrize("spent", ["6", "-6"])
def test_one_row_may_award_and_then_spend(party, spent):
    party.import_(write("Character,Awarded,Spent,Skill", f"Ana,7,{spent},Beam Weapons 2"))
    assert changes(party) == [7, -6]


def test_a_row_may_raise_an_ability(party):
    party.grant("ana", "STR", to=40)
    party.import_(write(LONG, "0,Ana,9,,", "0,Ana,-3,STR,", "0,Ana,-2,Strength,45"))
    assert party.sheet("ana").abilities["STR"] == 45


def test_one_price_may_cover_several_levels_where_the_rules_allow_it(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Ana")
    file = write(LONG, "1,Ana,20,,", "1,Ana,-14,Martial Arts,3")
    ledger.import_(file)
    assert changes(ledger) == [20, -4, -4, -6]
    assert ledger.import_(file).count == 0


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("1,Ana,2.5,,", 'XP: "2.5" is not a whole number'),
        ("1,Zoey,2,,", 'Character: There is no character called "Zoey". Did you mean Zoë Dara?'),
        ("1,,2,,", "Character: The character is missing"),
        ("1,Ana,-6,Beam,", 'Skill: There is no skill called "Beam"'),
        ("1,Ana,6,Beam Weapons,", "XP: Beam Weapons is named, but nothing is spent"),
        ("1,Ana,,Beam Weapons,", "XP: Beam Weapons is named, but nothing is spent"),
        ("1,Ana,-6,Beam Weapons 2,3", "Level: The level is both 2 and 3"),
        ("1,Ana,-6,Beam Weapons,0", "Skill: Beam Weapons 0 cannot be bought"),
        ("1,Ana,-6,,2", "Skill: Level 2 is of no skill"),
        ("1,Ana,-6,DEX,", "XP: Ana has no DEX score"),
        ("1,Ana,1,250,,", "F: The row has more cells than the header"),
    ],
)
def test_a_bad_cell_is_refused_with_its_row_and_column(party, refused, row, complaint):
    assert f"Row 4, column {complaint}" in refused(write("Title", LONG, "", row)).message


def test_bad_cells_and_broken_rules_are_reported_in_one_run(party, refused):
    rows = ["-1,Ana,2.5,,", "1,Ana,9.5,,", "1,Ana,-5,Beam Weapons,", "1,Zoë Dara,-1,,"]
    lines = refused(write(LONG, *rows)).message.splitlines()
    assert lines[0] == "log.csv has 5 problems, so nothing was recorded:"
    assert [line[:5] for line in lines[1:]] == ["Row 2", "Row 2", "Row 3", "Row 4", "Row 5"]
    # Ana's award could not be read, so whether she overspent is not known.
    assert ("mispriced" in lines[4], "overspent" in lines[5]) == (True, True)


def test_as_is_records_the_slips_for_the_audit_to_find_with_their_rows(party, refused):
    file = write(LONG, "1,Ana,20,,", "1,Ana,-5,Medical,", "2,Ana,-18,Beam Weapons,6")
    refusal = refused(file)
    assert isinstance(refusal, Refusal)
    assert refusal.suggestions[0].arguments == {"file": file, "as_is": True}
    party.import_(file, as_is=True)
    slips = [("mispriced", 3), ("level-skipped", 4), ("overspent", 4)]
    assert [(f.code, f.source.row) for f in refusal.findings] == slips
    assert [(f.code, f.source.row) for f in party.audit().findings] == slips


def test_as_is_does_not_excuse_a_bad_cell(party, refused):
    assert refused(write(LONG, "1,Ana,2.5,,"), as_is=True).code == "bad-amount"


def test_a_ruling_lets_the_slips_stand(party):
    party.import_(write(LONG, "1,Ana,-1,,"), ruling="An advance")
    audit = party.audit()
    assert (audit.findings, [f.code for f in audit.ruled]) == ([], ["overspent"])


def test_later_game_sessions_are_opened_and_earlier_ones_backdated(party, available):
    party.session_start(number=3)
    party.import_(write(GRID, "1,1,10", "2,2,", "3,4,20", "7,8,"))
    assert [session.number for session in party.session_list()] == [0, 3, 7]
    assert [available("ana", session=s) for s in (0, 1, 2, 3, 7)] == [0, 1, 3, 7, 15]


def test_a_backdated_row_is_checked_against_all_that_follows(party, refused):
    party.award(6, "ana")
    party.session_start(number=2)
    bought = party.buy("ana", "beam").entries[0].number
    assert refused(write(LONG, "1,Ana,-1,,")).findings[0].entry == bought


def test_with_no_session_column_rows_go_to_the_current_one(party):
    party.session_start(number=4)
    assert party.import_(write("Character,XP", "Ana,2")).entries[0].session == 4


def test_a_former_name_still_finds_its_character(party):
    party.character_rename("ana", "Anna")
    party.import_(write(LONG, "1,Ana,1,,", "1,Anna,2,,"))
    assert changes(party, "anna") == [1, 2]


@pytest.mark.parametrize(
    "lines",
    [
        ["Session,Character,XP", "2,Ana,3", "1,Ana,-2", "1,Ana,5"],
        ["Session,Character,XP", "2,Ana,3", "1,Ana,-2", "1,Ana,5", "3,Zoë Dara,1", "2,Zoë Dara,1"],
        ["Session,Character,XP", "1,Ana,5", "1,Ana,-2", "2,Ana,3", "0,Zoë Dara,1"],
        ["Session,PC,XP", "2,Ana,5", "2,Ana,-2", "3,Ana,3", "2,Zoë Dara,1", "1,Zoë Dara,1"],
        ["Date,Character,XP", "14/2/2026,Ana,3", "1/2/2026,Ana,-2", "1/2/2026,Ana,5"],
        ["Date,Character,XP", "2026-02-01,Ana,5", ",Ana,-2", "2026-02-02,Ana,3"],
        ["Session,Date,PC,XP", "1,2026-02-03,Ana,3", "1,2026-02-02,Ana,-2", "1,2026-02-01,Ana,5"],
    ],
)
def test_a_log_is_read_oldest_first(party, lines):
    party.import_(write(*lines))
    assert changes(party) == [5, -2, 3]


def test_a_grid_cell_that_is_empty_a_dash_or_zero_is_no_award(party):
    party.import_(write(GRID, "1,,5", "2,-,5", "3,0,5", "4,,"))
    assert (changes(party), party.status().session) == ([], 3)


@pytest.mark.parametrize(
    "rows",
    [
        ["1,5,1", "2,3,", "TOTAL:,8,1"],
        ["Totals,8,1", "1,5,1", "2,3,"],
        ["1,5,1", "Subtotal,5,1", "2,3,", "Subtotal,3,0", "Grand total,8,"],
    ],
)
def test_a_total_that_adds_up_is_not_imported(party, rows):
    party.import_(write(GRID, *rows))
    assert changes(party) == [5, 3]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([GRID, "1,5,", "2,3,", "Total,9,"], "Row 4, column Ana: The total is 9, but the column"),
        (["PC,XP,Note", "Ana,5,", "Ana,3,", ",9,Total"], "The total is 9, but the column adds up"),
        (["PC,XP,Balance", "Ana,5,5", "Ana,3,9"], "balance is 9, but Ana's running balance is 8"),
        (["PC,XP,Balance", "Ana,,2", "Ana,5,7", "Ana,3,10"], "Row 2, column Balance"),
    ],
)
def test_a_mismatch_is_refused_and_is_a_warning_as_is(party, refused, lines, complaint):
    error = refused(write(*lines))
    assert (error.code, "has 1 problem," in error.message) == ("mismatch", True)
    assert complaint in error.message
    assert any(complaint in notice for notice in party.import_("log.csv", as_is=True).notices)
    assert changes(party) == [5, 3]


def test_a_backdated_balance_is_the_balance_of_its_time(party):
    party.award(2, "ana")
    party.session_start(number=3)
    party.award(50, "ana")
    party.import_(write("Session,PC,XP,Balance", "1,Ana,5,7", "2,Ana,,7", "3,Ana,1,58"))
    assert changes(party) == [2, 5, 50, 1]


def test_a_dry_run_gives_the_xp_before_and_after_and_records_nothing(party, available):
    party.award(2, "ana")
    outcome = party.import_(write(GRID, "1,5,"), dry_run=True)
    assert [(each.before, each.after) for each in outcome.xp] == [(2, 7), (0, 0)]
    assert (available("ana"), party.status().session) == (2, 0)


def test_one_undo_takes_back_an_import_and_its_game_sessions(party, available):
    party.import_(write(GRID, "1,5,5", "2,3,"))
    party.undo()
    assert (available("ana"), party.status().session) == (0, 0)


def test_only_the_files_own_name_is_stored(party, tmp_path):
    assert party.import_(tmp_path / write(GRID, "0,5,")).entries[0].source.file == "log.csv"
