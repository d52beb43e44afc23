"""Writes from pages, as a browser without scripts makes them."""

import re

import pytest

from tests.support.operations import FORMS
from tests.support.table import number
from tests.web.visitors import Visitor
from tests.web.walking import Browser
from xpledger import Ledger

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


def test_a_repair_s_mechanic_can_be_taken_out(referee, ledger):
    ledger.breakdown("ana", "crawler", severity="minor")
    repair = ledger.repair("ana", "crawler", field=False, mechanic="ana", roll=5).entries[0]
    assert " by Ana" in repair.summary
    assert "Take out the one" in referee.get(f"/do/amend?entry={repair.number}").text
    assert "Take out the one" not in referee.get(f"/do/amend?entry={repair.number - 1}").text
    seen = referee.do("amend", entry=str(repair.number), mechanic=" ")
    referee.post("/do/amend", seen.form("/do/amend"))
    (amended,) = ledger.log(kind="equipment-repaired").entries
    assert amended.amends == repair.number
    assert " by Ana" not in amended.summary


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


def test_a_new_character_has_the_levels_in_the_boxes_and_the_lines(referee, ledger):
    typed = {"skills.Beam Weapons": "3", "skills": "medical = 2\nmelee", "abilities.STR": "45"}
    seen = referee.do("character_add", name="Cy", experienced="true", step="preview", **typed)
    again = referee.post("/do/character_add", seen.form("/do/character_add"), step="edit")
    referee.post("/do/character_add", again.form("/do/character_add"))
    cy = ledger.sheet("cy")
    assert cy.skills == {"Beam Weapons": 3, "Medical": 2, "Melee Weapons": 1}
    assert cy.abilities == {"STR": 45}


#: One after another, what a referee types into each form. LAST is the number of the last entry.
EVENING = """
session_start title=Dusk date=2026-05-01
character_add name=Cy psa=Military experienced=true
character_set name=Cy player=Jo
character_rename name=Cy new=Cyd
character_favour name=Cyd add=medical
table_seat names=Cyd table=South
award names=Ana xp=90
buy name=Ana skill=melee
basket name=Ana levels=thrown
request_basket name=Ana levels=gyrojet
raise_ name=Ana ability=STR points=2
spend name=Ana xp=2 note=Lore
refund name=Ana amount=1
deduct name=Ana xp=1
request_deduct name=Ana xp=1
grant name=Ana skill_or_ability=medical to=2
lower name=Ana skill=medical to=1
credits_add names=Ana amount=50
credits_spend names=Ana amount=5
credits_give giver=Ana receiver=Cyd amount=5
exchange name=Ana amount=1 in_=xp gets=10 gets_in=credits
request_exchange name=Ana amount=1 in_=xp gets=10 gets_in=credits
account_add name=Purse
give amount=1 giver=Ana receiver=Cyd
request_give amount=1 giver=Ana receiver=Cyd
game_add title=Heist names=Ana
request_character name=Dee psa=Military experienced=true
discount name=Ana skill=demolitions less=1
train_start name=Ana skill=beam method=hypno
train_cancel name=Ana
request_train name=Ana skill=beam method=hypno
request_approve entries=LAST
train_finish name=Ana ruling=Quick
request_buy name=Ana skill=melee
request_decline entry=LAST reason=Later
request_raise name=Ana ability=STR points=1
request_withdraw entry=LAST
request_spend name=Ana xp=1
item_add owner=Ana item=Radio kind=machine
item_give owner=Ana item=Radio receiver=Cyd
breakdown owner=Cyd item=Radio severity=minor
repair owner=Cyd item=Radio field=false fee=5
advance duration=1d
item_remove owner=Cyd item=Radio
void entries=LAST
undo
redo
restore entries=BEFORE
spend name=Cyd xp=5 ruling=Loan
void entries=LAST
allow entry=BEFORE reason=Agreed
dispute_open character=Ana claim=3 text=More
dispute_settle entry=LAST text=No
character_retire name=Cyd
rules_adopt settings=awards.session_cap=200
session_merge session=3
amend entry=7 amount=21
"""


def evening(ledger):
    """Each form's path, its address, and what is typed, once the write before it has been made."""
    for operation, *words in map(str.split, EVENING.strip().splitlines()):
        last, path = int(ledger.receipt().split("-")[1]), f"/do/{operation}"
        voided = (ledger.log(kind=["item-removed", "xp-spent"], all=True).entries or [None])[-1]
        numbers = {"LAST": last, "BEFORE": voided and voided.number}
        typed = {n: str(numbers.get(v, v)) for n, _, v in (word.partition("=") for word in words)}
        yield path, f"{path}?entry={typed['entry']}" if "entry" in typed else path, typed


def test_every_write_can_be_made_from_its_own_form(referee, ledger):
    assert {line.split()[0] for line in EVENING.strip().splitlines()} == FORMS - {"rules_update"}
    for path, address, typed in evening(ledger):
        before, page = ledger.receipt(), referee.get(address)
        assert [name for name in typed if f'name="{name}"' not in page.html] == []
        page = referee.post(path, page.form(path), **typed)
        if "Nothing is recorded yet" in page.text:
            page = referee.post(path, page.form(path))
        assert (page.status, ledger.receipt() != before) == (200, True), page.text


def test_a_form_needs_its_token_and_leads_only_to_this_app(referee, ledger):
    assert referee.do("award", xp="1", names="Ana", csrf_token="").status == 400
    assert ledger.sheet("ana").xp.available == 20
    for back in ("//elsewhere.test/history", "/\\elsewhere.test", "http://elsewhere.test/history"):
        assert referee.do("award", xp="1", names="Ana", back=back).path == "/?"


