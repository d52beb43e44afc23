from tests.support.refusals import error, findings, refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number


def points(ledger, *names):
    return [ledger.sheet(name).balances["gmp"].available for name in names]


def test_an_account_is_in_no_party_and_no_list_of_characters(world):
    world.award(1, party=True)
    world.session_start()
    world.table_seat("North", "ana")
    world.award(2, everyone=True, except_=["bo"])
    last = world.award(4, party=True, session=0).entries[-1].number
    for viewpoint in ({}, {"as_recorded": last}):
        assert [each.xp.earned for each in world.character_list(**viewpoint)] == [7, 5, 7]
        assert [each.name for each in world.character_list(player="Lee", **viewpoint)] == ["Cy"]
        assert [each.xp.earned for each in world.account_list(**viewpoint)] == [0]
        assert world.status(**viewpoint).party_size == 3
    assert [len(world.account_list(player=name)) for name in ("lee", "Sam")] == [1, 0]


def test_an_award_is_amended_to_go_to_everyone(world):
    world.table_seat("North", "ana")
    world.amend(number(world.award(2, party=True)), everyone=True)
    assert [each.xp.earned for each in world.character_list()] == [2, 2, 2]
    assert error(world.award, 1, "ana", everyone=True).code == "usage"


def test_an_account_holds_only_currencies(world):
    world.item_add("ana", "Rope")
    only = "Bank is an account, which holds only currencies."
    for refused in (
        refusal(world.table_seat, "North", "bank"),
        refusal(world.item_give, "ana", "rope", "bank"),
        refusal(world.grant, "bank", "pistols", to=2, ruling="Why not"),
    ):
        assert refused.findings[0].message == only
        assert [each.operation for each in refused.suggestions] == ["character_list"]
    for trait in ("agility", "pistols"):
        refused = error(world.buy, "bank", trait)
        assert (refused.message, refused.suggestions) == (only, [])


def test_an_account_is_named_corrected_and_undone_as_a_character_is(world):
    assert error(world.account_add, "ana").code == error(world.character_add, "bank").code
    world.amend(5, name="Vault", player="Kim")
    world.character_rename("vault", "Safe")
    assert [(each.name, each.player) for each in world.account_list()] == [("Safe", "Kim")]
    award = number(world.award(3, "safe", in_="gmp"))
    assert (award, "orphaned") in findings(world.void, 5)
    world.void(5, cascade=True)
    assert world.account_list() == world.verify().problems == []


def test_any_currency_is_handed_over_and_is_not_earned(world):
    award = number(world.award(10, "bank", in_="gmp"))
    gift = number(world.give(4, "bank", "ana", in_="gmp"))
    assert (points(world, "bank", "ana"), world.sheet("ana").balances["gmp"].earned) == ([6, 4], 0)
    assert findings(world.give, 7, "bank", "ana", in_="gmp") == [(gift + 1, "overspent")]
    assert findings(world.amend, award, amount=3) == [(gift, "overspent")]
    world.amend(gift, amount=5, receiver="bo")
    assert points(world, "bank", "ana", "bo") == [5, 0, 5]


def test_a_hand_over_is_amended_to_another_currency(world):
    world.award(5, "ana")
    world.credits_add(5, "ana")
    gift = number(world.credits_give(2, "ana", "bo"))
    world.amend(gift, in_="karma")
    assert (world.sheet("bo").xp.available, world.sheet("bo").credits) == (2, 0)
    assert world.amend(gift, in_="nuyen").entries[0].kind == "credits-given"
