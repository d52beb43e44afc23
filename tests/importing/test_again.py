"""Importing again: the file is compared with what was imported from it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importing.forms import workbook, write, written
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number

LONG = "Session,Character,XP"
NOTED = "Session,Character,XP,Note"


def test_equal_rows_are_two_entries_and_a_grown_file_adds_only_what_is_new(party, available):
    rows = ["1,Ana,5", "1,Ana,5", "2,Ana,-1"]
    party.import_(write(LONG, *rows))
    assert party.import_("log.csv").count == 0
    grown = party.import_(write(LONG, *rows, "1,Ana,5", "3,Ana,2", name="other.csv"))
    assert (grown.known, available("ana"), available("ana", session=1)) == (3, 16, 15)


def test_the_order_of_the_rows_does_not_matter(party, available):
    party.import_(write(LONG, "1,Ana,4", "1,Ana,3"))
    assert party.import_(write(LONG, "2,Ana,1", "1,Ana,7", "1,Ana,3", "1,Ana,4")).known == 2
    assert available("ana") == 15


def test_with_no_session_a_row_is_known_by_its_date(party, available):
    party.import_(write("Date,Character,XP", "2026-01-13,Ana,5"))
    party.session_start()
    party.import_(write("Date,Character,XP", "13.01.2026,Ana,5", "20.01.2026,Ana,5"))
    assert available("ana") == 10


@pytest.mark.parametrize(
    ("rows", "complaint", "balances"),
    [
        ("1,Ana,9,Raid / 2,Ana,3, / 3,Ana,2,", "4 XP awarded (entry 7, from log.csv", (14, 0)),
        ("1,Ana,9,Raid / 2,Ana,-4, / 3,Ana,2,", "Ana has 4 XP spent here", (7, 0)),
        ("1,Ana,9,Raid / 2,Zoë,4, / 3,Ana,2,", "imported with 4 XP awarded for Ana", (11, 4)),
        ("1,Ana,9,Raid / 1,Ana,4, / 3,Ana,2,", "4 XP awarded in game session 2", (15, 0)),
        ("1,Ana,9,Raid / 2,Ana,4, / 2,Ana,2,", "2 XP awarded in game session 3", (15, 0)),
        ("1,Ana,9,Raid / 2,Ana,4, / 4,Ana,2,", "2 XP awarded in game session 3", (15, 0)),
        ("1,Ana,9,Rout / 2,Ana,4, / 3,Ana,2,", '("Rout") here', (15, 0)),
        ("1,Ana,9,Raid / 3,Ana,2,", "which the file no longer has", (11, 0)),
    ],
)
@pytest.mark.parametrize("name", ["log.csv", "copy.csv"])
def test_a_row_that_changed_or_went_is_listed_and_an_update_corrects_it(
    party, refused, both, rows, complaint, balances, name
):
    party.import_(write(NOTED, "1,Ana,9,Raid", "2,Ana,4,", "3,Ana,2,"))
    file = written(f"{NOTED} / {rows}", name)
    error = refused(file, as_is=True)
    assert (complaint in error.message, "has 1 problem" in error.message) == (True, True)
    assert len(party.import_(file, update=True).corrected) == 1
    assert (both(), party.import_(file).count) == (balances, 0)
    party.undo()
    assert both() == (15, 0)
    assert complaint in refused(file).message


def test_an_update_is_checked_as_a_whole(party, refused, both):
    party.import_(write(LONG, "1,Ana,5", "2,Ana,-5", "3,Zoë,1"))
    assert refused(write(LONG, "1,Ana,4", "2,Ana,-5", "3,Zoë,1"), update=True).code == "overspent"
    party.import_(write(LONG, "1,Ana,2", "1,Ana,4", "2,Ana,-5", "3,Zoë,1"), update=True)
    assert both() == (1, 1)


def test_a_corrected_row_is_not_taken_for_its_neighbour(party):
    party.import_(write(NOTED, "1,Ana,5,Raid", "1,Ana,-5,Lore", "1,Ana,6,Rescue"))
    numbers = [row.entry for row in party.statement("ana").rows if row.change]
    party.import_(write(NOTED, "1,Ana,6,Raid", "1,Ana,-5,Lore", "1,Ana,7,Rescue"), update=True)
    raid, _, rescue = (row.detail for row in party.statement("ana").rows if row.change)
    assert [(each.amends, each.summary, each.original_note) for each in (raid, rescue)] == [
        (numbers[0], "Awarded 6 XP", "Raid"),
        (numbers[2], "Awarded 7 XP", "Rescue"),
    ]


def test_an_update_corrects_a_purchase(party):
    party.import_(write(f"{LONG},Skill", "1,Ana,20,", "1,Ana,-6,Beam Weapons"))
    rows = ("1,Ana,20,", "1,Ana,-6,Melee Weapons", "2,Ana,-6,Beam Weapons")
    party.import_(write(f"{LONG},Skill", *rows), update=True)
    assert party.sheet("ana").skills == {"Beam Weapons": 2, "Melee Weapons": 2}


def test_a_row_that_went_and_came_back_is_new(party, both):
    whole, cut = "Session,Ana,Zoë / 1,5,3", "Session,Ana,Zoë / 1,5,-"
    for table, balances in ((whole, (5, 3)), (cut, (5, 0)), (whole, (5, 3))):
        party.import_(written(table), update=True)
        assert both() == balances


def test_only_rows_within_the_file_s_own_game_sessions_can_have_gone(party, both):
    for rows in ("1,Ana,5", "2,Ana,5", "2,Ana,5 / 3,Ana,5"):
        party.import_(written(f"{LONG} / {rows}"))
    assert both() == (15, 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{NOTED} / 1,Ana,5,Raid", f"{NOTED} / 2,Ana,5,Raid"),
        ("Character,XP / Ana,5", f"{LONG} / 1,Ana,5"),
        (f"{LONG} / 1,Ana,5", "Date,Ana / 2026-01-06,5"),
    ],
)
def test_a_row_is_followed_to_another_time(party, refused, both, before, after):
    party.import_(written(before))
    assert refused(written(after)).code == "changed-row"
    party.import_("log.csv", update=True)
    assert (party.import_("log.csv").count, both()) == (0, (5, 0))


def test_an_award_may_have_been_typed_after_its_day_but_not_before(party, refused):
    party.award(5, "ana")
    party.session_start()
    assert refused(written("Date,Ana / 2026-01-06,5")).code == "lookalike"
    assert party.import_(written("Date,Ana / 2026-09-01,5")).count == 1


def test_each_evening_s_encounters_may_be_saved_under_one_name(party, both):
    for table in ("Foe,Ana / Rats,5 / Total,5", "Foe,Ana / Bats,3 / Total,3"):
        party.session_start()
        assert [party.import_(written(table)).count for _ in range(2)] == [1, 0]
    assert both() == (8, 0)


def test_a_file_that_is_renamed_each_week_is_one_log(party, refused):
    party.import_(write(LONG, "1,Ana,5", name="1.csv"))
    party.import_(write(LONG, "1,Ana,5", "2,Ana,3", name="2.csv"))
    assert refused(write(LONG, "1,Ana,5", "2,Ana,4", name="3.csv")).code == "changed-row"


def test_a_second_log_of_the_same_game_sessions_is_its_own(party, both):
    files = write(LONG, "1,Ana,5"), write(LONG, "1,Ana,2", name="bonus.csv")
    assert [party.import_(file).known for file in files * 2] == [0, 0, 1, 1]
    assert both() == (7, 0)


def test_new_overrides_a_shared_name(party, both):
    party.import_(write(LONG, "1,Ana,5"))
    party.import_(write(LONG, "1,Ana,2"), new=True)
    assert (party.import_("log.csv").count, both()) == (0, (7, 0))


def test_each_player_s_file_may_have_the_same_name(party, both):
    for name in ("ana", "zoe"):
        party.import_(written("Session,XP / 1,5"), character=name)
    assert both() == (5, 5)


def test_a_sheet_that_is_not_read_has_not_gone(party, refused, both):
    file = workbook(Log=f"{LONG} / 1,Ana,5", Shop=f"{LONG} / 1,Ana,-2", More=f"{LONG} / 1,Ana,5")
    party.import_(file, sheet="Log")
    party.import_(file, sheet="Shop")
    assert (refused(file, sheet="More").code, both()) == ("lookalike", (3, 0))


@pytest.mark.parametrize(
    "table", [f"{LONG} / 0,Ana,{{}}", "Date,Ana / 2026-01-06,{}", "Foe,PC,XP / Rat,Ana,{}"]
)
def test_a_typed_award_is_asked_about_once_and_is_then_the_row_s(party, refused, both, table):
    typed = number(party.award(5, "ana"))
    assert f"as was typed in entry {typed}" in refused(written(table.format(5))).message
    party.import_("log.csv", lookalikes="skip")
    assert (party.import_("log.csv").count, both()) == (0, (5, 0))
    party.import_(written(table.format(6)), update=True)
    assert both() == (6, 0)


def test_a_repeat_with_nothing_to_know_it_by_is_asked_about(party, refused, both):
    party.import_(write("Character,XP", "Ana,5"))
    assert refused(write("Character,XP", "Ana,6")).code == "changed-row"
    party.session_start()
    assert refused(write("Character,XP", "Ana,5", name="copy.csv")).code == "repeated-row"
    assert refused(write("Character,XP", "Ana,5", "Ana,1")).code == "repeated-row"
    party.import_("log.csv", lookalikes="skip")
    assert both() == (6, 0)


@pytest.mark.parametrize("is_latest", [True, False])
def test_after_an_undo_the_file_is_new(party, both, is_latest):
    first = number(party.import_(write(LONG, "0,Ana,5")))
    if not is_latest:
        party.award(1, "zoe")
    party.undo(first)
    assert (party.import_("log.csv").count, both()[0]) == (1, 5)


def test_after_an_update_is_taken_back_the_row_has_changed_again(party, refused):
    party.import_(write(LONG, "0,Ana,5"))
    update = number(party.import_(write(LONG, "0,Ana,6"), update=True))
    party.award(1, "zoe")
    party.undo(update)
    assert refused("log.csv").code == "changed-row"


def test_a_row_stays_known_when_only_its_entry_is_corrected(party, both):
    file = write(LONG, "0,Ana,1", "0,Ana,2", "0,Ana,4")
    voided, amended, moved = (entry.number for entry in party.import_(file).entries)
    party.void(voided)
    party.amend(amended, xp=20, note="Bonus")
    party.amend(moved, character="zoe", note="Hers")
    assert (party.import_(file, update=True).count, both()) == (0, (20, 4))


@pytest.mark.parametrize(
    ("change", "row"),
    [({"xp": 6}, "2,Ana,6"), ({"character": "zoe"}, "2,Zoë,5"), ({"session": 1}, "1,Ana,5")],
)
def test_a_row_is_known_when_it_and_its_entry_are_corrected_alike(party, change, row):
    party.amend(party.import_(write(LONG, "1,Ana,1", "2,Ana,5")).entries[-1].number, **change)
    assert party.import_(write(LONG, "1,Ana,1", row)).count == 0


def test_a_correction_does_not_stop_a_grown_log_with_balances(party, available):
    rows = [f"{LONG},Balance", "0,Ana,5,5"]
    party.void(party.import_(write(*rows)).entries[0].number)
    party.import_(write(*rows, "1,Ana,2,7"))
    assert available("ana") == 2


def test_one_who_joins_later_gets_no_share_of_what_all_had_before(party, available):
    party.import_(write(LONG, "1,All,5"))
    party.character_add("Bo", opening=True)
    party.import_(write(LONG, "1,All,5", "2,All,1"))
    assert (available("ana"), available("bo")) == (6, 1)


def test_spending_under_a_grid_follows_the_grid_as_it_grows(party, refused, both):
    party.import_(written("Session,Ana / 1,5 / Spent,4 / Left,1"))
    assert refused(written("Session,Ana / 1,5 / 2,5 / Spent,9 / Left,1")).code == "changed-row"
    party.import_("log.csv", update=True)
    assert both() == (1, 0)


def test_the_import_s_own_note_is_no_part_of_a_row(party):
    party.import_(write(NOTED, "1,Ana,5,Raid", "1,Ana,2,"), note="Moved in")
    assert party.import_("log.csv").count == 0


ROWS = st.lists(
    st.tuples(
        st.integers(1, 3),
        st.sampled_from(["Ana", "Zoë"]),
        st.integers(1, 3),
        st.sampled_from(["", "Raid"]),
    ),
    max_size=5,
)


def test_after_any_edit_an_update_gives_what_the_file_says(party, available):
    @settings(max_examples=30)
    @given(ROWS)
    def edit(rows):
        lines = (",".join(map(str, row)) for row in rows)
        party.import_(write(NOTED, "1,Ana,,", *lines, "3,Ana,9,"), update=True)
        for name in ("Ana", "Zoë"):
            for session in (1, 2):
                own = (xp for when, who, xp, _ in rows if who == name and when <= session)
                assert available(name, session=session) == sum(own)
        assert party.import_("log.csv").count == 0

    edit()


def test_a_figure_that_is_filled_in_later_on_a_row_for_all_is_recorded(party):
    party.import_(written("Session,PC,XP,Credits / 1,All,3,"))
    party.import_(written("Session,PC,XP,Credits / 1,All,3,50"))
    assert [each.credits for each in party.character_list()] == [50, 50]
