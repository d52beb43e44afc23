"""Amending and backdating what the games add, and the claims that fit them."""

from decimal import Decimal

import pytest

from tests.support.refusals import error, findings
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number


@pytest.fixture
def runners(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Ana", skills={"Flaw (Allergy)": 5, "pistols": 3}, credits=5000)
    ledger.character_add("Bo")
    ledger.character_add("Cy")
    ledger.session_start()
    ledger.award(30, "ana")
    ledger.session_start()
    return ledger


def slips(ledger, claim, **options):
    return [
        each.slip for each in ledger.statement("ana", claim=claim, **options).claim.explanations
    ]


def test_buying_off_a_flaw_follows_its_level(runners):
    lowered = number(runners.lower("ana", "allergy", to=0))
    runners.amend(lowered, to=2)
    assert runners.sheet("ana").xp.spent == 6
    assert findings(runners.amend, 2, skill=["Flaw (Allergy)=10"])[0][1] == "mispriced"
    runners.amend(2, skill=["Flaw (Allergy)=10"], reprice=True)
    assert runners.sheet("ana").xp.spent == 16
    runners.amend(lowered, skill="pistols")
    sheet = runners.sheet("ana")
    assert (sheet.skills, sheet.xp.spent) == ({"Flaw (Allergy)": 10, "Pistols": 2}, 0)


def test_a_level_lost_in_the_past_changes_what_was_bought_after_it(runners):
    bought = number(runners.buy("ana", "pistols"))
    assert findings(runners.lower, "ana", "pistols", to=2, session=1) == [(bought, "level-skipped")]
    runners.lower("ana", "pistols", to=2, session=1, reprice=True)
    sheet = runners.sheet("ana")
    assert (sheet.skills["Pistols"], sheet.xp.spent) == (3, 6)


def test_money_handed_over_moves_on_both_sheets_with_each_correction(runners):
    def money(**viewpoint):
        return [runners.sheet(name, **viewpoint).credits for name in ("ana", "bo", "cy")]

    given = number(runners.credits_give(Decimal("0.125"), "ana", "bo"))
    runners.amend(given, amount=Decimal("100.5"), receiver="cy", session=1)
    assert money(session=1) == [Decimal("4899.5"), 0, Decimal("100.5")]
    spent = number(runners.credits_spend(100, "cy"))
    assert findings(runners.void, given) == [(spent, "credits")]
    runners.void(given, cascade=True)
    assert money() == [5000, 0, 0]


def test_an_exchange_and_a_refund_are_never_earnings(runners):
    swapped = number(runners.exchange("ana", 4000, "nuyen", 2, "karma", session=1))
    runners.spend(5, "ana")
    back = number(runners.refund(2, "ana"))
    runners.amend(swapped, amount=2000, gets=1)
    runners.amend(back, amount=3)
    sheet = runners.sheet("ana")
    assert (sheet.xp.earned, sheet.xp.spent, sheet.xp.available, sheet.credits) == (30, 2, 29, 3000)
    assert findings(runners.amend, back, session=1)[0][1] == "over-refund"
    assert error(runners.amend, swapped, gets=Decimal("0.5")).code == "bad-amount"


def test_an_exchange_does_not_slip_into_a_currency_of_a_like_name(new_ledger):
    ledger = new_ledger(rules="fifth-edition", settings={"currencies.days": {}})
    ledger.character_add("Ana", credits=10)
    swapped = number(ledger.exchange("ana", 10, "gold", 1, "days"))
    ledger.rules_adopt(settings={"currencies.days": "none"})
    ledger.session_start()
    ledger.amend(swapped, session=1)
    balances = ledger.sheet("ana").balances
    assert (balances["days"].available, balances["downtime days"].available) == (1, 0)


def test_a_change_of_career_in_the_past_reprices_what_came_after(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana", favour=["WS"])
    ledger.award(500, "ana")
    ledger.buy("ana", "WS")
    ledger.session_start()
    later = number(ledger.buy("ana", "WS"))
    change = {"drop": ["WS"], "add": ["BS"], "before": later}
    assert findings(ledger.character_favour, "ana", **change) == [(later, "mispriced")]
    changed = number(ledger.character_favour("ana", **change, reprice=True))
    assert ledger.sheet("ana").xp.spent == 25 + 50
    assert ledger.quote("ana", "WS", session=0).xp == 25
    ledger.void(changed, reprice=True)
    assert (ledger.sheet("ana").xp.spent, ledger.audit().findings) == (50, [])


def test_spending_turns_into_a_purchase_in_the_currency_that_was_spent(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana")
    ledger.award(300, "ana", in_="downtime")
    ledger.amend(number(ledger.spend(250, "ana", in_="downtime")), skill="Language (Elvish)")
    sheet = ledger.sheet("ana")
    assert sheet.skills == {"Language (Elvish)": 1}
    assert (sheet.balances["downtime days"].spent, sheet.xp.spent) == (250, 0)


def test_spending_that_turns_into_several_levels_costs_what_it_did(runners):
    spent = number(runners.spend(5, "ana"))
    runners.amend(spent, skill="pistols", to=5, ruling="A bargain")
    sheet = runners.sheet("ana")
    assert (sheet.skills["Pistols"], sheet.xp.spent) == (5, 5)


def test_a_sum_is_split_down_to_the_last_place_of_its_currency(runners):
    outcome = runners.award(100, party=True, in_="nuyen", split=True)
    assert runners.sheet("bo").credits == Decimal("33.333")
    assert "0.001 nuyen is left over" in outcome.notices[0]


def test_a_claim_in_money_is_explained_by_what_moved_the_money(runners):
    runners.credits_give(Decimal("0.25"), "ana", "bo")
    assert "left-out" in slips(runners, 5000, in_="nuyen")


def test_a_claim_is_explained_by_the_clan_s_price_or_the_wrong_rating(new_ledger):
    ledger = new_ledger(rules="vampire-5")
    ledger.character_add("Ana", psa="brujah", skills={"auspex": 1, "strength": 2})
    ledger.award(50, "ana")
    ledger.buy("ana", "auspex")
    ledger.buy("ana", "strength")
    assert (slips(ledger, 21 + 4), slips(ledger, 21 + 5)) == (["no-doubling"], ["rating"])


def test_a_claim_is_explained_by_a_slip_in_a_purchase_of_several_levels(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana")
    ledger.award(1000, "ana")
    ledger.buy("ana", "T", to=7)
    ledger.buy("ana", "cool")
    assert (slips(ledger, 610 + 185), slips(ledger, 610 + 310)) == (["no-doubling"], ["last-level"])


@pytest.mark.parametrize(
    ("change", "shares"),
    [
        ({"except_": ["cy"]}, [450, 450, 0]),
        ({"table": ["Red"]}, [900, 0, 0]),
        ({"table": ["Blue"]}, [0, 450, 450]),
    ],
)
def test_a_sum_that_was_divided_is_divided_again(new_ledger, change, shares):
    ledger = new_ledger(rules="fifth-edition")
    for name in ("Ana", "Bo", "Cy"):
        ledger.character_add(name)
    ledger.table_seat("Red", "ana")
    ledger.table_seat("Blue", "bo", "cy")
    pot = number(ledger.award(900, table=["Red", "Blue"], split=True))
    standing = next(e for e in ledger.amend(pot, **change).entries if e.kind == "xp-awarded")
    assert [sheet.xp.earned for sheet in ledger.character_list()] == shares
    ledger.amend(standing.number, table=["Red", "Blue"])
    assert [sheet.xp.earned for sheet in ledger.character_list()] == [300] * 3


@pytest.mark.parametrize(("game", "trait"), [("plain", "Luck"), ("vampire-5", "Brawl")])
def test_levels_that_were_bought_for_one_sum_are_corrected_as_one(new_ledger, game, trait):
    ledger = new_ledger(rules=game)
    ledger.character_add("Ana")
    ledger.award(40, "ana")
    first = number(ledger.buy("ana", trait, to=3, paid=15, ruling="Agreed"))

    def held():
        return ledger.sheet("ana").xp.spent, ledger.sheet("ana").skills.get(trait)

    ledger.amend(first, paid=12, ruling="Agreed")
    assert held() == (12, 3)
    ledger.void(first + 2)
    assert held() == (0, None)
    ledger.restore(first + 1)
    assert held() == (12, 3)


def test_one_sum_that_was_amended_still_reads_as_one_line(xp):
    for line in ("init T --rules plain", "character add Ana --xp 40"):
        xp(line)
    xp("buy ana Luck --to 3 --paid 15")
    for line in ("amend 4 --paid 12", "log", "statement ana"):
        told = xp(line).out
        assert "Bought Luck 0 to 3 for 12 XP" in told
        assert "for 0 XP" not in told


def test_one_sum_stands_when_a_correction_makes_it_the_right_price(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana", favour=["Trade"], xp=100)
    first = number(ledger.buy("ana", "Trade (Smith)", to=5, paid=25, ruling="Craftsman"))
    ledger.discount("ana", "Trade", less=5, before=first, reprice=True)
    sheet = ledger.sheet("ana")
    assert (sheet.skills, sheet.xp.spent) == ({"Trade (Smith)": 5}, 25)
    assert (ledger.audit().findings, ledger.audit().ruled) == ([], [])


def test_later_advances_follow_a_trait_that_is_backdated_under_its_other_name(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana", xp=100)
    adopted = number(ledger.rules_adopt("wfrp-4"))
    ledger.buy("ana", "WS")
    ledger.grant("ana", "Weapon Skill", to=5, before=adopted, reprice=True)
    sheet = ledger.sheet("ana")
    assert (sheet.skills, sheet.xp.spent) == ({"Weapon Skill": 6}, 60)


def test_a_campaign_s_first_rules_are_corrected_with_what_its_traits_are_called(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana", skills={"Weapon Skill": 5})
    both = number(ledger.character_add("Bo", skills={"Weapon Skill": 5, "WS": 3}))
    unknown = number(ledger.grant("ana", "Luck", to=1))
    assert findings(ledger.amend, 1, rules="wfrp-4") == [(both, "orphaned"), (unknown, "orphaned")]
    ledger.amend(1, rules="wfrp-4", cascade=True)
    assert [sheet.skills for sheet in ledger.character_list()] == [{"WS": 5}]


def test_a_currency_outlasts_its_rules_for_those_who_have_it(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana")
    ledger.character_add("Bo")
    ledger.award(10, "ana", in_="downtime")
    ledger.rules_adopt("plain")
    ledger.spend(4, "ana", in_="downtime")
    assert ledger.statement("ana", in_="downtime days").rows[-1].available == 6
    assert list(ledger.sheet("bo").terms.currencies) == ["xp"]
    ledger.rules_adopt("plain", {"currencies.Downtime Days.places": 1})
    assert list(ledger.sheet("ana").terms.currencies) == ["xp", "downtime days"]


def test_other_rules_make_no_second_gold(new_ledger):
    ledger = new_ledger(rules="plain", settings={"currencies.gold": {}})
    ledger.character_add("Ana")
    ledger.award(10, "ana", in_="gold")
    assert error(ledger.rules_adopt, "fifth-edition").code == "two-currencies"
    ledger.exchange("ana", 10, "gold", 10, "money")
    ledger.rules_adopt("fifth-edition")
    assert ledger.statement("ana", in_="gold").rows[-1].available == 10


def test_a_trait_goes_on_under_its_other_name_and_none_is_hidden(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana", skills={"Weapon Skill": 5}, favour=["Weapon Skill"])
    ledger.award(100, "ana")
    adopted = number(ledger.rules_adopt("wfrp-4"))
    assert ledger.quote("ana", "WS").xp == 30
    ledger.buy("ana", "WS")
    assert list(ledger.sheet("ana").skills.values()) == [6]
    assert error(ledger.grant, "ana", "WS", to=1, before=adopted).code == "two-traits"
    ledger.grant("ana", "Luck", to=1, before=adopted)
    assert error(ledger.rules_adopt, settings={"skills.WS.called": "Luck"}).code == "two-traits"


def test_a_fraction_cannot_be_backdated_past_rules_that_allow_none(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana")
    half = number(ledger.credits_add(0.5, "ana"))
    ledger.credits_add(0.5, "ana")
    adopted = number(ledger.rules_adopt(settings={"currencies.credits.places": 0}))
    assert error(ledger.credits_add, 0.25, "ana", before=adopted).code == "would-round"
    assert error(ledger.void, half).code == "would-round"
