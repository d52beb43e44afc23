"""Prices that depend on what a character has, and no price where that is not known."""

import pytest

from tests.support.refusals import error, findings
from tests.support.table import number
from xpledger import Refusal

GRIT, CAREERS = (
    "Talent (Grit)",
    {"areas.Soldier.favours": ["WS", "Cool"], "areas.Scout.favours": ["I"]},
)


@pytest.fixture
def game(new_ledger):
    def start(rules, skills=(), settings=None, **options):
        ledger = new_ledger(rules=rules, settings=settings)
        ledger.character_add("Ana", skills=skills, **options)
        ledger.award(2000, "ana")
        return ledger

    return start


def price(ledger, trait, to=None):
    return ledger.quote("ana", trait, to=to).xp


def offers(ledger):
    found = ledger.quote_all("ana")
    return {each.skill: each.xp for each in (*found.skills, *found.new_ones)}


def test_a_rating_that_everyone_has_must_be_on_record(game):
    ledger = game("shadowrun-5")
    for refused in (
        error(ledger.quote, "ana", "agility"),
        error(ledger.buy, "ana", "agility", paid=35),
        error(ledger.request_buy, "ana", "agility"),
    ):
        assert (refused.code, refused.suggestions[0].operation) == ("no-rating", "grant")
    assert "Agility" not in offers(ledger)
    assert ("Agility", "no-rating") in [(e.skill, e.code) for e in ledger.quote_all("ana").unpriced]
    granted = number(ledger.grant("ana", "agility", to=6))
    ledger.buy("ana", "agility")
    assert ledger.sheet("ana").xp.spent == 35
    assert "mispriced" in dict(map(reversed, findings(ledger.void, granted)))


def test_a_rating_of_0_is_on_record_and_its_first_dot_has_no_price(game):
    ledger = game("vampire-20", {"appearance": 0, "strength": 1}, psa="Nosferatu")
    assert ledger.sheet("ana").skills == {"Appearance": 0, "Strength": 1}
    assert error(ledger.quote, "ana", "appearance").code == "no-price"
    assert "Appearance" not in offers(ledger)
    ledger.amend(2, skill=["wits=0", "strength=none"])
    ledger.grant("ana", "instinct", to=0)
    assert ledger.sheet("ana").skills == {"Appearance": 0, "Instinct": 0, "Wits": 0}


def test_a_member_counts_its_group_and_the_group_its_members(game):
    ledger = game("shadowrun-5", {"Group (Firearms)": 3})
    assert (offers(ledger)["Pistols"], offers(ledger)["Blades"]) == (8, 2)
    ledger.buy("ana", "pistols")
    assert findings(ledger.buy, "ana", "firearms") == [(5, "prerequisite")]
    assert "cannot go below" in error(ledger.lower, "ana", "pistols", to=2).message
    ledger.buy("ana", "automatics")
    ledger.buy("ana", "longarms")
    ledger.buy("ana", "firearms")
    assert (ledger.sheet("ana").xp.spent, ledger.sheet("ana").skills["Pistols"]) == (49, 5)
    assert price(ledger, "pistols") == 12


def test_a_metamagic_that_was_paid_for_leaves_the_next_grade_s_free(game):
    ledger = game("shadowrun-5")
    bought = ["initiation", "Metamagic (A)", "Metamagic (B)", "initiation", "Metamagic (C)"]
    paid = [ledger.buy("ana", each).entries[0].step.paid for each in bought]
    assert (paid, price(ledger, "Metamagic (D)"), price(ledger, "Echo (E)")) == (
        [13, 0, 15, 16, 0],
        15,
        15,
    )


def test_so_does_one_more_than_the_grades_that_a_character_was_given(game):
    ledger = game("shadowrun-5", {"Metamagic (A)": 1, "Metamagic (B)": 1, "initiation": 1})
    ledger.grant("ana", "Metamagic (C)", to=1)
    ledger.buy("ana", "initiation")
    assert price(ledger, "Metamagic (D)") == 0


