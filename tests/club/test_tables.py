import pytest

from tests.support.refusals import error, findings
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number, soldier


@pytest.fixture
def club(ledger):
    for name in ("Ana", "Bo", "Cy", "Dee"):
        soldier(ledger, name)
    ledger.session_start()
    return ledger


def earned(ledger, **viewpoint):
    return [sheet.xp.earned for sheet in ledger.character_list(**viewpoint)]


def seats(ledger, **viewpoint):
    return {table.name: table.characters for table in ledger.table_list(**viewpoint)}


def test_the_party_is_the_authors_own_table_if_that_is_the_only_one(club):
    club.table_seat("North", "ana", "bo")
    club.award(1, party=True)
    refused = error(club.award, 1, party=True, by="Kim")
    assert (refused.code, refused.suggestions[0].arguments["table"]) == ("which-table", ["North"])
    club.table_seat("South", "cy")
    assert "North and South" in error(club.credits_add, 1, party=True).message
    club.award(10, table=["no", "south"], except_=["bo"])
    club.credits_add(5, table="south")
    assert (earned(club), club.sheet("cy").credits) == ([11, 1, 10, 0], 5)
    club.session_start()
    club.award(100, party=True)
    assert (seats(club), earned(club)) == ({}, [111, 101, 110, 100])


def test_seating_again_moves_a_character(club):
    club.table_seat("North", "ana", "bo")
    club.table_seat("South", "bo")
    club.table_seat("north", "cy", "ana")
    assert seats(club) == {"North": ["Ana", "Cy"], "South": ["Bo"]}
    assert error(club.table_seat, "South", "bo").code == "nothing-to-do"
    assert error(club.award, 1, table="West").code == "unknown-name"


def test_seating_is_backdated_and_corrected_like_anything_else(club):
    wrong = number(club.table_seat("Nroth", "ana", "bo"))
    club.session_start()
    club.table_seat("South", "cy", session=1)
    club.amend(wrong, table="North", batch=True)
    club.void(wrong)
    assert (seats(club), seats(club, session=1)) == ({}, {"North": ["Bo"], "South": ["Cy"]})
    club.award(3, table="north", session=1)
    assert earned(club, session=1) == [0, 3, 0, 0]
    club.session_merge(2)
    assert seats(club) == {"North": ["Bo"], "South": ["Cy"]}


def test_a_second_referee_who_starts_a_game_session_is_told_about_tables(club):
    assert club.session_start().notices == []
    outcome = club.session_start(by="Kim")
    assert "table" in outcome.notices[0]
    assert [each.operation for each in outcome.suggestions] == ["undo", "table_seat"]


def test_a_claim_names_the_award_that_was_missed_and_whether_they_were_seated(club):
    club.table_seat("North", "ana", "bo")
    night = number(club.award(7, table="north", except_="ana"))
    club.amend(night, xp=8)
    for name, seat in (("ana", "was seated at table North"), ("dee", "was not seated")):
        (found,) = club.statement(name, claim=8).claim.explanations
        assert (found.slip, seat in found.message) == ("missed-award", True)
    assert [each.slip for each in club.statement("bo", claim=16).claim.explanations] == [
        "counted-twice"
    ]


def test_a_statement_shows_a_night_that_brought_nothing(club):
    club.table_seat("North", "ana", "bo")
    club.award(7, "bo")
    (night,) = club.statement("ana").asides
    assert night.detail.summary == "Seated at table North, and awarded nothing"
    assert club.statement("bo").asides == []


def test_a_total_is_disputed_and_settled_by_the_disputes_own_number(club):
    opened = number(club.dispute_open(text="I was there", character="ana", claim=8, by="Sam"))
    (dispute,) = club.status().disputes
    assert (dispute.entry.number, dispute.entry.character) == (opened, "Ana")
    club.dispute_settle(opened, "So you were")
    (line,) = club.statement("ana").asides
    assert [line.detail.note, *(each.note for each in line.history)] == [
        "I was there",
        "So you were",
    ]
    assert club.status().disputes == []
    assert error(club.dispute_open, 2, "Both", character="ana").code == "usage"


def test_the_cap_counts_each_game_session_and_gives_way_to_a_ruling(club):
    club.rules_adopt(settings={"awards.session_cap": 10})
    first, second = number(club.award(6, "ana")), number(club.award(4, "ana"))
    assert findings(club.award, 1, party=True) == [(second + 1, "award-cap")]
    assert findings(club.amend, first, xp=7) == [(second, "award-cap")]
    club.session_start()
    club.award(11, "ana", ruling="The finale")
    assert (club.audit().findings, [each.code for each in club.audit().ruled]) == (
        [],
        ["award-cap"],
    )


def test_who_plays_a_character_can_change(club):
    club.character_set("ana", player="Sam")
    club.character_set("bo", player="Samantha")
    club.session_start()
    club.character_set("ana", player="")
    club.character_set("cy", player="SAM")
    assert [sheet.name for sheet in club.character_list(player="sam")] == ["Cy"]
    assert [sheet.name for sheet in club.character_list(player="sam", session=1)] == ["Ana"]
