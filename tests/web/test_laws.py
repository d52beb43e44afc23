"""What holds on every screen and in every form. They are found by walking, and are not listed."""

import io
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from werkzeug.datastructures import FileStorage

from tests.support.table import number
from tests.web.test_forms import evening
from tests.web.walking import Browser, confirmed, forms_from, own_form, screens_from
from xpledger import Ledger
from xpledger_web.access.joining import Joining
from xpledger_web.desktop import Desktop
from xpledger_web.folders import backups_folder
from xpledger_web.recovery import receipt_of

#: It is no number, no name and no note.
TOO_LONG = "z" * 2001
ERROR_PAGE = "Go to the first page"


@pytest.fixture
def referee(site):
    return Browser.launching(site)


@pytest.fixture
def sam(site):
    return Browser.invited(site, "Sam")


class Walk(NamedTuple):
    visitor: Browser
    starts: list
    #: Gives all that a form could have changed for good.
    state: Callable
    #: Some of the forms that the walk has to come upon.
    reaches: set

    def forms(self):
        forms = forms_from(self.visitor, *self.starts)
        assert self.reaches <= {form.shape[1] for form in forms}
        return forms


@pytest.fixture
def waiting(ledger, ids):
    ledger.request_buy("ana", "beam", by="Sam")
    ledger.request_decline(number(ledger.request_spend(1, "ana", by="Sam")), "No")


@pytest.fixture
def as_referee(waiting, referee, ledger):
    """No link leads to the review of an upload."""
    referee.get("/import")
    files = (b"Session,Character,XP,Snacks\n1,Ana,5,Pie\n", b"Ana,5\nTess,4\n")
    reviews = [referee.upload("/import", "log.csv", each).path for each in files]
    reaches = {"/do/award", "/do/rules_adopt", "/do/game_add", "/history", "/recover"}
    return Walk(referee, ["/", *reviews], ledger.receipt, reaches)


@pytest.fixture
def as_player(waiting, sam, ledger):
    return Walk(sam, ["/"], ledger.receipt, {"/do/request_buy", "/answers/seen", "/history"})


@pytest.fixture
def as_stranger(site, ledger):
    """With the join link, and an invitation."""
    credentials = site.campaign.credentials
    links = [Joining(credentials, ledger).new_link(), credentials.link("Kim", "player")]
    paths = [urlsplit(each).path for each in links]

    def people():
        return credentials.newcomers(), credentials.members()

    return Walk(Browser(site), paths, people, set(paths))


@pytest.fixture
def at_the_start(serve, folder):
    """With a sound campaign, a damaged one, and one that is only in the backups."""
    site = serve(Desktop(), backups_folder())
    backups_folder().mkdir(parents=True, exist_ok=True)
    for name in ("lost", "damaged", "sound"):
        with Ledger.init(folder / f"{name}.xpl", name) as ledger:
            ledger.backup(backups_folder() / f"{name}.xpl")
    (folder / "lost.xpl").unlink()
    (folder / "damaged.xpl").write_bytes(b"spoilt" * 1000)

    def files():
        return {each.name: receipt_of(str(each)) for each in site.desktop.shelf.files()}

    actions = ("", "/demo", "/open", "/restore", "/hide", "/recover/*", "/recover/*/*")
    reaches = {f"/start{each}" for each in actions}
    return Walk(Browser.launching(site), ["/start"], files, reaches)


@pytest.fixture(params=["as_referee", "as_player", "as_stranger", "at_the_start"])
def walk(request):
    return request.getfixturevalue(request.param)


def test_every_link_leads_to_a_screen(walk):
    pages = screens_from(walk.visitor, *walk.starts)
    assert [page.path for page in pages if ERROR_PAGE in page.text] == []


def test_a_bad_value_in_any_box_of_any_screen_is_explained_and_kept(walk):
    tried, before = 0, walk.state()
    for form in walk.forms():
        for box in list(dict.fromkeys(form.boxes))[:12]:
            page, tried = walk.visitor.send(form, **{box: TOO_LONG}), tried + 1
            where = (form.screen, form.action, box)
            assert ERROR_PAGE not in page.text, where
            assert re.search(
                f'value="[^"]*{TOO_LONG}|>[^<]*{TOO_LONG}[^<]*</textarea', page.html
            ), where
            assert form.method == "get" or 'role="alert"' in page.html, where
        if form.takes_a_file:
            noise = FileStorage(io.BytesIO(bytes(range(256))), "noise.bin")
            page = walk.visitor.send(form, file=noise, **form.buttons[0])
            assert ERROR_PAGE not in page.text, form.action
            assert 'role="alert"' in page.html, form.action
    assert (tried > 0, walk.state()) == (True, before)