@pytest.mark.parametrize("name", ["Jack of All Trades", "jack of all trades master of none"])
def test_an_adjustment_is_in_the_working(game, name):
    ledger = game("shadowrun-5", {f"Quality ({name})": 2, "blades": 2, "pistols": 5})
    assert (
        ledger.quote("ana", "blades").working
        == "Blades 3: 3 x 2 - 1 (Jack of All Trades) = 5 Karma"
    )
    assert [price(ledger, each) for each in ("pistols", "Language (Or'zet)", "firearms")] == [
        14,
        1,
        5,
    ]


def test_a_quality_is_bought_once_at_its_listed_karma_doubled_or_not(game):
    ledger = game("shadowrun-5")
    assert error(ledger.buy, "ana", "Quality (Catlike)").code == "needs-level"
    assert ledger.quote("ana", "Quality (Catlike)", to=7).other_prices == {"not doubled": 7}
    assert ledger.buy("ana", "Quality (Catlike)", to=7).count == 1
    assert "not doubled" in ledger.buy("ana", "Quality (Pilot)", to=4, paid=4).entries[0].working
    assert findings(ledger.buy, "ana", "Quality (Lucky)", to=4, paid=5) == [(6, "mispriced")]
    assert error(ledger.buy, "ana", "catlike", to=8).code == "nothing-to-do"
    assert "Quality (Catlike)" not in offers(ledger)
    assert (ledger.sheet("ana").xp.spent, ledger.audit().findings) == (18, [])


def test_each_rank_of_a_talent_is_a_tier_higher_and_counts_in_the_pyramid(game):
    others = {f"Talent ({name})": tier for name, tier in zip("ABCD", (1, 1, 1, 2), strict=True)}
    ledger = game("genesys", others)
    first = number(ledger.buy("ana", GRIT, to=1))
    assert offers(ledger)[GRIT] == 10
    ledger.buy("ana", GRIT)
    ledger.buy("ana", GRIT)
    sheet = ledger.sheet("ana")
    assert (sheet.xp.spent, sheet.skills[GRIT], sheet.rating(GRIT)) == (30, 1, "tier 1 (3 ranks)")
    assert findings(ledger.buy, "ana", GRIT) == [(7, "prerequisite")]
    assert error(ledger.buy, "ana", GRIT, to=3).code == "usage"
    ledger.void(first, reprice=True)
    assert (ledger.sheet("ana").xp.spent, ledger.sheet("ana").ranks[GRIT]) == (15, 2)


def test_a_tier_and_ranks_can_be_given_and_no_rank_costs_more_than_the_top_tier(game):
    ledger = game("genesys", {GRIT: 4}, skill_ranks={GRIT: 3})
    ledger.grant("ana", "Talent (Quick)", to=1, ranks=2)
    assert (price(ledger, GRIT), price(ledger, "quick")) == (25, 15)
    assert error(ledger.character_add, "Bo", skills=[GRIT]).code == "needs-level"
    assert error(ledger.grant, "ana", "cool", to=1, ranks=2).code == "usage"


def test_a_course_teaches_a_talent_whole_and_then_its_next_rank(game):
    ledger = game("genesys", {"Talent (A)": 1}, {"training.methods.tutor.takes": "1d"})
    for to in (1, None):
        ledger.train_start("ana", GRIT, method="tutor", to=to)
        ledger.advance("1d")
    assert (ledger.sheet("ana").xp.spent, ledger.sheet("ana").ranks[GRIT]) == (15, 2)
    assert ledger.audit().findings == []


