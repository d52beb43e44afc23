"""The four uses of the comparison, by example. `test_comparing_laws.py` has their laws."""

import io

import pytest

from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number
from xpledger import InputError, Ledger, operation_named


@pytest.fixture
def table(new_ledger):
    """Three nights, of which Ana missed the second."""
    ledger = new_ledger(rules="plain")
    for name in ("Ana", "Bo"):
        ledger.character_add(name)
    for day, (xp, note, away) in enumerate(
        [(5, "Ferry", []), (6, "Mill", ["ana"]), (4, "Fair", [])]
    ):
        ledger.session_start(date=f"2026-01-{3 + 7 * day:02}")
        ledger.award(xp, party=True, except_=away, note=note)
    ledger.award(2, "bo", note="Journal")
    ledger.spend(3, "ana", note="A favour")
    return ledger


def own_log(text, name="ana.csv"):
    file = io.BytesIO(text.encode())
    file.name = name
    return file


def rows(ledger, text):
    found = ledger.compare("ana", with_=own_log(text))
    assert sum(row.difference for row in found.rows) == found.difference
    return [(row.status, row.ledger, row.theirs) for row in found.rows]


def test_two_characters_are_compared_by_game_session(table):
    found = table.compare("ana", "bo")
    assert [(row.session, row.first, row.second) for row in found.rows] == [
        (1, 5, 5),
        (2, 0, 6),
        (3, 4, 6),
    ]
    assert (found.difference, table.compare("bo", "ana").difference) == (8, -8)
    assert [entry.note for entry in found.rows[2].entries] == ["Journal"]
    (giving,) = found.rows[1].suggestions
    assert giving.arguments == {"xp": 6, "names": ["Ana"], "session": 2, "note": "Mill"}
    assert table.compare("bo", "ana").rows[1].suggestions == [giving]


def test_nothing_is_offered_for_the_nights_before_someone_joined(table):
    table.character_add("Cy")
    *before, last = table.compare("cy", "bo").rows
    assert {(row.remark, *row.suggestions) for row in before} == {("Cy had not joined",)}
    assert len(last.suggestions) == 2


def test_each_game_is_a_row_and_stays_one_when_it_is_made_up_for(table):
    table.session_start()
    table.game_add("Heist", "ana", "bo", reward=["3"], extra=["bo=1"])
    table.game_add("Chase", "bo", reward=["7"])

    def games():
        return [row for row in table.compare("ana", "bo").rows if row.session == 4]

    assert [(row.game, row.difference) for row in games()] == [("Heist", 1), ("Chase", 7)]
    for suggestion in [each for row in games() for each in row.suggestions]:
        operation_named(suggestion.operation).call(table, suggestion.arguments)
    assert [(row.game, row.difference) for row in games()] == [("Heist", 0), ("Chase", 0)]


def test_a_log_is_paired_with_the_ledger_by_game_session(table):
    assert rows(table, "Session,XP,Note\n1,5,Ferry\n2,6,Mill\n3,5,Fair\n") == [
        ("same", 5, 5),
        ("only-theirs", None, 6),
        ("differs", 4, 5),
        ("only-ledger", -3, None),
    ]


def test_like_awards_of_different_nights_are_not_taken_for_one_another(table):
    found = rows(table, "Session,XP\n2,5\n3,4\n")
    assert found[:3] == [("only-ledger", 5, None), ("only-theirs", None, 5), ("same", 4, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "Date,XP,Note\n2026-01-03,5,a\n2026-01-19,4,b\n2026-01-20,-3,c\n",
        "Date,XP,Note\n2075-06-01,5,a\n2075-06-19,4,b\n2075-07-20,-3,c\n",
        "XP,Note\n5,Crossed the river\n4,\n-3,Owed\n",
        "Session,XP,Note\n1,5,\n2,-3,Counted to the night before\n3,4,\n",
    ],
    ids=["days of play or just after", "days in the game's world", "no times", "spending between"],
)
def test_a_log_in_the_players_own_words_and_dates_agrees(table, text):
    assert [status for status, *_ in rows(table, text)] == ["same"] * 3


def test_a_row_of_a_game_session_that_is_still_to_come_is_not_offered_twice(table):
    log = "Session,XP,Note\n1,5,Ferry\n3,4,Fair\n3,-3,A favour\n4,7,\n"
    table.dispute_settle(disputed(table, log), "So it was", take=[1])
    assert {status for status, *_ in rows(table, log)} == {"same"}


