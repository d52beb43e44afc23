"""Each game's pages are in its own words, and have only what it has."""

import re

import pytest

from tests.html.campaigns import GAMES
from tests.html.reading import words


@pytest.fixture
def pages(new_ledger):
    """The words of the chronicle, and of Ana's page."""

    def of(game):
        ledger = new_ledger(rules=game)
        GAMES[game](ledger)
        return words(ledger.report()), words(ledger.report("ana"))

    return of


@pytest.mark.parametrize("game", GAMES)
def test_no_other_game_has_the_words_or_the_clock_of_star_frontiers(game, pages):
    for page in pages(game):
        assert not re.search(r"PSA|[Cc]redits|\bCr\b|day 1|Held", page)


def test_shadowrun_has_karma_and_nuyen_each_with_its_statement(pages):
    chronicle, ana = pages("shadowrun-5")
    assert "XP" not in chronicle + ana
    for said in (
        "Karma statement Karma at the end of each game session Earned 40 Spent 13 Available 28",
        "40 earned + 1 transferred − 13 spent = 28 available",
        "Nuyen statement Nuyen at the end of each game session Earned 18,500.75 Available 16,401",
        "Gave 99.75 nuyen to Bo",
        "−99.75 16,401",
        "Game session 1 · 2026-03-14 Food fight",
    ):
        assert said in ana
    assert "Nuyen 1,262,100.25" in chronicle


def test_traits_are_grouped_as_the_game_groups_them(pages):
    for page in pages("vampire-5"):
        assert "Brujah clan" in page
        assert "attributes Strength 3 Wits 2 skills Brawl 2 Stealth 1 disciplines Celerity" in page


def test_levels_that_were_bought_at_once_are_one_line(pages):
    for page in pages("wfrp-4"):
        assert page.count("Bought") == 1
        assert "Bought WS 0 to 7 advances for 185 XP: 5 x 25 + 2 x 30" in page


def test_a_game_with_thresholds_leads_with_the_level(pages):
    chronicle, ana = pages("fifth-edition")
    assert "Level 3 XP earned 1,000 To level 4 1,700 Gold 27.5" in ana
    assert re.findall(r"(\w+) statement", ana) == ["XP", "Gold", "days"]
    assert "3 Level" in chronicle


def test_a_night_that_brought_nothing_and_a_request_that_waits_are_shown(pages):
    chronicle, ana = pages("vampire-5")
    assert "Seated at table Crypt, and awarded nothing" in ana
    assert "Requested 6" in ana
    assert "Waiting for an answer 25 Sam asked to buy Stealth 2 for 6 XP" in ana
    assert (ana.count("asked"), chronicle.count("asked")) == (1, 0)
    assert (
        "The total was disputed by Sam, who makes it 23 I was there The total of Ana" in chronicle
    )
