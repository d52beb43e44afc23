import pytest
from msgspec.structs import astuple

from tests.support.refusals import error, offered
from tests.support.table import soldier
from xpledger import Blank, InputError, limits


def test_a_quote_never_refuses_for_lack_of_xp(ledger):
    soldier(ledger)
    quote = ledger.quote("ana", "medical")
    assert (quote.level, quote.xp, quote.available, quote.obstacles) == (1, 10, 0, [])


def test_a_quote_gives_each_way_to_learn_and_who_could_teach(ledger):
    soldier(ledger)
    for name, level in (("Zed", 3), ("Bo", 6), ("Novice", 2), ("Gone", 6)):
        soldier(ledger, name, skills={"beam": level}, opening=True)
    ledger.character_retire("gone")
    assert [astuple(way)[:6] for way in ledger.quote("ana", "beam").ways] == [
        ("hypno", "5 days", 100, None, [], None),
        ("teacher", "40 days", 0, 3, ["Bo", "Zed"], None),
        ("practice", None, 0, None, [], None),
    ]
    ledger.rules_adopt(settings={"training.methods.teacher.teacher.counted_from": "target"})
    assert ledger.quote("ana", "beam").ways[1].teachers == ["Bo"]


def test_a_quote_leaves_out_the_ways_that_cannot_give_the_level(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    quote = ledger.quote("tam", "electronics", to=3)
    teacher, classes = quote.ways
    assert (teacher.teacher_level, classes.fee) == (10, None)
    assert "500 to 1500 Cr" in classes.usual_fee
    assert ["it needs training" in obstacle for obstacle in quote.obstacles] == [True]
    assert [way.method for way in ledger.quote("tam", "electronics", to=4).ways] == ["teacher"]


def test_levels_that_must_be_bought_one_by_one_are_summed_with_no_course(ledger):
    soldier(ledger)
    quote = ledger.quote("ana", "medical", to=3)
    assert (quote.xp, quote.ways, len(quote.obstacles)) == (60, [], 1)


def test_there_is_no_price_above_the_top_level(ledger):
    soldier(ledger, skills={"beam": 6}, opening=True)
    with pytest.raises(InputError, match="stops at 6"):
        ledger.quote("ana", "beam")


def test_a_past_quote_uses_the_level_and_the_rules_of_its_time(ledger):
    soldier(ledger)
    ledger.session_start()
    ledger.grant("ana", "beam", to=3)
    ledger.rules_adopt(settings={"areas.Military.price.rate": 10})
    assert [ledger.quote("ana", "beam", session=session).xp for session in (0, 1)] == [6, 40]


def test_with_no_skill_a_quote_lists_all_that_can_be_afforded(new_ledger):
    ledger = new_ledger(rules="knight-hawks")
    skills = {"beam": 6, "demolitions": 2, "gyrojet": 2, "martial": 2, "melee": 2, "thrown": 1}
    scores = {"STR": 98, "DEX": 50, "RS": 100, "battle rage": 5}
    soldier(ledger, xp=7, skills=skills, abilities=scores, opening=True)
    offers = ledger.quote_all("ana")
    assert {quote.skill: quote.xp for quote in offers.skills} == {
        "Projectile Weapons": 3,
        "Thrown Weapons": 6,
        "Energy Weapons": 6,
    }
    assert {each.ability: each.points for each in offers.abilities} == {"STR": 2, "DEX": 7}


def test_a_skill_at_the_limit_is_simply_not_offered(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam", skills={"melee": limits.LEVEL}, opening=True)
    ledger.award(3, "tam")
    assert [quote.skill for quote in ledger.quote_all("tam").skills] == ["Projectile Pistol"]


@pytest.mark.parametrize(
    ("typed", "against", "percent", "working"),
    [
        ("locks", 2, 60, "50 + 10 x 3 (Technician) - 10 x 2 (lock) = 60"),
        ("locks", None, 80, "50 + 10 x 3 (Technician) = 80, less 10 for each lock level"),
        ("beam", None, 33, "23 (half of DEX 45) + 10 x 1 (Beam Weapons) = 33"),
        ("first aid", 2, 100, "100 at any level (no other level counts against it)"),
    ],
)
def test_a_chance_comes_with_its_working(ledger, typed, against, percent, working):
    skills = {"technician": 3, "beam": 1, "medical": 1}
    soldier(ledger, skills=skills, abilities={"DEX": 45}, opening=True)
    chance = ledger.chance("ana", typed, against=against)
    assert (chance.chance, chance.working) == (percent, working)


def test_a_chance_needs_the_skill_and_any_score_that_it_rests_on(ledger):
    soldier(ledger)
    with pytest.raises(InputError, match="does not have Medical"):
        ledger.chance("ana", "diagnosis")
    assert offered(error(ledger.chance, "ana", "beam")) == [
        ("grant", {"name": "Ana", "skill_or_ability": "DEX", "to": Blank.NUMBER})
    ]
