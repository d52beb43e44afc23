import csv
import io

import pytest

from tests.support.saga import exported, play_saga
from tests.support.table import soldier


def rows(ledger, **options):
    text = exported(ledger, "csv", **options).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_the_rows_are_the_story_in_story_order(ledger):
    play_saga(ledger)
    story = [(str(e.number), e.character or "", e.summary) for e in ledger.log(limit=0).entries]
    assert [(row["Entry"], row["Character"], row["Summary"]) for row in rows(ledger)] == story


def test_the_running_balances_are_those_of_the_statement(ledger):
    play_saga(ledger)
    zoe = [row for row in rows(ledger) if row["Character"] == "Zoë"]
    assert [(row["XP"], row["Available XP"]) for row in zoe if row["XP"]] == [
        ("14", "14"),
        ("-6", "8"),
        ("1", "9"),
        ("-6", "3"),
        ("6", "9"),
    ]
    assert [row["Credits"] for row in zoe if row["Credits"]] == ["500", "-100", "-20"]
    assert zoe[-1]["Credit balance"] == "380"


def test_it_starts_with_the_mark_that_makes_excel_read_utf_8(ledger):
    assert exported(ledger, "csv").startswith(b"\xef\xbb\xbfEntry,")


def test_an_amended_entry_keeps_its_notes_beside_the_reason(ledger):
    soldier(ledger)
    ledger.award(5, "ana", note='The "raid",\nby night', private_note="Fudged")
    ledger.amend(3, xp=6, note="Bonus", private_note="Again")
    row = rows(ledger, private=True)[-1]
    assert (row["Note"], row["Amends"], row["Reason amended"], row["Private note"]) == (
        'The "raid",\nby night',
        "3",
        "Bonus",
        "Fudged\nAgain",
    )


@pytest.mark.parametrize(
    "text", ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\x01=1+1", "a;=1+1", 'a;"=1+1', "a\n=1", "a\r=1"]
)
@pytest.mark.parametrize("separator", ",;")
def test_no_name_or_note_becomes_a_formula(ledger, text, separator):
    soldier(ledger, text)
    ledger.award(5, party=True, note=text, private_note=text, by=text)
    table = io.StringIO(exported(ledger, "csv", private=True).decode(), newline="")
    cells = [cell.lstrip(' "') for row in csv.reader(table, delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    assert rows(ledger)[-1]["Note"].endswith(text[-2:])


def test_a_request_is_no_row_and_each_row_has_its_day_of_play(ledger):
    soldier(ledger, xp=9)
    ledger.session_start(date="2026-03-01")
    ledger.request_buy("ana", "beam")
    ledger.spend(1, "ana")
    assert [(row["Kind"], row["Played"]) for row in rows(ledger)[2:]] == [
        ("xp-awarded", ""),
        ("session-started", "2026-03-01"),
        ("xp-spent", "2026-03-01"),
    ]


def test_a_game_gets_columns_for_money_and_time_once_it_has_them(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana")
    before = rows(ledger)[0].keys()
    ledger.credits_add(5, "ana")
    ledger.advance("1d")
    assert rows(ledger)[0].keys() - before == {"Clock", "Money", "Money balance"}