def test_a_bad_value_in_any_field_of_any_write_is_explained_beside_it(referee, ledger):
    tried, unexplained = set(), []
    for path, address, typed in evening(ledger):
        form, before = own_form(referee.get(address), path), ledger.receipt()
        for box in form.boxes:
            name = re.sub(r"^\w+:|[.:].*", "", box)
            # The options that every write shares are tried once.
            key = name if name in ("private_note", "ruling", "before") else (path, name)
            if key not in tried:
                tried.add(key)
                page = referee.send(form, **typed | {box: TOO_LONG})
                assert (TOO_LONG in page.html, ledger.receipt()) == (True, before), (path, box)
                if f'id="field-{name}-more" class="error"' not in page.html:
                    unexplained.append((path, box))
        confirmed(referee, referee.send(form, **typed), path)
    assert unexplained == []


def test_any_button_of_any_screen_acts_once_and_can_be_gone_back_from(walk):
    visitor = walk.visitor
    for form in (each for each in walk.forms() if each.method == "post"):
        typed = {box: "1" for box in form.boxes if not dict(form.fields).get(box)}
        typed.pop("own_rules", None)
        for button in form.buttons:
            page, where = visitor.send(form, **typed | button), (form.action, button)
            if "Content-Disposition" not in page.headers:
                assert visitor.last_method == "GET", where
                assert visitor.get(page.path).status == page.status, where
            once = walk.state()
            again = visitor.send(form, **typed | button)
            assert (walk.state(), again.status < 500) == (once, True), where
            assert ERROR_PAGE not in visitor.get(form.screen).text, where


def test_any_write_does_what_its_preview_showed_whatever_is_recorded_meanwhile(referee, ledger):
    asked_again = 0
    for path, address, typed in evening(ledger):
        seen = referee.send(own_form(referee.get(address), path), **typed, step="preview")
        assert referee.get(seen.path).html == seen.html
        if "Nothing is recorded yet" not in seen.text:
            continue  # The last start has left nothing to redo.
        meanwhile = number(ledger.session_start(by="Kim"))
        page = referee.send(own_form(seen, path))
        if "Look again" in page.text:
            assert ledger.log(all=True, limit=1).entries[0].number == meanwhile
            seen, asked_again = page, asked_again + 1
            referee.send(own_form(seen, path))
        once = ledger.receipt()
        referee.send(own_form(seen, path))
        assert ledger.receipt() == once, path
        since = list(ledger.log(all=True, limit=0).entries)[meanwhile:]
        first = next((each for each in since if not each.stands_for), None)
        if first and first.kind != "rules-adopted":
            assert first.summary in seen.text, path
            assert f"In game session {first.session}" in seen.text, path
    assert asked_again > 30


@pytest.mark.parametrize("theirs", [{"new_note": "Dug the well"}, {"session": 2}, {"amount": 9}])
def test_confirming_does_not_overwrite_what_another_has_amended(referee, ledger, theirs):
    seen = referee.do("amend", entry="7", amount="12", new_note="Found a well", session="1")
    ledger.amend(7, **theirs, by="Kim")
    before = ledger.receipt()
    assert "Look again" in referee.send(own_form(seen, "/do/amend")).text
    assert ledger.receipt() == before


def test_a_preview_says_where_an_entry_goes(referee, ledger):
    assert "In game session 2" in referee.do("amend", entry="7", session="2").text
    start = ledger.session_list()[1].entry
    assert "played 2020-05-01" in referee.do("amend", entry=start, date="2020-05-01").text


def test_the_table_keeps_its_ticks_after_an_award(referee, ids):
    form = own_form(referee.get("/?table="), "/do/award")
    page = referee.send(form, xp="1", names=[ids["Tess"]])
    assert [v for name, v in page.form("/do/award") if name == "names"] == [ids["Tess"]]


def test_an_old_price_is_not_paid_unseen(referee, ledger, ids):
    form = own_form(referee.get(f"/characters/{ids['Ana']}/learn?skill=beam"), "/do/buy")
    ledger.rules_adopt(settings={"areas.Military.price.table": [3, 7, 9, 12, 15, 18]})
    assert "for 7 XP" in referee.send(form).text
    assert ledger.sheet("ana").xp.spent == 0


def test_a_kept_page_is_only_for_its_own_browser(referee, sam):
    kept = referee.do("spend", name="Ana", xp="25", private_note="A secret loan")
    assert (kept.status, "A secret loan" in kept.html) == (409, True)
    assert "A secret loan" not in sam.get(kept.path).html


def test_one_thing_given_twice_is_a_question(referee, ledger):
    typed = {"skills.Medical": "3", "skills": "Medical = 2"}
    assert "given twice" in referee.do("character_add", name="Cy", experienced="on", **typed).text
    assert "given twice" in referee.do("advance", duration=["3d", "7d"]).text


