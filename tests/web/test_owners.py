"""Whose logins open what: copies of a campaign, owners, and newcomers."""

import re
import shutil
import sqlite3
import time
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from tests.web.test_desktop import starts
from tests.web.visitors import OTHERS, Visitor
from xpledger import ACCESS_TABLES, Ledger
from xpledger_web.access import joining
from xpledger_web.desktop import Desktop
from xpledger_web.folders import data_folder, documents_folder


def works(serve, location, token):
    return Visitor(serve(str(location)), token).read("receipt").status == 200


def token_of(xp, location):
    return xp(f"access token Bot --referee --json -c '{location}'").json["token"]


@pytest.mark.parametrize("how", ["recover", "copy"])
def test_another_campaign_in_the_files_place_has_its_own_logins(serve, xp, how):
    Ledger.create("a.xpl", "A")
    with Ledger.init("b.xpl", "B") as other:
        other.session_start(private_note="b-secret")
    site = serve("a.xpl")
    kim = Visitor.invited(site, "Kim", "referee")
    shutil.copy("a.xpl", "kept.xpl")
    if how == "recover":
        assert "another campaign" in xp("recover b.xpl -c a.xpl").err
    else:
        shutil.copy("b.xpl", "a.xpl")
    assert (kim.get("/history").status, kim.read("log", private="true").status) == (401, 401)
    assert "b-secret" in Visitor(site, token_of(xp, "a.xpl")).read("log", private="true").html
    Ledger.recover("a.xpl", "kept.xpl")
    assert kim.get("/history").status == 200


def test_a_copy_has_no_logins_and_a_moved_file_keeps_them(ids, location, serve, xp):
    token = token_of(xp, location)
    shutil.copy(location, "copy.xpl")
    assert (works(serve, "copy.xpl", token), works(serve, location, token)) == (False, True)
    token = token_of(xp, "copy.xpl")
    Path("copy.xpl").rename("moved.xpl")
    assert (works(serve, "moved.xpl", token), works(serve, location, token)) == (True, False)


def test_a_volume_takes_its_logins_along(serve, xp, tmp_path, monkeypatch):
    def mount(name):
        for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(variable, str(tmp_path / name))

    mount("old")
    Path("old").mkdir()
    Ledger.create("old/campaign.xpl", "Club")
    token = token_of(xp, "old/campaign.xpl")
    shutil.copytree("old", "new")
    mount("new")
    assert works(serve, "new/campaign.xpl", token)


@pytest.mark.parametrize("is_original_gone", [False, True])
def test_a_loaded_copy_has_no_logins_and_a_closed_table(serve, folder, is_original_gone):
    site = serve(Desktop())
    referee = Visitor.launching(site)
    starts(referee, "Dawn")
    sam = Visitor.invited(site, "Sam")
    site.campaign.credentials.open_table(True)
    backup = referee.post("/download/backup").data
    if is_original_gone:
        starts(referee, "Dusk")
        (folder / "dawn.xpl").unlink()
    referee.get("/start")
    referee.upload("/start", "dawn.xpl", backup, step="load")
    assert (sam.get("/").status, sam.read("receipt").status) == (401, 401)
    assert not site.campaign.credentials.is_table_open()


def test_the_logins_of_release_0_2_survive_the_move_and_its_referees_are_owners(serve):
    documents_folder().mkdir(parents=True)
    with Ledger.init(documents_folder() / "dawn.xpl", "Dawn") as ledger:
        id_ = ledger.campaign_id()
    with closing(sqlite3.connect(data_folder() / "access.db")) as db, db:
        db.executescript(";".join(ACCESS_TABLES))
        db.execute("INSERT INTO access_people VALUES (?, 'kim', 'Kim', 'referee')", [id_])
        row = [sha256(b"old-link").hexdigest(), id_, time.time() + 99]
        db.execute("INSERT INTO access_secrets VALUES (?, ?, 'kim', 'link', 0, ?)", row)
    Desktop().note(campaign="dawn.xpl")
    kim = Visitor(serve(Desktop()))
    kim.follow("/join/old-link")
    assert kim.get("/recover").status == 200