def test_a_level_that_is_already_held_is_not_bought_again(table):
    table.grant("ana", "Archery", to=2)
    log = "Session,XP,Note,Skill,Level\n1,5,,,\n3,4,,,\n3,-3,A favour,,\n3,-2,,Archery,2\n"
    table.dispute_settle(disputed(table, log), "It was not free", take=[1])
    assert (table.sheet("ana").xp.available, table.sheet("ana").skills) == (4, {"Archery": 2})


def test_one_figure_for_a_nights_awards_is_the_same_as_them(table):
    table.award(1, "ana", note="Snacks")
    found = table.compare("ana", with_=own_log("Session,XP\n1,5\n3,5\n3,-3\n"))
    assert [(row.status, len(row.entries)) for row in found.rows] == [
        ("same", 1),
        ("same", 2),
        ("same", 1),
    ]


def test_a_slip_in_the_players_own_sum_is_a_row(table):
    text = "Session,XP,Note,Balance\n1,5,Ferry,5\n3,4,Fair,19\n3,-3,A favour,16\n"
    found = table.compare("ana", with_=own_log(text))
    (slip,) = (row for row in found.rows if row.difference)
    assert (found.theirs, slip.difference, slip.their_rows[0].row) == (16, 10, 3)


def test_a_log_that_begins_later_is_compared_from_its_first_balance(table):
    text = "Session,XP,Note,Balance\n3,4,Fair,9\n3,-3,A favour,6\n"
    assert rows(table, text) == [("same", 5, 5), ("same", 4, 4), ("same", -3, -3)]


def test_a_file_is_refused_as_import_refuses_it_and_nothing_is_recorded(table):
    receipt, text = table.receipt(), "Session,XP\n1,lots\n"
    with pytest.raises(InputError) as imported:
        table.import_(own_log(text), character="ana")
    with pytest.raises(InputError) as compared:
        table.compare("ana", with_=own_log(text))
    assert (compared.value.code, compared.value.message) == (
        imported.value.code,
        imported.value.message,
    )
    rows(table, "Session,XP\n9,5\n")
    assert table.receipt() == receipt


def test_an_import_that_would_pay_out_a_players_figure_offers_the_comparison(table, tmp_path):
    (tmp_path / "ana.csv").write_text("Session,XP,Note,Balance\n3,22,Invented,22\n")
    with pytest.raises(InputError) as refusal:
        table.import_(tmp_path / "ana.csv", character="ana")
    offer = refusal.value.suggestions[0]
    assert operation_named(offer.operation).call(table, offer.arguments).difference == 16


def test_a_file_about_someone_else_is_not_taken_for_an_empty_log(table):
    with pytest.raises(InputError, match="has no XP of Ana's"):
        rows(table, "Session,Character,XP\n1,Bo,5\n")


def test_ratings_are_compared_and_a_purchase_is_not_put_right_twice(table):
    table.buy("ana", "Riding", paid=2)
    table.grant("ana", "Archery", to=2)
    text = "Name,XP,Skills\nAna,4,Archery 3\n"
    traits = table.compare("ana", with_=own_log(text)).traits
    assert [(each.trait, each.ledger, each.theirs) for each in traits] == [
        ("Archery", 2, 3),
        ("Riding", 1, 0),
    ]
    assert [each.suggestion.operation for each in traits] == ["grant", "lower"]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"name": "ana"},
        {"name": "ana", "other": "ana"},
        {"name": "ana", "other": "bo", "sheet": "x"},
    ],
)
def test_what_to_compare_must_be_clear(table, arguments):
    with pytest.raises(InputError) as refusal:
        table.compare(**arguments)
    assert refusal.value.code == "usage"


def test_two_copies_are_compared_from_where_they_part(table, tmp_path, surroundings):
    common, path = table.backup(tmp_path / "other.xpl").entries, tmp_path / "other.xpl"
    assert (table.compare(with_=path).here, table.compare(with_=path).characters) == ([], [])
    table.award(5, "ana", note="Both")
    table.award(1, "bo")
    with Ledger.open(path, **surroundings) as other:
        other.amend(common, xp=2)
        other.award(5, "ana", note="Both")
    found = table.compare(with_=path)
    assert (found.common, len(found.here), len(found.there)) == (common, 2, 2)
    differing = [
        (each.character, row.status, row.difference)
        for each in found.characters
        for row in each.rows
    ]
    assert differing == [("Ana", "differs", 1), ("Bo", "only-ledger", -1)]


