"""The sheet, the basket and the prices as editors, in a browser without scripts."""

import re

import pytest

from tests.web.walking import Browser, confirmed, forms_on, own_form
from xpledger import Ledger

ADDING, ADOPTING = "/do/character_add", "/do/rules_adopt"


def adder(page, sort):
    """The end of the names of the controls that add a trait of that sort."""
    return re.search(f'name="sort:([^"]*)"(?:(?!words:).)*value="{sort}"', page.html, re.DOTALL)[1]


@pytest.fixture
def vampire(new_ledger):
    ledger = new_ledger(rules="vampire-5")
    skills = {"Strength": 2, "Brawl": 1, "Potence": 1, "Advantage (Herd)": 1}
    ledger.character_add("Ana", psa="Brujah", player="Sam", skills=skills)
    ledger.award(60, "ana")
    return ledger


@pytest.mark.parametrize("game", [each.name for each in Ledger.rules_list()])
def test_every_trait_of_every_game_is_on_the_sheet(new_ledger, serve, game):
    ledger = new_ledger(rules=game)
    rules, referee = ledger.rules_show(), Browser.launching(serve())
    page = referee.get(ADDING)
    typed = {f"skills.{rules.called(n)}": "1" for n, each in rules.skills.items() if not each.open}
    assert [name for name in typed if f'name="{name}"' not in page.html] == []
    added = []
    for sort in (name for name, each in rules.skills.items() if each.open):
        where = adder(page, sort)
        parts = {f"sort:{where}": sort, f"words:{where}": "Own", f"level:{where}": "1"}
        page = referee.send(own_form(page, ADDING), **parts, step="edit")
        added.append(f"{sort} (Own)")
    assert ledger.character_list() == []
    referee.send(own_form(page, ADDING), name="Ana", experienced="on", **typed)
    assert set(ledger.sheet("ana").skills) == {*added, *(name[7:] for name in typed)}


def test_a_trait_that_was_named_and_has_no_level_is_not_dropped(vampire, serve):
    referee = Browser.launching(serve())
    page = referee.get(ADDING)
    words = {f"words:{adder(page, 'Ritual')}": "Ward"}
    page = referee.send(own_form(page, ADDING), name="Bo", **words)
    assert '"Ward", which you are adding, needs its level' in page.text
    assert 'value="Ward"' in page.html


def test_the_same_sheet_corrects_the_starting_ratings(vampire, serve):
    vampire.buy("ana", "potence")
    referee = Browser.launching(serve())
    link = next(
        e for e in referee.get(f"/characters/{vampire.sheet('ana').id}").links if "corr" in e
    )
    form = own_form(referee.get(link), "/do/amend")
    assert ("skill.Potence", "1") in form.fields
    confirmed(
        referee, referee.send(form, **{"skill.Strength": "3", "skill.Brawl": "0"}), form.action
    )
    assert vampire.sheet("ana").skills == {"Strength": 3, "Potence": 2, "Advantage (Herd)": 1}


def test_five_purchases_are_asked_for_in_one_step_and_approved_in_one(vampire, serve):
    site = serve()
    sam, referee, path = Browser.invited(site, "Sam"), Browser.launching(site), "/do/request_basket"
    levels = {"Strength": 3, "Brawl": 3, "Potence": 2, "Drive": 1, "Advantage (Herd)": 2}
    page = sam.get(next(link for link in sam.get("/").links if link.startswith(path)))
    page = sam.send(
        own_form(page, path), **{f"levels.{n}": v for n, v in levels.items()}, step="edit"
    )
    assert "46 XP 14 left" in page.text  # 15 + (6 + 9) + 10 + 3 + 3
    sam.send(own_form(page, path), total="46")
    assert [each.xp for each in vampire.request_list()] == [46]
    referee.send(own_form(referee.get("/"), "/do/request_approve"))
    assert (vampire.sheet("ana").skills, vampire.sheet("ana").xp.available) == (levels, 14)


def test_a_price_is_changed_with_no_key_on_the_screen(vampire, serve):
    referee = Browser.launching(serve())
    rules = referee.get("/campaign/rules")
    form = own_form(rules, ADOPTING, "was:")
    seen = referee.send(form, **{"settings.groups.skills.price.rate": "4"})
    assert "3, 6, 9, 12, 15 4, 8, 12, 16, 20" in seen.text
    done = referee.send(own_form(seen, ADOPTING))
    assert "Skills (price, times the new level): 4 in place of 3" in done.text
    refused = referee.send(form, **{"settings.groups.skills.price.rate": "many"})
    told = [referee.get(each) for each in ("/", "/history")]
    assert all("Skills (price, times the new level): 4" in page.text for page in told)
    for page in (rules, seen, done, refused, *told):
        assert re.findall(r".{0,50}(?:\w\.\w+\.\w|\w_\w).{0,50}", page.text) == []
    assert vampire.quote("ana", "brawl").xp == 8
    put_back = referee.send(own_form(done, ADOPTING, "skills.price.rate', '3'"))
    confirmed(referee, put_back, ADOPTING)
    assert vampire.quote("ana", "brawl").xp == 6


def test_a_career_is_saved_with_ticks(new_ledger, serve):
    ledger = new_ledger(rules="wfrp-4")
    referee = Browser.launching(serve())
    form = own_form(referee.get("/campaign/rules?area=St. Watchman"), ADOPTING, "favours")
    ticked = {'settings.areas."St. Watchman".favours[]': ["WS", "Dodge", "Lore (Law)", ""]}
    confirmed(referee, referee.send(form, **ticked), ADOPTING)
    ledger.character_add("Ana", psa="St. Watchman")
    assert [ledger.quote("ana", each).xp for each in ("Dodge", "Lore (Law)", "Cool")] == [
        10,
        10,
        20,
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"skills.Brawl.price.rate": 1},
        {"groups.skills.price.table": [1, 2, 3, 4, 5]},
        {"groups.skills.price.plus": 1},
        {"levels.top": 6},
    ],
)
def test_any_house_rule_is_one_line_and_can_be_put_back(vampire, serve, settings):
    referee, shipped = Browser.launching(serve()), vampire.rules_show()
    vampire.rules_adopt(settings=settings)
    page = referee.get("/campaign/rules")
    assert page.text.count("Put back") == 1
    form = next(each for each in forms_on(page) if each.action == ADOPTING and not each.boxes)
    confirmed(referee, referee.send(form), ADOPTING)
    assert vampire.rules_show() == shipped
