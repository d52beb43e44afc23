import pytest

from tests.support.table import soldier


@pytest.fixture(autouse=True)
def asked(ledger, xp):
    soldier(ledger, xp=10, player="Sam")
    assert xp("request buy ana beam -m Please --by Sam").status == 0


@pytest.mark.parametrize(
    ("line", "status", "told"),
    [
        ("request approve 4", "approved", "Request 4 was approved by referee"),
        ("request decline 4 -m Later", "declined", 'Request 4 was declined by referee  "Later"'),
        ("request withdraw 4 --by Sam", "withdrawn", "Request 4 was withdrawn by Sam"),
    ],
)
def test_each_answer_closes_the_request_and_says_who_gave_it(xp, line, status, told):
    assert 'Sam asked to buy Beam Weapons 2 for 6 XP  "Please"' in xp("status").out
    assert xp(line).status == 0
    assert xp("request list --json").json == {"requests": []}
    (request,) = xp("request list --all --json").json["requests"]
    assert [request[key] for key in ("entry", "character", "xp", "status")] == [4, "Ana", 6, status]
    assert told in xp("request list --all").out


def test_the_list_says_why_a_request_cannot_be_granted(xp):
    xp("spend 5 ana")
    assert "It cannot be granted: Ana needs 6 XP and has 5" in xp("request list").out
    assert "6 XP, not yet granted" in xp("sheet ana").out


def test_changes_give_both_days_of_a_game_that_was_moved(xp, ledger):
    game = ledger.game_add("Docks", "ana", date="2026-03-02", reward=["5"]).entries[0].number
    ledger.amend(game, date="2026-03-04")
    told = xp(f"changes --since {game}").out
    assert "Was: Awarded 5 XP for Docks, played 2026-03-02" in told
    assert "Now: Awarded 5 XP for Docks, played 2026-03-04" in told
    assert told.count("By referee") == 2


def test_a_comparison_tells_games_of_one_title_apart(xp, ledger):
    soldier(ledger, "Bo")
    for name, day in (("ana", "2026-03-02"), ("bo", "2026-03-04")):
        ledger.game_add("Docks", name, date=day, reward=["5"])
    told = xp("compare ana bo").out
    assert all(f"Docks, played {day}" in told for day in ("2026-03-02", "2026-03-04"))


def test_changes_give_the_day_of_an_award_that_was_put_in_afterwards(xp, ledger):
    ledger.session_start()
    since = ledger.session_start().entries[0]
    ledger.game_add("Docks", "ana", date="2026-03-02", reward=["5"], session=since.session - 1)
    told = xp(f"changes --since {since.number}").out
    assert "Now: Awarded 5 XP for Docks, played 2026-03-02" in told
