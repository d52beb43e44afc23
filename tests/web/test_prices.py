"""What the pages say where there is no price, or more than one."""

import html
import re

from tests.web.walking import Browser, confirmed, own_form


def test_a_page_names_what_has_no_price_and_asks_which_price_a_quality_has(new_ledger, serve):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Ana", skills={"agility": 4})
    ledger.award(30, "ana")
    referee = Browser.launching(serve())
    assert "No price until a rating is on record: Body" in referee.get("/characters/Ana").text
    form = referee.get("/characters/Ana/learn?skill=body").form("/do/grant")
    assert "20 Karma" in referee.post("/do/grant", form, to="3").text
    page = referee.get("/characters/Ana/learn?skill=Quality (...)&words=Pilot&to=4")
    assert "4 Karma: not doubled" in page.text
    referee.post("/do/buy", page.form("/do/buy"), paid="4")
    assert (ledger.sheet("ana").xp.spent, ledger.audit().findings) == (4, [])


def test_an_unsaved_career_leads_to_its_list_and_money_can_be_typed_in_coins(new_ledger, serve):
    ledger = new_ledger(rules="wfrp-4")
    referee = Browser.launching(serve())
    page = referee.do("character_add", name="Bo", psa="Soldier", player="Kim")
    (link,) = re.findall(r'href="(/campaign/rules\?area=Soldier[^"]*)#area"', page.html)
    form = own_form(referee.get(html.unescape(link)), "/do/rules_adopt", "favours")
    ticked = referee.send(form, **{"settings.areas.Soldier.favours[]": ["WS"]})
    again = confirmed(referee, ticked, "/do/rules_adopt")
    referee.send(own_form(again, "/do/character_add"))
    assert (ledger.sheet("bo").psa, ledger.sheet("bo").player) == ("Soldier", "Kim")
    referee.do("character_add", name="Ana", credits="2GC 3/6")
    assert ledger.sheet("ana").credits == 522
    assert "2GC 3/6" in referee.get("/").text
    assert "Money 2GC 3/6" in referee.get("/characters/Ana").text
    assert "= 2GC 3/6 available" in referee.get("/characters/Ana?in_=credits").text
    form = referee.get("/games").form("/do/game_add")
    reward = {"part:reward:credits": ["1GC 2/6", "credits"]}
    referee.post("/do/game_add", form, title="The mill", names="Ana", **reward)
    assert ledger.sheet("ana").credits == 522 + 270


def test_a_runner_s_form_asks_for_a_metatype_and_has_no_row_of_dots(new_ledger, serve):
    new_ledger(rules="shadowrun-5")
    page = Browser.launching(serve()).get("/do/character_add")
    assert "Metatype" in page.text
    assert 'class="dots"' not in page.html


def test_the_rules_page_shows_the_levels_of_a_game_that_has_them(new_ledger, serve):
    new_ledger(rules="fifth-edition")
    site = serve()
    assert "Level 5 6,500" in Browser.invited(site, "Sam").get("/campaign/rules").text
    assert 'value="6500" aria-label="XP for each level, 5"' in (
        Browser.launching(site).get("/campaign/rules").html
    )


def test_the_rules_page_shows_each_cap_and_leads_to_its_form(new_ledger, serve):
    new_ledger(rules="plain", settings={"awards.month_cap": 15})
    page = Browser.launching(serve()).get("/campaign/rules")
    assert "The most to earn in a month: 15" in page.text
    assert "The most to earn in a week: any amount" in page.text
    assert "awards.week_cap" in page.html


def test_a_preview_names_a_new_currency_whose_settings_are_all_the_usual_ones(new_ledger, serve):
    new_ledger(rules="shadowrun-5")
    page = Browser.launching(serve()).do("rules_adopt", settings="currencies.gmp.places = 0")
    assert "A currency none Gmp" in page.text
