import pytest

from tests.support.table import number, soldier
from xpledger import InputError


@pytest.fixture
def played(ledger):
    soldier(ledger, "Ana")  # 2
    soldier(ledger, "Bo")  # 3
    ledger.session_start()  # 4
    ledger.award(5, party=True)  # 5, 6
    ledger.award(1, "ana", session=0, by="Zoë")  # 7
    ledger.amend(5, xp=7, note="It was 7")  # 8
    ledger.void(6)  # 9
    return ledger


def numbers(log):
    return [entry.number for entry in log.entries]


@pytest.mark.parametrize("limit", [0, 50])
@pytest.mark.parametrize(
    ("options", "listed"),
    [
        ({}, [1, 2, 3, 7, 4, 8]),
        ({"name": "ana"}, [2, 7, 8]),
        ({"session": 0}, [1, 2, 3, 7]),
        ({"as_recorded": 5}, [1, 2, 3, 4, 5, 6]),
        ({"kind": "awarded"}, [7, 8]),
        ({"by": "ZOE"}, [7]),
        ({"name": "ana", "by": "zoe", "kind": ["xp-awarded"]}, [7]),
        ({"all": True}, [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        ({"all": True, "name": "bo"}, [3, 6, 9]),
        ({"all": True, "kind": "xp-awarded"}, [5, 6, 7, 8]),
    ],
)
def test_the_log_is_the_story_or_else_everything_as_recorded(played, options, listed, limit):
    assert numbers(played.log(**options, limit=limit)) == listed


def test_everything_is_listed_with_its_status(played):
    statuses = {entry.number: entry.status for entry in played.log(all=True).entries}
    assert [statuses[number] for number in (5, 6, 8)] == ["amended", "void", "standing"]


def test_the_log_gives_the_last_entries_and_says_when_there_are_more(played):
    assert (numbers(played.log(limit=2)), played.log(limit=2).more) == ([4, 8], True)
    assert not played.log(limit=6).more


def test_the_default_is_the_last_50(ledger):
    soldier(ledger)
    for xp in range(1, 51):
        ledger.award(xp, "ana")
    assert numbers(ledger.log()) == list(range(3, 53))


def test_a_handover_is_listed_once_and_for_both_characters(played):
    played.item_add("ana", "Rope")
    played.item_give("ana", "rope", "bo")
    assert numbers(played.log())[-2:] == [10, 11]
    assert [played.log(name).entries[-1].summary for name in ("ana", "bo")] == [
        "Gave Rope to Bo",
        "Got Rope from Ana",
    ]


def test_show_gives_the_version_asked_for_with_its_batch_and_all_that_befell_it(played):
    played.dispute_open(5, "Was it not 9?")
    shown = played.show(5)
    assert (shown.summary, shown.status) == ("Awarded 5 XP", "amended")
    assert (shown.batch.first, shown.batch.last) == (5, 6)
    assert [entry.number for entry in shown.history] == [8, 10]
    assert [entry.number for entry in played.show(8).history] == [5, 10]


def test_show_says_which_rules_an_entry_broke(played):
    played.spend(99, "ana", ruling="On credit")
    shown = played.show(10)
    assert shown.broke == ("overspent",)
    assert "On credit" in shown.history[0].summary


def test_show_names_the_last_entry_when_asked_for_a_later_one(played):
    with pytest.raises(InputError, match="the last is 9"):
        played.show(10)


def test_words_are_found_in_notes_and_titles_in_any_case_order_or_accent(ledger):
    soldier(ledger, "Cy")
    start = number(ledger.session_start("The Café"))
    award = number(ledger.award(5, "cy", note="Left the cafe early", private_note="A spy"))
    ledger.award(5, "cy", note="Ferry")

    def found(words, *name, **options):
        return [entry.number for entry in ledger.log(*name, words=words, **options).entries]

    assert (found("CAFÉ"), found("early left"), found("cafe", "cy", limit=0)) == (
        [start, award],
        [award],
        [award],
    )
    assert (found("spy"), found("spy", private=True), found("%")) == ([], [award], [])
    game = ledger.game_add("The Black Tower", "cy", reward=["3"])
    assert found("tower") == [entry.number for entry in game.entries]
