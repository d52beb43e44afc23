"""Writes from pages, as a browser without scripts makes them."""

import re

import pytest

from tests.support.table import number
from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_web.wording import ACTIONS

HOSTILE = "<script>alert(1)</script>\"'><img src=x>{{7*7}}\x1b[2J\u202e"


def test_a_double_tap_records_once_and_other_figures_record_again(referee, ledger):
    form = referee.get("/").form("/do/award")
    for xp in (3, 3, 4):
        page = referee.post("/do/award", form, xp=xp, note="The bridge")
    assert "Ana, Bartholomew: Awarded 4 XP" in page.text
    assert ledger.sheet("ana").xp.available == 27


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [
        ({"xp": "five"}, "xp"),
        ({"xp": "-3"}, "xp"),
        ({"xp": ""}, "xp"),
        ({"names": []}, "names"),
        ({"session": "9"}, "session"),
        ({"ruling": "x" * 2001}, "ruling"),
    ],
)
def test_bad_input_gets_a_message_beside_its_field(referee, ledger, ids, fields, faulty):
    before = ledger.receipt()
    sent = {"xp": "5", "names": [ids["Ana"]], "note": "The bridge"} | fields
    page = referee.do("award", **sent)
    assert (page.status, ledger.receipt()) == (400, before)
    assert re.findall(r'id="field-(\w+)-more" class="error"', page.html) == [faulty]
    typed = {(name, each) for name, v in sent.items() for each in (v if name == "names" else [v])}
    assert typed <= set(page.form("/do/award"))


def test_a_refusal_gives_the_figures_and_a_button_that_keeps_the_private_note(referee, ledger):
    page = referee.do("spend", name="Ana", xp="25", private_note="A secret loan")
    assert page.status == 409
    assert re.search(r"25 XP.* 20", page.text)
    assert "Let it stand, with your reason" in page.text
    referee.post("/do/spend", page.form("/do/spend"), ruling="On credit")
    spent = ledger.log(kind="xp-spent", private=True).entries[-1]
    assert (ledger.sheet("ana").xp.available, spent.private_note) == (-5, "A secret loan")


def test_a_correction_is_seen_first_and_can_be_undone(referee, ledger):
    before = ledger.receipt()
    page = referee.do("amend", entry="7", amount="12")
    assert "XP available 20 12" in page.text
    assert ledger.receipt() == before
    for _ in "12":
        done = referee.post("/do/amend", page.form("/do/amend"))
    assert ledger.sheet("ana").xp.available == 12
    page = referee.post("/do/undo", done.form("/do/undo"))
    referee.post("/do/undo", page.form("/do/undo"))
    assert ledger.sheet("ana").xp.available == 20


def test_a_previewed_cascade_does_not_void_a_purchase_made_since(referee, ledger):
    ledger.buy("ana", "beam")
    refusal = referee.do("void", entries="7")
    assert "Later entries rest on this" in refusal.text
    seen = referee.post("/do/void", refusal.form("/do/void", "cascade"))
    ledger.buy("ana", "melee")
    before = ledger.receipt()
    again = referee.post("/do/void", seen.form("/do/void"))
    assert ledger.receipt() == before
    assert "Look again" in again.text
    assert "Melee Weapons" in again.text
    referee.post("/do/void", again.form("/do/void"))
    assert ledger.sheet("ana").xp.spent == 0


def test_a_write_that_has_no_bearing_does_not_hold_up_a_confirmation(referee, ledger):
    seen = referee.do("amend", entry="7", amount="12")
    ledger.award(1, "tess")
    referee.post("/do/amend", seen.form("/do/amend"))
    assert ledger.sheet("ana").xp.available == 12


def test_a_confirmation_has_the_dice_of_its_preview(referee, ledger):
    ledger.breakdown("ana", "crawler", severity="minor")
    seen = referee.do(
        "repair", owner="Ana", item="Crawler", field="true", mechanic="Ana", step="preview"
    )
    referee.post("/do/repair", seen.form("/do/repair"))
    assert ledger.log(limit=1).entries[0].summary in seen.text


def test_an_old_page_cannot_buy_a_level_that_it_did_not_show(referee, ledger, ids):
    form = referee.get(f"/characters/{ids['Ana']}/learn?skill=beam").form("/do/buy")
    ledger.buy("ana", "beam")
    assert referee.post("/do/buy", form).status in (400, 409)
    assert ledger.sheet("ana").skills["Beam Weapons"] == 2