def test_a_ritual_cannot_pass_its_discipline_and_only_thin_bloods_have_alchemy(game):
    ledger = game("vampire-5", {"blood sorcery": 1}, psa="Caitiff")
    assert findings(ledger.buy, "ana", "Ritual (Ward)", to=4) == [(4, "prerequisite")]
    assert findings(ledger.buy, "ana", "alchemy") == [(4, "prerequisite")]
    assert "Thin-Blood Alchemy" not in offers(ledger)
    assert ledger.buy("ana", "Ritual (Ward)", to=1).entries[0].step.paid == 3


@pytest.mark.parametrize(("generation", "top"), [(13, 5), (8, 5), (7, 6), (4, 9)])
def test_the_top_follows_the_generation(game, generation, top):
    ledger = game("vampire-20", {"strength": top - 1, "generation": generation})
    assert offers(ledger)["Strength"] == 4 * (top - 1)
    ledger.buy("ana", "strength")
    assert findings(ledger.buy, "ana", "strength") == [(5, "level-cap")]


def test_a_score_is_not_taken_for_advances(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    assert findings(ledger.character_add, "Ana", skills={"Int": 38}) == [(2, "creation")]
    ledger.character_add("Ana", skills={"Int": 38}, opening=True)
    assert error(ledger.quote, "ana", "Int").code == "no-rating"
    ledger.grant("ana", "Int", to=38)
    assert price(ledger, "Int") == 300
    ledger.character_add("Bo", skills={"Int": 21}, ruling="A veteran")
    assert ledger.quote("bo", "Int").xp == 140


def test_a_past_is_no_reason_to_take_a_score_for_advances(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    for skills in ({"WS": 38}, {"Starting WS": 31, "WS": 38}):
        refused = findings(ledger.character_add, "Ana", skills=skills, experienced=True)
        assert refused == [(2, "creation")]
    ledger.character_add("Ana", skills={"Starting WS": 31, "WS": 25}, experienced=True)
    assert price(ledger, "WS") == 180
    ledger.character_add("Bo", skills={"Starting WS": 31, "WS": 38}, opening=True)
    assert error(ledger.quote, "bo", "WS").code == "no-rating"


@pytest.mark.parametrize(("generation", "top"), [(13, 5), (14, 4), (15, 3)])
def test_thin_blood_limits_the_disciplines(game, generation, top):
    ledger = game("vampire-20", {"potence": top - 1, "generation": generation})
    ledger.buy("ana", "potence")
    assert findings(ledger.buy, "ana", "potence")
    assert "Potence" not in offers(ledger)


def test_a_runner_who_has_burnt_all_their_edge_can_buy_it_again(game):
    assert price(game("shadowrun-5", {"edge": 0}), "edge") == 5


def test_spells_are_priced_by_the_bonus_of_the_whole_score(game):
    ledger = game("wfrp-4", {"Starting WP": 27, "WP": 3})
    assert ledger.sheet("ana").rating("WP") == "30 (27 + 3 advances)"
    for kind, expected in (("Petty Spell", [0, 0, 0, 50, 100]), ("Miracle", [0, 100, 200])):
        names = (f"{kind} ({'abcde'[n] * 3})" for n in range(len(expected)))
        assert [ledger.buy("ana", each).entries[0].step.paid for each in names] == expected
    assert "Starting Int" in error(ledger.quote, "ana", "Spell (Dart)").message
    ledger.grant("ana", "Starting Int", to=9)
    assert "divides by zero" in error(ledger.quote, "ana", "Spell (Dart)").message
    ledger.amend(2, skill=["WP=2"], reprice=True)
    assert ledger.sheet("ana").xp.spent == 50 + 100 + 100 + 300


def test_a_saved_career_replaces_the_last_and_leaves_a_character_s_own_favourites(game):
    ledger = game("wfrp-4", settings=CAREERS, psa="sold", favour=["Trade"])
    assert ledger.sheet("ana").favoured == ["WS", "Cool", "Trade"]
    assert error(ledger.character_favour, "ana", drop=["WS"]).code == "usage"
    ledger.character_favour("ana", psa="scout", paid=100)
    assert (ledger.sheet("ana").favoured, ledger.sheet("ana").xp.spent) == (["I", "Trade"], 100)
    assert (offers(ledger)["WS"], offers(ledger)["I"]) == (50, 25)


def test_a_career_that_is_not_saved_is_taken_only_with_what_it_favours(game):
    ledger = game("wfrp-4", settings=CAREERS, psa="Boatman", favour=["Row"])
    assert error(ledger.character_add, "Bo", psa="Boatman").code == "unsaved-area"
    ledger.character_favour("ana", psa="Soldier")
    assert ledger.sheet("ana").favoured == ["WS", "Cool"]
    assert error(ledger.character_favour, "ana", psa="Knight").code == "unsaved-area"
    ledger.character_favour("ana", psa="Knight", drop=["Cool"], add=["S"])
    assert (ledger.sheet("ana").favoured, ledger.audit().findings) == (["WS", "S"], [])


@pytest.mark.parametrize(("grade", "percent", "expected"), [(1, 20, 11), (10, 30, 28)])
def test_a_discounted_price_is_exact_and_rounds_as_the_game_does(game, grade, percent, expected):
    ledger = game("shadowrun-5", {"initiation": grade - 1})
    ledger.discount("ana", "initiation", percent=percent)
    assert price(ledger, "initiation") == expected


def test_a_discount_is_on_a_trait_a_kind_or_a_group_until_it_ends(game):
    ledger = game("wfrp-4", favour=["Lore", "Cool", "Row"])
    ledger.discount("ana", "Lore", less=4)
    ledger.discount("ana", "cool", less=99)
    assert [offers(ledger)[each] for each in ("Lore (...)", "Cool", "Row")] == [6, 0, 10]
    ledger.discount("ana", "cool", less=0)
    half = number(ledger.discount("ana", "skills", percent=50))
    assert [price(ledger, each) for each in ("Lore (Law)", "Cool", "WS")] == [3, 5, 50]
    ledger.buy("ana", "row", to=2)
    ledger.amend(half, less=1, reprice=True)
    assert (ledger.sheet("ana").xp.spent, len(ledger.sheet("ana").discounts)) == (18, 2)
    for bad in ({}, {"less": 1, "percent": 1}, {"percent": 101}, {"less": -1}):
        assert error(ledger.discount, "ana", "row", **bad).field


@pytest.mark.parametrize("order", [1, -1])
def test_a_fixed_sum_comes_off_before_a_percentage(game, order):
    ledger = game("wfrp-4", favour=["Lore"])
    for sort, figure in [("Lore", {"less": 4}), ("skills", {"percent": 50})][::order]:
        ledger.discount("ana", sort, **figure)
    assert price(ledger, "Lore (Law)") == 3


def test_xp_that_is_never_spent_is_deducted_and_a_character_can_start_at_a_level(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana", level=5)
    assert (ledger.sheet("ana").level, ledger.statement("ana").rows[0].change) == (5, 6500)
    assert findings(ledger.spend, 150, "ana") == [(3, "never-spent")]
    ledger.amend(2, level=3)
    assert ledger.sheet("ana").xp.earned == 900


def test_xp_that_is_never_spent_pays_for_nothing(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana", level=5, skills={"Strength": 12})
    refused = [(3, "never-spent")]
    assert findings(ledger.buy, "ana", "Feat (Lucky)", paid=100) == refused
    assert findings(ledger.lower, "ana", "Strength", to=11, paid=100) == refused
    assert findings(ledger.character_favour, "ana", psa="Bard", paid=100) == refused
    assert findings(ledger.exchange, "ana", 100, "xp", 5, "gold") == refused
    ledger.buy("ana", "Feat (Lucky)", paid=0)
    assert ledger.sheet("ana").xp.available == 6500


@pytest.mark.parametrize(
    ("typed", "pennies"), [("2GC 3/6", 522), ("1 gc", 240), ("3/-", 36), ("2ss 5d", 29), ("7", 7)]
)
def test_money_can_be_typed_in_coins(game, typed, pennies):
    ledger = game("wfrp-4")
    ledger.credits_add(typed, "ana")
    assert ledger.sheet("ana").credits == pennies


def test_money_reads_as_coins_and_a_level_s_word_is_said_once(xp):
    xp("init Test --rules wfrp-4")
    xp("character add Ana --favour WS --credits '2GC 3/6' --xp 50")
    assert "Money  2GC 3/6 -> 2GC 3/11" in xp("credits add 5 ana").out
    for line in ("sheet ana", "status", "character list", "statement ana --in pennies", "replay"):
        assert "2GC 3/11" in xp(line).out, line
        assert "527" not in xp(line).out, line
    assert xp("quote ana").out.lower().count("advance 1") == 3


def test_a_shortfall_and_a_claim_are_in_coins(game):
    ledger = game("wfrp-4", credits="1GC 1/10")
    with pytest.raises(Refusal, match="needs 20GC and has 1GC 1/10: 18GC 18/2 short"):
        ledger.spend("20GC", "ana", in_="money")
    verdict = ledger.statement("ana", in_="money", claim="2GC").claim.verdict
    assert verdict.startswith("The claim of 2GC is 18/2 more than the 1GC 1/10 that Ana has.")


def test_a_first_advance_is_shown_from_the_starting_score(xp):
    xp("init Test --rules wfrp-4")
    xp("character add Ana --favour WS --skill 'Starting WS=35' --xp 100")
    assert "35 -> 36 (35 + 1 advance)" in xp("buy ana WS").out
    assert "none -> 1 advance" in xp("buy ana BS").out


@pytest.mark.parametrize("held", [{}, {"melee (basic)": 2}])
def test_a_favoured_trait_of_an_open_kind_is_offered_once(game, held):
    career = {"areas.Soldier.favours": ["Melee (Basic)", "Lore"]}
    ledger = game("wfrp-4", held, career, psa="Soldier", favour=["Ride (Horse)"])
    offers = [each for each in ledger.quote_all("ana").skills if "(" in each.skill]
    assert sorted((each.skill.lower(), each.xp) for each in offers) == [
        ("melee (basic)", 10),
        ("ride (horse)", 10),
    ]


def test_a_suggestion_spells_an_option_as_it_was_typed(xp):
    xp("init Test --rules wfrp-4")
    refused = xp("character add Ana --career Scout --favour I --species=Dwarf --skill WS=35").err
    assert "A new character's WS is 20 advances at most, not 35." in refused
    assert "--career Scout" in refused
    assert "--species Dwarf" in refused


def test_the_way_to_start_a_campaign_asks_for_its_game(xp):
    assert 'init "<name>" --rules "<your game>"' in xp("status").err
    assert xp("init Test --rules '<your game>' --json").json["error"]["code"] == "placeholder"


def test_coins_are_shown_and_a_slip_in_them_is_refused(game):
    ledger = game("wfrp-4")
    assert ledger.credits_add(522, "ana").entries[0].summary == "Received 2GC 3/6"
    for typed in ("2 crowns", "3/6/2", "GC", "1.5GC", "2 3", ""):
        assert error(ledger.credits_add, typed, "ana").code == "bad-amount"


def test_any_word_of_a_held_trait_finds_it(game):
    ledger = game("shadowrun-5", {"Knowledge (Street Gangs)": 1, "Knowledge (Street Drugs)": 2})
    assert (price(ledger, "gangs"), error(ledger.quote, "ana", "seattle").code) == (
        2,
        "unknown-name",
    )


def test_a_rating_of_0_is_no_starting_skill(game):
    ledger = game("alpha-dawn", {"beam": None, "melee": None, "medical": 0}, psa="military")
    assert (price(ledger, "medical"), ledger.audit().findings) == (10, [])
