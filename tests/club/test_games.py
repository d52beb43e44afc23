import csv
from pathlib import Path

import pytest

from tests.support.refusals import error, refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number


def docks(ledger, **options):
    terms = {"date": "2026-03-04", "reward": ["6 karma", "8,000 nuyen"], "extra": ["bank=10 gmp"]}
    return number(ledger.game_add("Docks", "ana", "bo", **terms | options, by="Lee"))


def paid(ledger):
    return {each.name: (each.xp.earned, each.credits) for each in ledger.character_list()}


def listed(ledger, *name, **options):
    return [(g.title, g.date, g.by, g.characters) for g in ledger.game_list(*name, **options)]


def test_a_game_is_one_batch_and_games_are_listed_by_date(world):
    first = docks(world)
    world.game_add("Tower", "ana", "cy", "Ana", date="2026-03-02", reward="5", by="Kim")
    assert paid(world) == {"Ana": (11, 8000), "Bo": (6, 8000), "Cy": (5, 0)}
    both = [
        ("Tower", "2026-03-02", "Kim", ["Ana", "Cy"]),
        ("Docks", "2026-03-04", "Lee", ["Ana", "Bo"]),
    ]
    assert listed(world) == listed(world, "ana") == both
    assert (
        listed(world, limit=1) == listed(world, "ana", limit=1) == listed(world, "cy") == both[:1]
    )
    assert listed(world, as_recorded=first + 6) == both[1:]
    assert world.table_list() == []
    world.undo(first, by="Lee")
    assert (listed(world), world.sheet("bank").holdings()) == (both[:1], "nothing")


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"reward": ["6 gold"]}, "unknown-name", "reward"),
        ({"reward": ["karma 6"]}, "bad-amount", "reward"),
        ({"reward": ["1,5"]}, "bad-amount", "reward"),
        ({"reward": ["0"]}, "bad-amount", "reward"),
        ({"reward": ["2.5 karma"]}, "bad-amount", "reward"),
        ({"extra": ["zed=1"]}, "unknown-name", "extra"),
        ({"extra": ["ana 1"]}, "usage", "extra"),
        ({"date": "4 March"}, "bad-time", "date"),
    ],
)
def test_a_game_with_a_slip_records_nothing(world, options, code, field):
    refused = error(world.game_add, "Docks", "ana", **options)
    assert (refused.code, refused.field) == (code, field)


def test_only_an_active_character_can_play(world):
    world.character_retire("cy")
    assert error(world.game_add, "Docks", "ana", "zed").field == "names"
    assert refusal(world.game_add, "Docks", "cy").findings[0].code == "retired"
    assert "an account" in refusal(world.game_add, "Docks", "bank").findings[0].message


def test_a_game_is_today_unless_it_is_put_into_an_earlier_game_session(world):
    world.session_start(date="2026-01-05")
    world.game_add("Now", "ana")
    world.session_start()
    world.game_add("Then", "ana", session=1)
    assert [game.date for game in world.game_list()] == ["2026-01-05", "2026-03-14"]


def test_any_of_its_entries_amends_the_whole_game(world):
    first = docks(world)
    world.amend(first + 1, title="Harbour", date="2026-03-05", reward=["7"], by="Kim")
    assert listed(world) == [("Harbour", "2026-03-05", "Lee", ["Ana", "Bo"])]
    assert paid(world) == {"Ana": (7, 0), "Bo": (7, 0), "Cy": (0, 0)}
    [line] = world.statement("bank", in_="gmp").rows
    assert (line.detail.summary, line.detail.played) == ("Awarded 10 gmp for Harbour", "2026-03-05")
    assert error(world.amend, first, title="Harbour").code == "nothing-to-do"
    assert error(world.amend, first, xp=3).code == "not-amendable"


def test_a_player_is_added_dropped_or_swapped_with_their_rewards(world):
    first = docks(world, extra=["ana=1"])
    world.amend(first, add=["cy"])
    assert paid(world) == {"Ana": (7, 8000), "Bo": (6, 8000), "Cy": (6, 8000)}
    assert error(world.amend, first, add=["bo"]).code == "nothing-to-do"
    world.amend(first, except_=["bo"])
    world.amend(first, character="bo", date="2026-03-06")
    assert paid(world) == {"Ana": (0, 0), "Bo": (7, 8000), "Cy": (6, 8000)}
    assert listed(world, "cy") == [("Docks", "2026-03-06", "Lee", ["Bo", "Cy"])]
    assert error(world.amend, first, except_=["bo", "cy"]).suggestions[0].operation == "void"
    assert world.audit().findings == world.verify().problems == []


def test_a_game_is_voided_and_restored_whole(world):
    first = docks(world)
    world.amend(first, add=["cy"])
    world.void(first + 2)
    before = paid(world)
    world.void(first)
    assert (listed(world), set(paid(world).values())) == ([], {(0, 0)})
    world.restore(first + 1)
    assert (paid(world), before["Ana"]) == (before, (0, 8000))


def test_a_void_award_comes_back_on_the_day_that_its_game_now_has(world):
    first = docks(world)
    world.void(first + 2)
    world.amend(first, date="2026-04-01")
    assert world.sheet("ana").xp.earned == 0
    world.restore(first + 2)
    assert world.statement("ana").rows[0].detail.played == "2026-04-01"


def test_a_game_moves_to_another_game_session_whole(world):
    world.session_start()
    world.session_start()
    world.amend(docks(world), session=1)
    assert world.game_list()[0].session == 1
    assert world.sheet("bank", session=1).holdings() == "10 gmp"


def test_a_statement_lists_a_game_that_paid_nothing(world):
    world.game_add("Docks", "ana", "bo", date="2026-03-04", extra=["bo=1"])
    [line] = world.statement("ana").lines()
    assert line.detail.summary == "Played in Docks on 2026-03-04, and awarded nothing"
    assert [line.change for line in world.statement("bo").lines()] == [1]


def test_the_exports_give_a_game_s_own_day(world):
    docks(world)
    world.export("ledger", output="out.ledger")
    journal = Path("out.ledger").read_text()
    assert "2026-03-04 (12) Awarded 10 gmp for Docks\n    Accounts:Bank  10 gmp" in journal
    assert "Accounts:Bank  0 gmp = 10 gmp" in journal
    world.export("csv", output="out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Played"] for row in rows[5:]] == ["2026-03-04"] * 7


def test_the_pages_tell_of_a_game_and_give_an_account_its_own(world):
    docks(world)
    world.report_all("site")
    pages = {
        path.name.partition("-")[0]: path.read_text("utf-8") for path in Path("site").iterdir()
    }
    assert "Played in Docks on 2026-03-04" in pages["chronicle.html"]
    assert "Awarded 6 Karma for Docks" in pages["ana"]
    assert "Awarded 10 gmp for Docks" in pages["bank"]
    assert "10 gmp" in pages["index.html"].partition("<h2>Accounts</h2>")[2]