def test_a_form_needs_its_token_and_leads_only_to_this_app(referee, ledger):
    assert referee.do("award", xp="1", names="Ana", csrf_token="").status == 400
    assert ledger.sheet("ana").xp.available == 20
    for back in ("//elsewhere.test/history", "/\\elsewhere.test", "http://elsewhere.test/history"):
        assert referee.do("award", xp="1", names="Ana", back=back).path == "/?"


def test_a_page_is_sent_again_only_when_something_is_recorded(sam, ledger, ids):
    address, headers = f"/characters/{ids['Ana']}", {"X-Receipt": ledger.receipt()}
    assert sam.get(address, headers=headers).status == 204
    ledger.award(1, "ana", note="From the terminal")
    assert "From the terminal" in sam.get(address, headers=headers).text


def test_users_text_stays_text(site, referee, ledger):
    made = ledger.character_add(HOSTILE, player=HOSTILE, race=HOSTILE, experienced=True)
    own = made.entries[0].character_id
    ledger.session_start(HOSTILE)
    ledger.table_seat(HOSTILE, own)
    ledger.item_add(own, HOSTILE)
    award = number(ledger.award(9, own, note=HOSTILE, by=HOSTILE))
    ledger.request_spend(1, own, note=HOSTILE)
    dispute = number(ledger.dispute_open(award, HOSTILE))
    screens = "/ /history /requests /audit /downtime /campaign /campaign/people /do/award"
    pages = [*map(referee.get, screens.split()), Visitor.invited(site, HOSTILE).get("/")]
    pages += map(referee.get, (f"/entries/{award}", f"/disputes/{dispute}", f"/characters/{own}"))
    pages += [referee.do("award", xp=HOSTILE), referee.do("void", entries=award, note=HOSTILE)]
    pages += [
        referee.post("/campaign/people/invite", name=HOSTILE),
        referee.do("buy", name=own, skill=HOSTILE),
    ]
    for page in pages:
        assert "{{7*7}}" in page.text, page.path
        assert not re.search("<script>|<img|[\x1b\u202e]", page.html), page.path


def test_the_news_of_a_large_write_fits_in_a_cookie(referee, ledger, site):
    for index in range(60):
        ledger.character_add(
            f"{index} " + "".join(chr(0x4E00 + index * 90 + n) for n in range(90)), experienced=True
        )
    form = referee.get("/?table=").form("/do/award")
    for key in "12":
        sent = dict(form) | {"key": key, "xp": "1", "names": ledger.character_names()}
        reply = referee.client.post("/do/award", data=sent)
        assert (reply.status_code, len(reply.headers["Set-Cookie"]) < 4000) == (303, True)


@pytest.mark.parametrize("game", [each.name for each in Ledger.rules_list()])
def test_every_screen_and_form_of_every_game_is_in_its_own_words(new_ledger, serve, game):
    ledger = new_ledger(rules=game)
    referee = Visitor.launching(serve())
    screens = "/ /history /requests /audit /downtime /campaign /campaign/rules /import"
    assert {referee.get(each).status for each in screens.split()} == {200}
    form = referee.get("/do/character_add").form("/do/character_add")
    referee.post("/do/character_add", form, name="Ana", experienced="true")
    referee.post("/do/award", referee.get("/").form("/do/award"), xp="300")
    sheet = ledger.sheet("ana")
    assert sheet.xp.earned == 300
    own = referee.get(f"/characters/{sheet.id}")
    learning = [link for link in own.links if "/learn" in link]
    addresses = [*screens.split(), *learning[:3], *learning[-3:], *(f"/do/{n}" for n in ACTIONS)]
    addresses += [f"/do/amend?entry={entry}" for entry in (1, 2, 3)]
    rules = ledger.rules_show()
    foreign = ["PSA"] * bool(rules.words.psa or not rules.areas) + ["XP"] * (
        rules.words.xp not in ("", "XP")
    )
    for page in (own, *map(referee.get, addresses)):
        assert page.status == 200, page.path
        if "rules" not in page.path and "entry=1" not in page.path:  # Those list the other games.
            assert not [word for word in foreign if word in page.text], page.path
