"""What each shipped game charges, level by level."""

import pytest
from msgspec.structs import replace

from tests.support.refusals import error, findings
from xpledger import Ledger
from xpledger.rules.loading import shipped
from xpledger.rules.prices import level_price

# The rules, the clan or what is favoured, the trait, and its prices from level 1 on.
PRICES = """
shadowrun-5 | | agility | 5 10 15 20
shadowrun-5 | | pistols | 2 4 6 8 10 12 14 16 18 20 22 24
shadowrun-5 | | Group (Firearms) | 5 10 15
shadowrun-5 | | Knowledge (Gangs) | 1 2 3
shadowrun-5 | | Language (Or'zet) | 1 2 3
shadowrun-5 | | Specialization (Revolvers) | 7
shadowrun-5 | | Spell (Heal) | 5
shadowrun-5 | | Complex Form (Editor) | 4
shadowrun-5 | | Metamagic (Masking) | 15
shadowrun-5 | | initiation | 13 16 19
shadowrun-5 | | submersion | 13 16 19
vampire-5 | Brujah | strength | 5 10 15 20 25
vampire-5 | Brujah | brawl | 3 6 9 12 15
vampire-5 | Brujah | Specialty (Grappling) | 3
vampire-5 | Brujah | Advantage (Resources) | 3 3 3
vampire-5 | Brujah | blood potency | 10 20 30 40 50 60 70 80 90 100
vampire-5 | Brujah | celerity | 5 10 15 20 25
vampire-5 | Brujah | auspex | 7 14 21 28 35
vampire-5 | Caitiff | auspex | 6 12 18 24 30
vampire-5 | Caitiff | strength | 5 10
vampire-5 | | auspex | 7 14
vampire-20 | Brujah | strength | - 4 8 12 16
vampire-20 | Brujah | brawl | 3 2 4 6 8
vampire-20 | Brujah | courage | - 2 4 6 8
vampire-20 | Brujah | humanity | - 2 4 6 8 10 12 14 16 18
vampire-20 | Brujah | willpower | - 1 2 3 4 5 6 7 8 9
vampire-20 | Brujah | potence | 10 5 10 15 20
vampire-20 | Brujah | auspex | 10 7 14 21 28
vampire-20 | Caitiff | auspex | 10 6 12 18 24
vampire-20 | Tremere | Path (Flames) | 7 4 8 12 16
wfrp-4 | WS | WS | 25 25 25 25 25 30 30 30 30 30 40
wfrp-4 | WS | S | 50 50 50 50 50 60
wfrp-4 | Cool | cool | 10 10 10 10 10 15
wfrp-4 | Lore | Lore (Taxes) | 10 10
wfrp-4 | Cool | Lore (Taxes) | 20 20
wfrp-4 | Cool | Talent (Robust) | 100 200 300
genesys | Athletics | athletics | 5 10 15 20 25
genesys | Athletics | stealth | 10 15 20 25 30
genesys | Melee | melee (heavy) | 10 15
"""


@pytest.mark.parametrize("line", PRICES.strip().splitlines())
def test_a_game_charges_its_own_prices(line):
    game, favour, typed, prices = map(str.strip, line.split("|"))
    rules, prices = Ledger.rules_check(game), prices.split()
    trait, favoured = rules.skill_named(typed), (rules.favour_named(favour),) if favour else ()
    levels = range(1, len(prices) + 1)
    found = [level_price(rules, trait, n, None, favoured) for n in levels]
    assert [str(each.xp) if each else "-" for each in found] == prices
    assert len(prices) <= (rules.top_level(trait) or len(prices))


@pytest.mark.parametrize("game", ["vampire-5", "vampire-20"])
def test_a_clan_has_three_disciplines_and_caitiff_have_all_but_alchemy(game):
    rules = Ledger.rules_check(game)
    disciplines = [trait for trait in rules.skills.values() if trait.group == "disciplines"]
    counts = {clan: sum(clan in each.areas for each in disciplines) for clan in rules.areas}
    assert counts.pop("Caitiff") == len(disciplines) - ("Thin-Blood Alchemy" in rules.skills)
    assert {count for clan, count in counts.items() if clan != "Thin-blood"} == {3}


def test_the_last_band_goes_on_for_ever():
    rules = Ledger.rules_check("wfrp-4")
    prices = [level_price(rules, "WS", level, None, ("WS",)).xp for level in (70, 71, 76, 500)]
    assert prices == [450, 520, 520, 520]