def test_unlike_entries_of_two_copies_are_not_taken_for_one_another(table, tmp_path, surroundings):
    table.backup(path := tmp_path / "other.xpl")
    table.award(1, "ana", note="Snacks")
    with Ledger.open(path, **surroundings) as other:
        other.award(7, "ana", note="Kim's night")
    (ana,) = table.compare(with_=path).characters
    assert {(row.ledger, row.theirs) for row in ana.rows} == {(1, None), (None, 7)}


def test_another_campaign_is_no_copy(table, tmp_path):
    Ledger.init(tmp_path / "other.xpl", "Test").close()
    with pytest.raises(InputError, match="another campaign"):
        table.compare(with_=tmp_path / "other.xpl")


def test_recovering_lists_what_it_sets_aside(table, location, tmp_path):
    table.backup(tmp_path / "backup.xpl")
    later = number(table.award(9, "ana"))
    done = Ledger.recover(location, tmp_path / "backup.xpl")
    assert [(entry.number, entry.summary) for entry in done.set_aside] == [(later, "Awarded 9 XP")]


def test_changes_say_what_was_done_by_whom_and_why(table):
    receipt = table.session_start().receipt
    table.award(3, "ana")
    ferry = table.statement("ana").rows[0].entry
    cut = number(table.amend(ferry, xp=2, note="Too much", by="Kim"))
    late = number(table.award(9, "bo", session=3, note="Forgotten"))
    found = table.changes(since=receipt)
    assert [(c.entry, c.character, c.by, c.difference, c.how, c.reason) for c in found.changes] == [
        (cut, "Ana", "Kim", -3, "amended", "Too much"),
        (late, "Bo", "referee", 9, "added", None),
    ]
    assert found == table.changes(session=3)
    assert [change.entry for change in table.changes("ana", since=receipt).changes] == [cut]
    assert table.verify([receipt]).changes == {receipt: 2}


def test_what_was_undone_or_only_renumbered_is_no_change(table):
    receipt, ferry = table.receipt(), table.statement("ana").rows[0].entry
    table.award(7, "ana")
    table.void(ferry)
    table.undo()
    assert table.changes(since=receipt).changes == []
    table.session_start(before=ferry)
    (change,) = table.changes(since=receipt).changes
    assert (change.character, change.after.kind) == (None, "session-started")
    table.session_merge(4)
    assert table.changes("ana", since=receipt).changes == []


def test_an_award_that_is_moved_changes_two_pasts(table):
    receipt = table.receipt()
    moved = number(table.amend(table.statement("bo").rows[1].entry, character="ana"))
    found = {(c.entry, c.character, c.difference) for c in table.changes(since=receipt).changes}
    assert found == {(moved, "Ana", 6), (moved, "Bo", -6)}


def test_a_receipt_that_does_not_hold_is_refused(table):
    receipt = table.receipt()
    for wrong in (receipt[:-4], receipt[:-1] + ("0" if receipt[-1] != "0" else "1")):
        with pytest.raises(InputError) as refusal:
            table.changes(since=wrong)
        assert refusal.value.code == "bad-receipt"


def disputed(table, text):
    found = table.compare("ana", with_=own_log(text))
    return number(
        table.dispute_open(
            text="See my log", character="ana", claim=found.theirs, rows=found.disputed_rows()
        )
    )


def test_the_rows_that_are_taken_are_recorded_with_the_answer_in_one_batch(table):
    opened = disputed(table, "Session,XP,Note\n1,5,Ferry\n2,6,Mill\n3,5,Fair\n")
    assert [row.suggestion.operation for row in table.dispute_show(opened).rows] == [
        "award",
        "amend",
        "void",
    ]
    outcome = table.dispute_settle(opened, "You were at the mill", take=[1, 2])
    assert [entry.kind for entry in outcome.entries] == [
        "dispute-settled",
        "xp-awarded",
        "xp-awarded",
    ]
    assert [row.taken for row in table.dispute_show(opened).rows] == [True, True, False]
    assert table.sheet("ana").xp.available == 13
    table.undo()
    assert (table.sheet("ana").xp.available, table.dispute_show(opened).settled) == (6, None)


