"""Importing again."""

import pytest

from tests.importing.forms import write
from tests.support.stores import both_stores  # noqa: F401

LONG = "Session,Character,XP"


def test_equal_rows_are_two_entries_and_a_grown_file_adds_only_what_is_new(party, available):
    rows = ["1,Ana,5", "1,Ana,5", "2,Ana,-1"]
    party.import_(write(LONG, *rows))
    assert party.import_("log.csv").count == 0
    grown = party.import_(write(LONG, *rows, "1,Ana,5", "3,Ana,2", name="other.csv"))
    assert (grown.known, available("ana"), available("ana", session=1)) == (3, 16, 15)


def test_a_log_that_grows_at_the_top_adds_only_what_is_new(party, available):
    rows = ["2,Ana,3", "1,Ana,2", "1,Ana,1"]
    party.import_(write(LONG, *rows))
    party.import_(write(LONG, "2,Ana,4", *rows))
    assert available("ana") == 10


def test_with_no_session_a_row_is_known_by_its_date(party, available):
    party.import_(write("Date,Character,XP", "2026-01-13,Ana,5"))
    party.session_start()
    party.import_(write("Date,Character,XP", "13.01.2026,Ana,5", "20.01.2026,Ana,5"))
    assert available("ana") == 10


@pytest.mark.parametrize("as_is", [False, True])
def test_a_known_row_with_another_value_is_refused_with_both(party, refused, as_is):
    party.import_(write(LONG, "1,Ana,5"))
    error = refused(write(LONG, "1,Ana,6"), as_is=as_is)
    assert "Row 2, column XP: Ana has 6 XP awarded here" in error.message
    assert "imported with 5 XP awarded (entry 5, from log.csv, row 2)" in error.message
    assert "--new" in error.hint


def test_a_purchase_of_another_skill_is_another_value(party, refused):
    party.import_(write(f"{LONG},Skill", "1,Ana,9,", "1,Ana,-6,Beam Weapons"))
    error = refused(write(f"{LONG},Skill", "1,Ana,9,", "1,Ana,-6,Melee Weapons"))
    assert "Melee Weapons for 6 XP here, but this row was imported with Beam" in error.message


def test_a_changed_row_is_known_once_its_entry_is_amended_to_match(party, refused, available):
    award = party.import_(write(LONG, "0,Ana,5")).entries[0].number
    party.amend(award, xp=6, note="Miscounted")
    assert refused(write(LONG, "0,Ana,7")).code == "changed-row"
    party.import_(write(LONG, "0,Ana,6", "1,Ana,1"))
    assert available("ana") == 7


def test_a_grid_cell_that_was_emptied_is_refused_until_its_entry_is_void(party, refused):
    award = party.import_(write("Session,Ana", "0,5")).entries[0].number
    assert "Ana has nothing here" in refused(write("Session,Ana", "0,-")).message
    party.void(award)
    assert party.import_("log.csv").count == 0


def test_new_says_that_every_row_is_new_and_both_files_are_then_known(party, available):
    first, second = write(LONG, "1,Ana,5"), write(LONG, "1,Ana,2", name="bonus.csv")
    party.import_(first)
    party.import_(second, new=True)
    assert (party.import_(first).count, party.import_(second).count, available("ana")) == (0, 0, 7)


def test_a_row_with_neither_session_nor_date_cannot_repeat_an_import(party, refused, available):
    file = write("Character,XP", "Ana,5")
    party.import_(file)
    assert refused(write("Character,XP", "Ana,6", name="edited.csv")).code == "changed-row"
    party.session_start()
    assert refused(file).code == "repeated-row"
    party.import_("edited.csv")
    party.import_(file, new=True)
    assert available("ana") == 16


def test_after_an_undo_the_file_is_new_and_after_a_redo_it_is_known(party, available):
    file = write(LONG, "1,Ana,5")
    party.import_(file)
    party.undo()
    assert party.import_(file, dry_run=True).count == 2
    party.redo()
    assert (party.import_(file).count, available("ana")) == (0, 5)


def test_a_voided_or_amended_row_stays_known(party, available):
    file = write(LONG, "0,Ana,1", "0,Ana,2", "0,Ana,4")
    voided, amended, moved = (entry.number for entry in party.import_(file).entries)
    party.void(voided)
    party.amend(amended, xp=20, note="Bonus")
    party.amend(moved, character="zoe", note="Hers")
    assert party.import_(file).count == 0
    party.import_(write(LONG, "0,Zoë Dara,8"))
    assert (available("ana"), available("zoe")) == (20, 12)