def test_a_week_takes_the_tables_dice_and_its_news_has_every_kind(referee, ledger):
    ledger.breakdown("ana", "crawler", severity="minor")
    ledger.repair("ana", "crawler", field=True, roll=1, time_roll=1)
    form = own_form(referee.get("/downtime"), "/do/advance")
    page = referee.send(form, duration="1 week", rolls="00 0 99 98 97 1", stop_at_breakdown="on")
    checks = ledger.log(kind=["patch-held", "equipment-broke-down"]).entries[1:]
    assert [each.rolls[0].value for each in checks] == [100, 100, 99, 98, 97, 1]
    assert checks[-1].summary in page.text.partition("more like these")[0]


def test_a_statements_heading_is_of_the_whole_game_session(referee, ledger, ids):
    for _ in range(35):
        ledger.award(1, "ana")
    for page in "12":
        assert "35 earned" in referee.get(f"/characters/{ids['Ana']}?page={page}").text


def test_an_entrys_page_shows_how_it_stands(referee, ledger):
    ledger.amend(7, new_note="Dug the well")
    assert "Dug the well" in referee.get("/entries/7").text.partition("What was recorded")[0]


def test_what_is_within_reach_counts_the_requests_that_wait(sam, ledger):
    ledger.request_buy("ana", "beam", by="Sam")
    reach = sam.get("/").text.partition("Within reach")[2]
    assert "Beam Weapons 3" in reach
    assert "already asked" in sam.do("request_buy", name="Ana", skill="beam", to="2").text


def test_an_answer_stays_until_it_is_seen(site, sam, ledger):
    ledger.character_set("tess", player="Sam")
    ledger.award(9, "tess")
    ledger.request_decline(number(ledger.request_spend(1, "tess", by="Sam")), "Not tonight")
    ledger.dispute_settle(number(ledger.dispute_open(7, "More", by="Sam")), "It was right")
    for _ in range(4):
        ledger.request_approve(number(ledger.request_spend(1, "ana", by="Sam")))
    page = sam.get("/")
    assert ("Not tonight" in page.text, "It was right" in page.text) == (True, True)
    ledger.request_decline(number(ledger.request_spend(1, "ana", by="Sam")), "Came since")
    sam.send(own_form(page, "/answers/seen"))
    page = Browser.invited(site, "Sam").get("/")
    assert ("Not tonight" in page.text, "Came since" in page.text) == (False, True)


def test_a_figure_can_be_typed_as_it_is_printed(referee, ledger):
    referee.do("award", names="Ana", xp="1,200")
    assert ledger.sheet("ana").xp.earned == 1220
    assert referee.do("award", names="Ana", xp="1,2").status == 400


def test_history_finds_any_kind_and_counts_it(referee, ledger):
    ledger.deduct(3, "ana")
    assert '<option value="deducted">Deducted' in referee.get("/history").html
    assert "1 entry fits" in referee.get("/history?kind=deducted").text


def test_the_awards_grid_is_for_those_who_see_everyone(site, referee, sam):
    assert "7,391" in referee.get("/history/awards").text
    assert sam.get("/history/awards").status == 403
    site.campaign.credentials.open_table(True)
    assert "7,391" in sam.get("/history/awards").text


def test_a_retired_character_can_be_brought_back(referee, ledger):
    ledger.character_retire("tess")
    link = next(each for each in referee.get("/campaign").links if "bring_back" in each)
    confirmed(referee, referee.send(own_form(referee.get(link), "/do/void")), "/do/void")
    assert not ledger.sheet("tess").retired


def test_amending_for_the_others_says_who_is_left_out(referee, ledger):
    first, second, _ = ledger.award(5, "ana", "bart", "tess").entries
    amended = number(ledger.amend(second.number, amount=6))
    seen = referee.do("amend", entry=first.number, amount="7", batch="true")
    assert f"Bartholomew's entry {amended} is left as it is" in seen.text


def test_an_award_that_was_partly_amended_can_still_be_undone_from_the_table(referee, ledger):
    first, _ = ledger.award(5, "ana", "bart").entries
    ledger.amend(first.number, amount=6)
    assert referee.get("/").form("/do/undo", f"('entry', '{first.number}')")


def test_a_form_that_is_sent_again_with_another_name_starts_another_campaign(at_the_start):
    visitor = at_the_start.visitor
    form = own_form(visitor.get("/start"), "/start", "rules")
    for name in ("Dawn", "Dusk"):
        assert f"{name} began" in visitor.send(form, name=name).text


def test_a_recovery_names_the_backups_campaign_and_then_stops_saying_damaged(at_the_start):
    visitor = at_the_start.visitor
    choice = visitor.get(next(each for each in visitor.get("/start").links if "recover" in each))
    reviews = [visitor.get(each) for each in choice.links if "recover" in each]
    (review,) = (each for each in reviews if "This backup of damaged" in each.text)
    visitor.send(own_form(review, review.path.rstrip("?")))
    assert "cannot be opened" in choice.text
    assert "cannot be opened" not in visitor.get(choice.path).text