def test_a_rating_is_taken_like_any_row(table):
    table.grant("ana", "Archery", to=2)
    table.grant("ana", "Riding", to=2)
    opened = disputed(table, "Name,XP,Skills\nAna,6,Archery 3; Riding 1\n")
    table.dispute_settle(opened, "Both", take=[1, 2])
    assert table.sheet("ana").skills == {"Archery": 3, "Riding": 1}


def test_a_row_cannot_be_taken_once_its_entry_has_changed(table):
    opened = disputed(table, "Session,XP,Note\n1,5,Ferry\n3,5,Fair\n3,-3,A favour\n")
    table.amend(table.statement("ana").rows[1].entry, xp=6)
    for take, words in (([1], "has changed"), ([2], "no row 2")):
        with pytest.raises(InputError, match=words):
            table.dispute_settle(opened, "Yes", take=take)


@pytest.mark.parametrize(
    "row",
    [
        {"ledger": 6, "entries": [8]},
        {"ledger": 50, "theirs": 1, "entries": [5]},
        {"theirs": 0},
        {"theirs": 10**12},
        {"theirs": 1, "note": "x" * 3000},
        {"theirs": 1, "session": -1},
        {"theirs": "many"},
        {"theirs": 2, "ledger": 1, "is_rating": True, "trait": "No (such"},
    ],
)
def test_a_made_up_row_is_refused(table, row):
    with pytest.raises(InputError):
        table.dispute_open(text="Trust me", character="ana", rows=[row])


def test_a_claim_keeps_its_currency(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Wren")
    (entry,) = ledger.dispute_open(text="Paid", character="wren", claim=1500, in_="nuyen").entries
    assert entry.summary.endswith("who makes it 1,500 nuyen")
    assert ledger.dispute_show(entry.number).currency.unit == "nuyen"


@pytest.fixture
def advances(new_ledger):
    """Toughness for 50 XP, and then five advances each of WS, for 125, and of Dodge, for 50."""
    ledger = new_ledger(rules="wfrp-4", settings={"areas.Slayer.favours": ["WS", "Dodge"]})
    ledger.character_add("Ana", psa="Slayer")
    ledger.session_start()
    ledger.award(400, "ana")
    ledger.buy("ana", "T")
    ledger.buy("ana", "WS", to=5)
    ledger.buy("ana", "Dodge", to=5)
    return ledger


def test_levels_that_were_bought_at_once_are_one_row(advances):
    assert rows(advances, "Session,XP,Note\n1,400,\n1,-100,WS +5\n1,-50,Dodge +5\n") == [
        ("same", 400, 400),
        ("only-ledger", -50, None),
        ("differs", -125, -100),
        ("same", -50, -50),
    ]


def test_a_log_that_lists_each_level_is_compared_level_by_level(advances):
    log = "Session,XP,Note\n1,400,\n1,-50,T\n1,-125,WS\n" + "1,-10,Dodge\n" * 4
    assert [row for row in rows(advances, log) if row[0] != "same"] == [("only-ledger", -10, None)]


@pytest.mark.parametrize("sum_paid", [None, 35])
@pytest.mark.parametrize(
    "bought",
    ["1,-20,Cool +3\n", "1,-70,\n", "1,-20,Cool\n1,-20,Cool\n1,-3,Cool\n", "1,-10,Cool\n" * 3],
    ids=["as one level", "with no note", "one level differs", "every level differs"],
)
def test_a_purchase_of_several_levels_is_amended_to_their_price(advances, sum_paid, bought):
    advances.buy("ana", "Cool", to=3, paid=sum_paid, ruling=sum_paid and "A bargain")
    log = f"Session,XP,Note\n1,400,\n1,-50,T\n1,-125,WS\n1,-50,Dodge\n{bought}"
    opened = disputed(advances, log)
    assert [row.suggestion.operation for row in advances.dispute_show(opened).rows] == ["amend"]
    advances.dispute_settle(opened, "So it was", take=[1], ruling="Agreed")
    assert {status for status, *_ in rows(advances, log)} == {"same"}
    assert advances.sheet("ana").skills["Cool"] == 3


def test_one_figure_for_two_purchases_of_a_trait_is_the_same_as_them(advances):
    advances.buy("ana", "Cool")
    advances.buy("ana", "Cool", to=3)
    paid = advances.sheet("ana").xp.spent - 225
    log = f"Session,XP,Note\n1,400,\n1,-50,T\n1,-125,WS\n1,-40,Dodge\n1,-{paid},Cool\n"
    assert [row for row in rows(advances, log) if row[0] != "same"] == [("differs", -50, -40)]