def test_a_correction_does_not_stop_a_grown_log_with_balances(party, available):
    rows = [f"{LONG},Balance", "0,Ana,5,5"]
    party.void(party.import_(write(*rows)).entries[0].number)
    party.import_(write(*rows, "1,Ana,2,7"))
    assert available("ana") == 2


@pytest.mark.parametrize("top", [[], ["1,Ana,7"], ["1,Ana,3", "1,Ana,4"]])
@pytest.mark.parametrize("later", [1, 5])
def test_a_newest_first_log_grows_from_one_game_session_to_two(party, available, top, later):
    old = ["1,Ana,4", "1,Ana,3"]
    party.import_(write(LONG, *old))
    rows = [*["2,Ana,1"] * later, *top, *old]
    assert party.import_(write(LONG, *rows)).known == 2
    assert party.import_("log.csv").count == 0
    assert party.import_(write(LONG, "3,Ana,2", *rows)).known == len(rows)
    assert available("ana") == 2 + sum(int(row[-1]) for row in rows)


@pytest.mark.parametrize(
    ("rows", "row", "now", "then"), [((9, 3), 3, 9, 4), ((4, 9), 4, 9, 3), ((3, 3), 3, 3, 4)]
)
def test_a_changed_row_is_named_in_a_log_that_proves_newest_first(
    party, refused, rows, row, now, then
):
    party.import_(write(LONG, "1,Ana,4", "1,Ana,3"))
    error = refused(write(LONG, "2,Ana,1", *(f"1,Ana,{xp}" for xp in rows)))
    assert "has 1 problem" in error.message
    assert f"Row {row}, column XP: Ana has {now} XP awarded here" in error.message
    assert f"imported with {then} XP awarded" in error.message


def test_a_log_that_is_sorted_the_other_way_is_still_known(party):
    rows = ["1,Ana,4", "1,Ana,3", "2,Ana,1"]
    party.import_(write(LONG, *rows))
    assert party.import_(write(LONG, *reversed(rows))).count == 0


@pytest.mark.parametrize(("header", "row"), [("Session,Ana", "1,{}"), (LONG, "1,Ana,{}")])
@pytest.mark.parametrize(("old", "new"), [(3, -3), (-3, 3), (3, -2)])
def test_a_flipped_sign_is_refused_until_the_entry_is_void(
    party, refused, available, header, row, old, new
):
    def told(xp):
        return f"{abs(xp)} XP {'awarded' if xp > 0 else 'spent'}"

    party.award(10, "Ana")
    entry = party.import_(write(header, row.format(old))).entries[-1].number
    error = refused(write(header, row.format(new)))
    assert (error.code, "void" in error.hint) == ("changed-row", True)
    assert f"has {told(new)} here, but this row was imported with {told(old)}" in error.message
    party.void(entry)
    party.import_("log.csv")
    assert available("ana") == 10 + new
    assert refused(write(header, row.format(old))).code == "changed-row"


def test_a_flipped_cell_is_refused_in_a_grid_that_was_renamed_or_grew_at_the_top(party, refused):
    party.award(10, "Ana")
    party.import_(write("Session,Ana", "1,3"))
    assert refused(write("Session,Ana", "1,-3", name="copy.csv")).code == "changed-row"
    assert refused(write("Session,Ana", "2,1", "1,-3")).code == "changed-row"


@pytest.mark.parametrize("below", ["1,Ana,3", "1,Ana,-3"])
def test_a_flipped_row_is_refused_though_an_equal_row_takes_its_rank(party, refused, below):
    party.award(10, "Ana")
    party.import_(write(LONG, "1,Ana,3", below))
    error = refused(write(LONG, "1,Ana,-3", below))
    assert "Row 2, column XP: Ana has 3 XP spent here" in error.message


@pytest.mark.parametrize(
    ("rows", "name"),
    [(["1,Ana,-3", "1,Ana,3"], "log.csv"), (["2,Ana,-3"], "log.csv"), (["1,Ana,-3"], "shop.csv")],
)
def test_spending_where_an_award_once_stood_can_be_a_new_row(party, available, rows, name):
    party.award(10, "Ana")
    party.import_(write(LONG, "1,Ana,3"))
    party.import_(write(LONG, *rows, name=name))
    assert available("ana") == 10


def test_a_grid_cell_that_lost_its_spending_is_refused(party, refused):
    party.import_(write("Session,Ana", "0,5", "1,-3"))
    assert "Ana has nothing here" in refused(write("Session,Ana", "0,5", "1,-")).message


def test_a_grid_and_a_log_of_spending_can_share_a_file_name(party, available):
    party.award(10, "Ana")
    party.import_(write(LONG, "1,Ana,-2", "2,Ana,-1"))
    party.import_(write("Session,Ana", "0,1", "1,5", "2,-"))
    assert available("ana") == 13
