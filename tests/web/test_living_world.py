"""A living world's screens, in Chromium and without scripts."""

from pathlib import Path

import pytest

from tests.importing.test_chummer import attribute, save
from tests.web.test_browser import PHONE, device, fill, mapped, press, says  # noqa: F401
from tests.web.visitors import Visitor


@pytest.fixture
def ledger(new_ledger):
    settings = {"currencies.gmp.places": 0, "awards.month_cap": 10}
    ledger = new_ledger(rules="shadowrun-5", settings=settings)
    for name, player in (("Ana", "Sam"), ("Bosco", "Kim"), ("Cy", "Lee")):
        ledger.character_add(name, player=player)
    ledger.account_add("Lee's points", player="Lee")
    ledger.account_add("Sam's bank", player="Sam")
    return ledger


def report(visitor, **fields):
    form = visitor.get("/games").form("/do/game_add")
    return visitor.post("/do/game_add", form, **{"title": "Docks", "names": ["an", "bos"]} | fields)


def test_a_referee_reports_a_game_and_a_player_sees_what_is_left(ledger, mapped, device):  # noqa: F811
    site = mapped()
    lee = device(site.campaign.credentials.link("Lee", "referee"))
    press(lee, "Report a game")
    fill(lee, Title="Docks", Character_1="an", Character_2="bos", Karma="6", Nuyen="8,000")
    lee.get_by_label("Character 2").press("Enter")
    says(lee, "None has been reported yet")
    fill(lee, Amount="10", In="Gmp")
    press(lee, "Record the game")
    says(lee, "run by Lee")
    held = [ledger.sheet(name).holdings() for name in ("ana", "bosco", "lee")]
    assert held == ["6 Karma, 8,000 nuyen", "6 Karma, 8,000 nuyen", "10 gmp"]
    sam = device(site.campaign.credentials.link("Sam", "player"), PHONE)
    says(sam, "4 Karma can still be earned in")
    says(sam, "Sam's bank")
    assert "Bosco" not in sam.content()
    press(sam, "Ask to hand over")
    fill(sam, Amount="2", Receiver="bosco")
    press(sam, "Ask for it")
    says(sam, "Sam asked to give 2 Karma to Bosco")


def test_a_newcomer_hands_in_a_character_and_sees_the_answer(ledger, mapped, device):  # noqa: F811
    site = mapped()
    jo = device(site.campaign.credentials.link("Jo", "player"), PHONE)
    press(jo, "Hand in a character")
    fill(jo, Name="Dee", Metatype="Troll", Starting_nuyen="500")
    press(jo, "Ask for it")
    says(jo, "Handed in, and waiting for a referee")
    lee = device(site.campaign.credentials.link("Lee", "referee"))
    says(lee, "Troll · played by Jo")
    press(lee, "Approve")
    says(jo, "New for you")
    assert ledger.sheet("dee").player == "Jo"


def test_a_slip_in_a_report_records_nothing_and_keeps_what_was_typed(ledger, serve):
    lee = Visitor.invited(serve(), "Lee", "referee")
    parts = {"part:reward:xp": ["6", "xp"], "part:extra:2": ["cy", "=", "3", "gmp"]}
    page = report(lee, names=["an", "zed"], **parts)
    typed = [value for _, value in page.form("/do/game_add", "zed")]
    assert (page.status, ledger.game_list()) == (400, [])
    assert {"Docks", "an", "zed", "6 xp", "cy = 3 gmp"} <= set(typed)
    assert 'not "= 3 gmp"' in report(lee, **{"part:extra:2": ["", "=", "3", "gmp"]}).text
    report(lee, **parts)
    assert ledger.sheet("cy").holdings() == "3 gmp"


@pytest.mark.parametrize("holder", ["Lee's points", ""])
def test_a_referee_who_gives_no_amount_takes_no_reward(ledger, serve, holder):
    lee = Visitor.invited(serve(), "Lee", "referee")
    report(lee, **{"part:reward:xp": ["6", "xp"], "part:extra:1": [holder, "=", "", "xp"]})
    assert [ledger.sheet(name).xp.earned for name in ("ana", "lee")] == [6, 0]


def test_a_report_over_the_cap_can_be_let_stand(ledger, serve):
    lee = Visitor.invited(serve(), "Lee", "referee")
    page = report(lee, **{"part:reward:xp": ["11", "xp"]})
    assert "the most is 10 Karma" in page.text
    lee.post("/do/game_add", page.form("/do/game_add"), ruling="A long night")
    assert ledger.sheet("bosco").xp.earned == 11


def test_only_a_referee_reports_a_game(ledger, serve):
    sam = Visitor.invited(serve(), "Sam")
    assert sam.get("/games").status == sam.do("game_add", title="Mine").status == 403


def test_a_bot_reports_a_game_and_a_player_s_bot_asks(ledger, serve):
    site = serve()
    lee, sam = Visitor.invited(site, "Lee", "referee"), Visitor.invited(site, "Sam")
    assert lee.write("game_add", title="Docks", names=["ana", "cy"], reward=["5"]).status == 200
    assert sam.read("game_list", name="ana").json["games"][0]["characters"] == ["Ana"]
    assert sam.write("request_character", name="Eve", player="Kim").status == 403
    assert sam.write("request_character", name="Eve", skills={"pistols": 2}).status == 200
    assert lee.read("request_list").json["requests"][0]["sheet"]["player"] == "Sam"


def test_a_chummer_save_fills_in_the_sheet_that_is_handed_in(ledger, serve):
    jo = Visitor.invited(serve(), "Jo")
    assert "/hand-in" in jo.get("/").links
    jo.get("/hand-in")
    file = save([], created=False, karma=5, nuyen=120, attributes=attribute("AGI", 3))
    page = jo.upload("/hand-in", file, Path(file).read_bytes())
    assert ledger.request_list() == []
    jo.post("/do/request_character", page.form("/do/request_character"))
    page = jo.get("/")
    assert ("Handed in" in page.text, "You have no character yet" in page.text) == (True, False)
    sheet = ledger.request_list()[0].sheet
    assert (sheet.name, sheet.player, sheet.skills["Agility"]) == ("Kestrel", "Jo", 4)
    assert sheet.holdings() == "5 Karma, 120 nuyen"
    assert "not a sound Chummer save" in jo.upload("/hand-in", "log.csv", b"Name,XP").text


def test_the_table_leads_with_reporting_where_games_are_reported(ledger, serve):
    lee = Visitor.invited(serve(), "Lee", "referee")

    def leads_with_reporting():
        text = lee.get("/").text
        return text.index("Report a game") < text.index("Start game session")

    assert leads_with_reporting()  # It has a cap for each month.
    ledger.rules_adopt(settings={"awards.month_cap": "none"})
    assert not leads_with_reporting()
    ledger.game_add("Docks", "ana", reward=["5"])
    assert leads_with_reporting()
    assert "Before the first game" not in lee.get("/").text
    ledger.session_start()
    assert not leads_with_reporting()