def test_a_page_is_sent_again_only_when_something_is_recorded(sam, referee, ledger, ids):
    def follows(visitor, write):
        address = f"/characters/{ids['Ana']}"
        (version,) = re.findall('data-version="(.*?)"', visitor.get(address).html)
        write()
        return visitor.get(address, headers={"X-Version": version}).status != 204

    assert not follows(referee, ledger.status)
    assert follows(referee, lambda: ledger.award(1, "tess"))
    assert not follows(sam, lambda: ledger.award(1, "tess"))
    for write in (
        lambda: ledger.award(1, "ana"),
        ledger.undo,
        lambda: ledger.credits_give(5, "bart", "ana"),
        lambda: ledger.amend(7, character="tess"),
        lambda: ledger.advance("1d"),
        lambda: ledger.character_set("tess", player="Sam"),
    ):
        assert follows(sam, write)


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
    addresses = [*screens.split(), *learning[:3], *learning[-3:], *(f"/do/{n}" for n in FORMS)]
    addresses += [f"/do/amend?entry={entry}" for entry in (1, 2, 3)]
    rules = ledger.rules_show()
    foreign = ["PSA"] * bool(rules.words.psa or not rules.areas) + ["XP"] * (
        rules.words.xp not in ("", "XP")
    )
    for page in (own, *map(referee.get, addresses)):
        assert page.status == 200, page.path
        if "rules" not in page.path and "entry=1" not in page.path:  # Those list the other games.
            assert not [word for word in foreign if word in page.text], page.path


def test_a_sheet_works_out_a_chance_against_a_level(site, ledger):
    ledger.grant("ana", "robotics", to=3)
    sam = Browser.invited(site, "Sam")
    path = sam.get("/").path.rstrip("?")
    each = next(each for each in ledger.sheet("ana").chances if each.against)
    asked = f"{path}?subskill={each.skill}: {each.subskill}&against="
    assert ledger.chance("ana", each.subskill, against=2).working in sam.get(f"{asked}2").text
    refused = sam.get(f"{asked}many")
    assert re.search('id="chance" open.*value="many"[^>]*aria-invalid', refused.html, re.DOTALL)


def test_a_player_is_offered_only_the_pages_that_they_may_keep(site, sam, ids):
    def kept(address):
        forms = [fields for path, fields in sam.get(address).forms if path == "/download/report"]
        return [sam.post("/download/report", fields).status for fields in forms]

    assert (kept("/"), kept("/history")) == ([200], [])
    site.campaign.credentials.open_table(True)
    assert (kept(f"/characters/{ids['Bartholomew']}"), kept("/history")) == ([], [200])


def test_downtime_lists_what_is_due_soonest_among_many(referee, ledger):
    for day in range(15):
        name = f"Pupil {day:02}"
        ledger.character_add(name, psa="military", skills=["beam", "medical"])
        ledger.award(50, name)
        ledger.train_start(name, "beam", method="teacher", teacher="tess")
        ledger.advance("1d")
    due = re.findall(r"Pupil (\d+) finishes", referee.get("/downtime").text)
    assert list(map(int, due)) == list(range(12))


def test_a_claim_is_explained_by_the_balance_of_its_own_day(referee, ledger):
    opened = number(ledger.dispute_open(character="ana", claim=22, text="Two more"))
    assert any("xp=2" in link for link in referee.get(f"/disputes/{opened}").links)
    ledger.buy("ana", "beam")
    page = referee.get(f"/disputes/{opened}")
    assert "The balance has changed since" in page.text
    assert "is 2 more than the 20" in page.text
    assert not any("xp=" in link for link in page.links)


def test_a_character_without_skills_is_asked_for_them(referee, ledger):
    page = referee.do("character_add", name="Dee", psa="Military")
    assert "Name them" in page.text
    form = [(k, v) for k, v in page.forms[0][1] if k != "skills"]
    referee.post("/do/character_add", [*form, ("skills", "beam"), ("skills", "melee")])
    assert ledger.sheet("dee").skills == {"Beam Weapons": 1, "Melee Weapons": 1}


def test_every_write_that_is_one_button_is_understood(referee, ledger, ids):
    ledger.train_start("ana", "beam", method="teacher", teacher="tess")
    entries = (f"/entries/{each.number}" for each in ledger.log(all=True).entries)
    screens = ("/", "/downtime", "/requests", "/audit", "/campaign/rules", *entries)
    pages = [referee.get(address) for address in (*screens, f"/characters/{ids['Ana']}")]
    buttons = {
        (path, str([each for each in fields if each[0] not in ("key", "back")])): (path, fields)
        for page in pages
        for form in re.findall('<form [^>]*class="single".*?</form>', page.html, re.DOTALL)
        for path, fields in page.forms
        if path.startswith("/do/") and dict(fields)["key"] in form
    }
    assert {"/do/undo", "/do/void"} <= {path for path, _ in buttons}
    for path, fields in buttons.values():
        before, reply = ledger.receipt(), referee.post(path, fields)
        assert reply.status < 500
        assert "is not a" not in reply.text, (path, fields)
        if ledger.receipt() != before:
            ledger.undo(force=True)


def test_the_clock_advances_to_what_is_due_and_by_each_example(referee, ledger):
    ledger.train_start("ana", "beam", method="teacher", teacher="tess")
    ends, page = ledger.sheet("ana").training.ends, referee.get("/downtime")
    button = re.search(r'value="(\w+)" formnovalidate>Advance to then', page.html)[1]
    referee.post("/do/advance", page.form("/do/advance"), duration=button)
    assert (ledger.status().clock, ledger.sheet("ana").training) == (ends, None)
    for example in re.search(r"(9\w+), (\w+) or (\w+)", page.html).groups():
        assert referee.do("advance", duration=example).status == 200