@pytest.mark.parametrize("game", shipped())
def test_every_listed_name_finds_its_own_trait(game):
    rules = Ledger.rules_check(game)
    for name, trait in rules.skills.items():
        words = " (Any Old Thing)" * trait.open
        for label in filter(None, (name, trait.title)):
            assert rules.skill_named(label.upper() + words) == name + words
            assert rules.favour_named(label.lower()) == name


@pytest.mark.parametrize(
    ("game", "trait", "top"),
    [
        ("shadowrun-5", "pistols", 12),
        ("shadowrun-5", "Spell (Heal)", 1),
        ("vampire-5", "strength", 5),
        ("vampire-20", "humanity", 10),
        ("genesys", "stealth", 5),
    ],
)
def test_a_trait_stops_at_its_top(new_ledger, game, trait, top):
    ledger = new_ledger(rules=game)
    ledger.character_add("Ana", skills={trait: top})
    ledger.award(500, "ana")
    assert findings(ledger.buy, "ana", trait) == [(4, "level-cap")]


@pytest.mark.parametrize(
    ("game", "trait"),
    [
        ("plain", "Iron Will"),
        ("vampire-20", "Background (Herd)"),
        ("genesys", "brawn"),
        ("shadowrun-5", "Flaw (Allergy)"),
    ],
)
def test_what_has_no_price_costs_what_is_typed_and_needs_no_ruling(new_ledger, game, trait):
    ledger = new_ledger(rules=game)
    ledger.character_add("Ana")
    ledger.award(20, "ana")
    assert error(ledger.buy, "ana", trait).code == "no-price"
    ledger.buy("ana", trait, to=3, paid=7)
    sheet = ledger.sheet("ana")
    assert (list(sheet.skills.values()), sheet.xp.available) == ([3], 13)
    assert ledger.audit().findings == []


def test_a_discount_on_a_quality_covers_the_whole_of_it(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Ana")
    ledger.award(20, "ana")
    ledger.buy("ana", "Quality (Catlike)", to=7, paid=6, ruling="A bargain")
    sheet = ledger.sheet("ana")
    assert (sheet.skills, sheet.xp.spent) == ({"Quality (Catlike)": 7}, 6)


def test_a_flaw_is_quoted_at_what_buying_it_off_costs(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Ana", skills={"Flaw (Allergy)": 10})
    assert [ledger.quote("ana", "allergy", to=to).xp for to in (None, 5)] == [20, 10]


def test_what_is_on_offer_is_what_can_be_paid_for(new_ledger):
    ledger = new_ledger(rules="vampire-5")
    ledger.character_add("Ana", psa="brujah", skills={"Advantage (Herd)": 1, "brawl": 1, "wits": 0})
    ledger.award(5, "ana")
    offers = ledger.quote_all("ana")
    offered = {each.skill for each in offers.skills}
    assert {"Potence", "Wits", "Melee", "Advantage (Herd)"} <= offered
    assert offered.isdisjoint({"Auspex", "Brawl", "Humanity", "Strength"})
    assert "Specialty (...)" in [each.skill for each in offers.new_ones]


def test_each_offer_is_that_trait_s_own_quote(new_ledger):
    settings = {"skills.Swim.equipment": "a lake", "training.methods.tutor.takes": "1d"}
    ledger = new_ledger(rules="wfrp-4", settings=settings)
    lores = {"Lore (Law)": 5, "Lore (Taxes)": 5, "Trade (Smith)": 5, "Art (Ink)": 5, "cool": 1}
    ledger.character_add("Ana", skills=lores, favour=["S", "Row", "Lore (Law)", "Trade"])
    ledger.award(500, "ana")
    ledger.train_start("ana", "dodge", method="tutor")
    offers = ledger.quote_all("ana").skills
    assert len(offers) > 40
    assert offers == [replace(ledger.quote("ana", each.skill), ways=[]) for each in offers]


def test_levels_come_from_what_is_earned_whatever_is_spent_or_exchanged(new_ledger):
    ledger = new_ledger(rules="fifth-edition")
    ledger.character_add("Ana", credits=10)
    ledger.award(899, "ana")
    ledger.exchange("ana", 10, "gold", 100, "xp")
    assert (ledger.sheet("ana").level, ledger.sheet("ana").to_next_level) == (2, 1)
    assert "Ana is now level 3." in ledger.award(1, "ana").notices
    ledger.spend(900, "ana", ruling="A wish")
    ledger.award(400_000, "ana")
    assert (ledger.sheet("ana").level, ledger.sheet("ana").to_next_level) == (20, None)
