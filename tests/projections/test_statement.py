import pytest

from tests.support.table import number, soldier


@pytest.fixture
def played(ledger):
    soldier(ledger, "Ana", credits=500, abilities={"STR": 40})  # 2
    soldier(ledger, "Bo")  # 3
    ledger.award(30, "ana", by="Sam")  # 4
    ledger.session_start()  # 5
    ledger.buy("ana", "medical")  # 6
    ledger.raise_("ana", "str", 2)  # 7
    ledger.train_start("ana", "beam", method="hypno")  # 8
    ledger.train_cancel("ana")  # 9
    ledger.train_start("ana", "melee", method="hypno")  # 10
    ledger.advance("5d")  # 11, 12
    ledger.spend(1, "ana")  # 13
    return ledger


def test_the_rows_are_what_moves_available_xp_with_a_running_balance(played):
    statement = played.statement("ana")
    assert [(row.entry, row.change, row.available) for row in statement.rows] == [
        (4, 30, 30),
        (6, -10, 20),
        (7, -2, 18),
        (8, -6, 12),
        (9, 6, 18),
        (10, -6, 12),
        (13, -1, 11),
    ]
    assert [line.entry for line in statement.asides] == [12]
    assert {row.earned for row in statement.rows} == {30}


def test_every_row_agrees_with_the_sheet_just_after_it(played):
    played.award(4, "ana", before=7)
    played.amend(4, xp=28)
    played.void(6)
    rows = played.statement("ana").rows
    assert len(rows) == 7
    for row in rows:
        xp = played.sheet("ana", entry=row.entry).xp
        assert (row.available, row.spent, row.held) == (xp.available, xp.spent, xp.held)


def test_a_row_has_its_author_its_working_and_the_rules_that_set_it(played):
    award, purchase, *_ = played.statement("ana").rows
    assert (award.detail.by, award.rules) == ("Sam", None)
    assert purchase.detail.working == "Medical 1: 5 XP x 2 (outside Military PSA) = 10"
    assert purchase.rules == "alpha-dawn rules, entry 1"


def test_corrections_and_disputes_are_shown_in_place(played):
    played.dispute_open(4, "It was 32")  # 14
    played.amend(4, xp=32)  # 15
    played.void(6)  # 16
    award, purchase, *_ = played.statement("ana").lines()
    assert (award.entry, [entry.number for entry in award.history]) == (15, [4, 14])
    assert (purchase.entry, purchase.change, purchase.detail.status) == (6, 0, "void")
    assert [entry.number for entry in purchase.history] == [16]


def test_an_award_moved_to_another_character_is_on_both_statements(played):
    played.award(3, "ana")  # 14
    played.amend(14, character="bo")
    left = played.statement("ana").lines()[-1]
    [arrived] = played.statement("bo").rows
    assert (left.entry, left.change, left.detail.status) == (14, 0, "amended")
    assert (arrived.change, arrived.history[0].character) == (3, "Ana")


def test_a_past_statement_stops_at_its_viewpoint(played):
    played.amend(4, xp=32)
    assert [row.change for row in played.statement("ana", session=0).rows] == [32]
    assert [row.change for row in played.statement("ana", session=0, as_then=True).rows] == [30]


def test_only_what_was_put_into_the_past_is_marked_as_backdated(ledger):
    soldier(ledger, "Cy")
    first = number(ledger.award(5, "cy"))
    ledger.session_start()
    last = number(ledger.award(6, "cy"))
    ledger.amend(first, xp=4)
    late = [ledger.award(7, "cy", session=0), ledger.award(8, "cy", before=last)]
    ledger.session_start(before=first)
    marked = {row.change: row.backdated for row in ledger.statement("cy").rows if row.backdated}
    assert marked == {7: late[0].entries[0].recorded_at, 8: late[1].entries[0].recorded_at}
