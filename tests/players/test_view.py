"""The library's view for one player, with no web app around it."""

import pytest

from tests.support.refusals import offered
from tests.support.table import number
from xpledger import Forbidden, NotFound, PlayerView, XpledgerError


@pytest.fixture
def club(ledger):
    ledger.character_add("Ana", psa="military", skills=["beam", "melee"], player="Sam")
    ledger.character_add("Bo", psa="military", skills={"beam": 5}, player="Kim", opening=True)
    ledger.award(20, party=True)
    return ledger


@pytest.fixture
def sam(club):
    return PlayerView(club, "Sam")


def test_it_is_called_as_a_ledger_is_and_signs_what_it_writes(sam, club):
    assert sam.sheet("an") == club.sheet("ana")
    assert [each.by for each in sam.request_buy("ana", "beam").entries] == ["Sam"]
    assert [each.name for each in sam.status().characters] == ["Ana"]


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda sam: sam.sheet("bo"), NotFound),
        (lambda sam: sam.request_buy("bo", "beam"), NotFound),
        (lambda sam: sam.show(3), NotFound),
        (lambda sam: sam.award(5, "ana"), Forbidden),
        (lambda sam: sam.log(), Forbidden),
        (lambda sam: sam.log("ana", private=True), Forbidden),
        (lambda sam: sam.request_buy("ana", "beam", by="Kim"), Forbidden),
        (lambda sam: sam.report("ana", output="page.html"), Forbidden),
        (lambda sam: sam.close(), NotFound),
    ],
)
def test_all_else_is_refused(sam, club, call, kind):
    before = club.receipt()
    with pytest.raises(kind):
        call(sam)
    assert club.receipt() == before


def test_an_open_table_shows_another_sheet_but_not_another_players_page(club):
    sam = PlayerView(club, "Sam", is_table_open=True)
    assert sam.sheet("bo").name == "Bo"
    assert "Bo" in sam.report()
    with pytest.raises(NotFound):
        sam.report("Bo")


def test_an_undone_game_session_loses_its_note_and_its_title(sam, club):
    started = number(club.session_start("Treason", note="The traitor is Bo"))
    club.undo()
    chapter = sam.replay("ana", as_recorded=started).sessions[-1]
    assert (chapter.title, [(e.summary, e.note) for e in chapter.entries]) == (
        "",
        [("Game session 1 began", None)],
    )


def test_a_withdrawn_reason_goes_whatever_its_words_are(sam, club):
    spent = number(club.spend(30, "ana", ruling="Owed: by Bo: secretly"))
    club.void(spent)
    summaries = [each.summary for each in sam.log("ana", all=True).entries]
    assert f"Ruling by referee on entry {spent} (overspent)" in summaries
    assert "secretly" not in str(summaries)


def test_a_player_is_offered_only_what_they_could_do(sam, club):
    """The referee's own refusal names a way that is not the player's to take."""
    asked = number(club.request_buy("ana", "beam", by="Sam"))
    club.request_withdraw(asked)
    with pytest.raises(XpledgerError) as caught:
        sam.request_withdraw(asked)
    assert offered(caught.value) == [("show", {"entry": asked})]
    with pytest.raises(XpledgerError) as caught:
        sam.request_withdraw(2, expect=club.receipt().replace(f"-{asked + 1}-", "-1-"))
    assert caught.value.code == "changed"
    assert [operation for operation, _ in offered(caught.value)] == ["request_withdraw"]


def test_a_teachers_level_is_in_no_refusal(club):
    club.lower("bo", "beam", to=3)
    club.request_buy("ana", "beam", by="Sam")
    with pytest.raises(XpledgerError, match="teacher") as caught:
        PlayerView(club, "Sam", is_table_open=True).request_train(
            "ana", "beam", method="teacher", teacher="bo"
        )
    assert "has 3" not in repr(caught.value)


def test_any_report_is_filtered_by_the_types_of_its_parts(sam, club):
    outcome = club.award(1, party=True)
    seen = sam.filtered(outcome)
    assert [len(each.entries) + len(each.changes) for each in (outcome, seen)] == [4, 2]
    assert "Bo" not in str(seen)


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("how", ["undone", "retitled"])
def test_a_withdrawn_title_of_a_game_is_in_nothing_that_a_player_reads(club, how, is_open):
    game = number(club.game_add("Treason", "ana", "bo", reward=["3"]))
    club.undo() if how == "undone" else club.amend(game, title="A quiet night")
    sam, then = PlayerView(club, "Sam", is_table_open=is_open), {"as_recorded": game}
    assert "Treason" in str(club.game_list(**then))
    read = [sam.log("ana", all=True), sam.show(game), sam.report("ana")]
    for viewpoint in ({}, then):
        methods = (sam.statement, sam.log, sam.replay, sam.game_list)
        read += [method("ana", **viewpoint) for method in methods]
    assert [each for each in read if "Treason" in str(each)] == []


def test_a_player_can_preview_the_character_whom_they_hand_in(new_ledger):
    view = PlayerView(new_ledger(rules="plain"), "Jo")
    (entry,) = view.request_character("Dee", dry_run=True).entries
    assert entry.summary == "Jo asked to add Dee"