def test_only_an_owner_manages_referees_and_notices(site, referee):
    kim, sam = Visitor.invited(site, "Kim", "referee"), Visitor.invited(site, "Sam")
    people = "/campaign/people"
    for address, fields in [
        (f"{people}/revoke", {"name": "referee"}),
        (f"{people}/invite", {"name": "referee", "role": "referee"}),
        (f"{people}/invite", {"name": "Bot", "role": "referee", "token": "true"}),
        (f"{people}/invite", {"name": "Kim", "role": "owner"}),
        ("/campaign/notices/off", {}),
    ]:
        assert kim.post(address, **fields).status == 403
    assert kim.post(f"{people}/invite", name="referee").status == 409
    kim.post(f"{people}/revoke", name="Sam")
    assert sam.get("/").status == 401
    referee.post(f"{people}/invite", name="Kim", role="owner")
    assert "no longer has access" in kim.post(f"{people}/revoke", name="referee").text
    assert "Kim is the last owner" in kim.post(f"{people}/revoke", name="Kim").text


def test_the_first_referee_is_an_owner_and_a_token_is_none(ledger, xp):
    for line in ("token Bot --referee", "invite Kim --referee", "invite Lee --referee"):
        xp(f"access {line}")
    xp("access invite Max --owner")
    people = xp("access list --json").json["people"]
    assert [each["name"] for each in people if each["owner"]] == ["Kim", "Max"]
    assert [xp(f"access revoke {each}").status for each in ("Bot", "Kim", "Max")] == [0, 0, 1]


def test_launching_makes_no_namesake_an_owner(ids, serve, xp):
    xp("access invite Kim --owner")
    xp("access invite referee --referee")
    assert serve().campaign.credentials.rank_of("referee") == "referee"


def test_a_player_makes_a_link_for_another_browser(site, sam):
    link = re.search(r"/join/[\w-]+", sam.post("/campaign/people/own-link").html)[0]
    assert "Sam , player" in Visitor(site).follow(link).text
    assert sam.get("/").status == 200


@pytest.fixture
def asking(site, xp):
    link = xp("access join-link --json").json["link"]

    def ask(name):
        visitor = Visitor(site)
        visitor.get(link)
        visitor.page = visitor.post(link, name=name)
        return visitor

    return ask


def test_a_newcomer_sees_nothing_until_they_are_admitted(site, referee, asking):
    noor = asking("Noor")
    assert "Waiting for a referee" in noor.page.text
    for page in (noor.get("/"), noor.get("/history"), noor.do("request_buy", name="ana")):
        assert page.status == 401
        assert not [each for each in ("Test", "Ana", *OTHERS) if each in page.text]
    assert "1 newcomer waits" in referee.get("/").text
    for _ in range(2):
        assert "Noor is now a player" in referee.post("/campaign/people/admit", name="Noor").text
    assert "You have no character yet" in noor.get("/waiting").text


def test_no_stranger_takes_a_known_name_or_learns_which_are_known(site, ledger, referee, asking):
    ledger.account_add("Bank", player="Max")
    Visitor.invited(site, "Lee")
    first = asking("Noor")
    ledger.request_character(
        "Newt", psa="military", skills=["beam", "melee"], player="Pat", by="Pat"
    )
    names = ("sam", "LEE", "referee", "noor", "Max", "bank", "Pat")
    strangers = {name: asking(name) for name in names}
    for name, each in strangers.items():
        assert each.page.html.replace(f"<bdi>{name}<", "<bdi>Noor<") == first.page.html
    assert site.campaign.credentials.newcomers() == ["Noor"]
    referee.post("/campaign/people/admit", name="Noor")
    assert {each.get("/").status for each in strangers.values()} == {401}


def test_a_name_that_is_given_out_meanwhile_shuts_out_whoever_waits(site, ledger, asking, xp):
    noor, tam = asking("Noor"), asking("Tam")
    Visitor.invited(site, "Noor")
    ledger.character_set("tess", player="Tam")
    assert "Invite them" in xp("access admit Tam").err
    assert (noor.get("/").status, tam.get("/").status) == (401, 401)


def test_newcomers_are_limited_in_number_and_rate(site, asking, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(joining, "MOST_WAITING", 2)
        assert [asking(each).page.status for each in ("A", "B", "C", "Sam")] == [200, 200, 429, 429]
    assert [asking(f"N{n}").page.status for n in range(7)] == [200] * 6 + [429]


def test_a_join_link_ends_when_it_is_replaced_or_turned_off(site, xp):
    first, second = (xp("access join-link --json").json["link"] for _ in range(2))
    assert [Visitor(site).get(each).status for each in (first, second)] == [401, 200]
    assert second.rpartition("/")[2].encode() not in (data_folder() / "access.db").read_bytes()
    xp("access join-link --off")
    assert Visitor(site).get(second).status == 401
