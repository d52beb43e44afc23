"""Requests to add a character, to hand over and to exchange, as a player makes them."""

import pytest

from tests.support.refusals import error, refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number
from xpledger import Forbidden, InputError, NotFound, PlayerView


def hand_in(ledger, name="Dee", player="Jo", **options):
    return number(PlayerView(ledger, player).request_character(name, **options))


def names(ledger):
    return [each.name for each in ledger.character_list()]


def test_a_new_character_waits_even_where_requests_are_approved_by_rule(world):
    world.rules_adopt(settings={"requests.auto_approve": True})
    asked = hand_in(world, skills={"pistols": 3})
    [request] = world.status().requests
    assert (request.character, request.sheet.player) == ("Dee", "Jo")
    assert (request.sheet.skills, names(world)) == ({"Pistols": 3}, ["Ana", "Bo", "Cy"])
    assert error(world.award, 1, "dee").code == "unknown-name"
    world.request_approve(asked)
    assert [each.skills for each in PlayerView(world, "Jo").character_list()] == [{"Pistols": 3}]
    world.undo()
    assert (names(world)[-1], world.request_list()[0].entry) == ("Cy", asked)
    assert world.request_list(as_recorded=asked)[0].character == "Dee"
    assert world.audit().findings == world.verify().problems == []


def test_only_the_newcomer_sees_their_request_and_its_answer(world):
    first, second = hand_in(world), hand_in(world, "Eve")
    jo, sam = PlayerView(world, "Jo"), PlayerView(world, "Sam", is_table_open=True)
    assert (sam.request_list(), jo.show(first).character) == ([], "Dee")
    with pytest.raises(NotFound):
        sam.request_withdraw(first)
    jo.request_withdraw(first)
    version = world.player_version("Jo")
    world.request_decline(second, "Too strong")
    assert [each.status for each in jo.request_list(all=True)] == ["withdrawn", "declined"]
    assert world.player_version("Jo") != version


def test_a_player_hands_in_only_their_own(world):
    with pytest.raises(Forbidden):
        PlayerView(world, "Jo").request_character("Dee", player="Sam")


def test_a_name_that_is_taken_is_refused_or_becomes_an_obstacle(world):
    assert error(world.request_character, "bank").field == "name"
    first, second = hand_in(world), hand_in(world, "DEE", "Sam")
    world.request_approve(first)
    assert world.request_list()[0].obstacle_code == "name-taken"
    assert error(world.request_approve, second).code == "name-taken"


def test_the_rules_for_beginners_hold_for_a_request(ledger):
    assert refusal(ledger.request_character, "Dee").findings[0].character == "Dee"
    ledger.session_start()
    ledger.request_approve(number(ledger.request_character("Dee", opening=True)))
    assert ledger.sheet("dee", session=0).name == "Dee"
    assert ledger.request_list() == ledger.verify().problems == []


def test_a_player_asks_to_hand_over_and_exchange_from_their_account(world):
    world.rules_adopt(settings={"requests.auto_approve": True})
    world.award(10, "bank", in_="gmp")
    lee = PlayerView(world, "Lee")
    asked = [number(lee.request_give(4, "bank", "cy", in_="gmp"))]
    asked += [number(lee.request_exchange("bank", 6, "gmp", 6, "karma"))]
    assert refusal(world.request_give, 1, "bank", "ana", in_="gmp").findings[0].code == "overspent"
    assert world.sheet("bank").holdings() == "10 gmp"
    world.request_approve(*asked)
    assert [world.sheet(name).holdings() for name in ("bank", "cy")] == ["6 Karma", "4 gmp"]


def test_at_a_closed_table_a_receiver_is_named_in_full_and_stays_unseen(world):
    world.character_rename("bo", "Bosco")
    world.award(5, "ana", "bosco")
    sam = PlayerView(world, "Sam")
    for guess in ("bos", "Bosko", "Bo", world.sheet("bosco").id):
        with pytest.raises(InputError) as caught:
            sam.request_give(1, "ana", guess)
        assert "Bosco" not in repr((str(caught.value), caught.value.suggestions))
    with pytest.raises(NotFound):
        sam.request_give(1, "Bosco", "ana")
    sam.request_give(1, "ana", "bosco")
    assert world.request_list()[0].asked.summary == "Sam asked to give 1 Karma to Bosco"
    world.void(3, cascade=True)
    assert world.request_list()[0].obstacle == "Bosco is no longer in the story."


def test_a_player_sees_their_own_accounts_and_their_own_part_of_a_game(world):
    world.game_add("Docks", "ana", "cy")
    lee, sam = PlayerView(world, "Lee"), PlayerView(world, "Sam")
    assert ([each.name for each in lee.account_list()], sam.account_list()) == (["Bank"], [])
    assert [each.name for each in lee.status().characters] == ["Cy"]
    assert lee.game_list("cy")[0].characters == ["Cy"]
    assert PlayerView(world, "Lee", is_table_open=True).game_list()[0].characters == ["Ana", "Cy"]
