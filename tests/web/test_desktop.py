"""The application's folder of campaigns, and starting, stopping and starting it again."""

import io
import json
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.web.test_server import fetch, log_in
from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_cli.double_click import double_click
from xpledger_web.desktop import Desktop
from xpledger_web.shelf import Shelf, file_name
from xpledger_web.wording import GAMES, RARER_GAMES


@pytest.fixture
def site(serve, folder):
    return serve(Desktop())


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def opens(visitor, site, file):
    shelved = next(each for each in site.desktop.shelf.campaigns() if each.path.name == file)
    visitor.get("/start")
    return visitor.post("/start/open", campaign=shelved.id)


def starts(visitor, name, **more):
    visitor.get("/start")
    return visitor.post("/start", name=name, **more)


@contextmanager
def launched():
    line = [sys.executable, "-m", "xpledger_cli", "app", "--no-browser", "--json", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process, urlsplit(json.loads(process.stdout.readline())["login"])
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("The Long Road", "the-long-road"),
        ("../../up/and\\out", "up-and-out"),
        ("C:\\night.exe:stream", "c-night-exe-stream"),
        ("..", "campaign"),
        ("NUL", "nul-campaign"),
        ("com¹.", "com1-campaign"),
        ("Zoë’s 竜", "zoë-s-竜"),
        pytest.param("𠀀" * 100, "𠀀" * 40, id="long"),
    ],
)
def test_any_name_gives_a_safe_file(referee, folder, name, file):
    assert "Who is playing?" in starts(referee, name).text
    assert names(folder) == [f"{file}.xpl"]
    with Ledger.open(folder / f"{file}.xpl") as ledger:
        assert ledger.status().campaign == name


def test_a_clash_gives_another_file_even_where_case_is_ignored(folder):
    for name in ("DAWN.XPL", "dawn-2.xpl-journal", "dawn-3.xpl"):
        (folder / name).touch()
    assert Shelf(folder).free_path(file_name("Dawn!")).name == "dawn-4.xpl"


def test_a_double_tap_makes_one_campaign_and_a_new_form_another(referee, folder):
    for key in ("first", "first", "second"):
        starts(referee, "Dawn", key=key)
    assert names(folder) == ["dawn-2.xpl", "dawn.xpl"]


def test_a_refused_campaign_leaves_no_file(referee, folder):
    assert starts(referee, " ").status == starts(referee, "Dawn", rules="../x.toml").status == 400
    for content in (b"Character\nAna\n", b"SQLite format 3\0" + b"x" * 999):
        page = referee.upload("/start", "mine.xpl", content, step="load")
        assert (page.status, "backup.xpl" in page.text) == (400, False)
    assert names(folder) == []


def test_a_backup_or_an_export_becomes_a_campaign_beside_its_original(referee, folder):
    export = io.BytesIO()
    with Ledger.init(folder / "dawn.xpl", "Dawn") as ledger:
        ledger.backup("copy.xpl")
        ledger.export("jsonl", export)
        ledger.session_start()
    before = (folder / "dawn.xpl").read_bytes()
    for content in (Path("copy.xpl").read_bytes(), export.getvalue()):
        referee.get("/start")
        assert "Who is playing?" in referee.upload("/start", "../dawn.x", content, step="load").text
    assert names(folder) == ["dawn-2.xpl", "dawn-3.xpl", "dawn.xpl"]
    assert (folder / "dawn.xpl").read_bytes() == before


def test_a_campaign_is_never_opened_by_its_path(site, referee, folder):
    Ledger.create("outside.xpl", "Outside")
    Ledger.create(folder / "inside.xpl", "Inside")
    for given in ("../../outside.xpl", str(Path("outside.xpl").resolve()), "inside.xpl", ""):
        assert referee.post("/start/open", campaign=given).status == 400
    assert site.campaign is None


def test_files_that_cannot_be_read_leave_the_others_usable(serve, folder):
    changes = {
        "newer": "PRAGMA user_version = 99",
        "emptied": "DELETE FROM stored_events",
        "sound": "SELECT 1",
    }
    for name, change in changes.items():
        Ledger.create(folder / f"{name}.xpl", name.title())
        with closing(sqlite3.connect(folder / f"{name}.xpl")) as db, db:
            db.execute(change)
    (folder / "cut.xpl").write_bytes((folder / "sound.xpl").read_bytes()[:20_000])
    (folder / "folder.xpl").mkdir()
    (folder / "._sound.xpl").touch()
    desktop = Desktop()
    with desktop.claim():
        desktop.note(campaign="newer.xpl")
        site = serve(desktop)
    referee = Visitor.launching(site)
    page = referee.get("/start")
    assert (page.html.count('class="fault"'), page.html.count('"/start/open"')) == (4, 1)
    assert "Your campaigns" in opens(referee, site, "newer.xpl").text
    assert "Who is playing?" in opens(referee, site, "sound.xpl").text


def test_logins_and_invitations_outlast_a_restart(site, referee, serve):
    starts(referee, "Dusk")
    starts(referee, "Dawn")
    sam, link = Visitor.invited(site, "Sam"), site.campaign.credentials.link("Kim", "player")
    again = serve(Desktop())
    sam.client.application, kim = again, Visitor(again)
    assert "Sam , player" in sam.get("/").text
    kim.get(link)
    assert "Kim , player" in kim.post(link).text


def test_a_campaign_that_takes_a_removed_ones_name_does_not_take_its_players(site, referee, folder):
    starts(referee, "Dawn")
    sam = Visitor.invited(site, "Sam")
    (folder / "dawn.xpl").unlink()
    assert "Who is playing?" in starts(referee, "Dawn").text
    assert (names(folder), sam.get("/").status) == (["dawn.xpl"], 401)


def test_sharing_is_remembered_with_its_network_and_ends_on_another(site, referee, monkeypatch):
    monkeypatch.setattr("xpledger_web.server._interface", lambda shared: "127.0.0.1")
    monkeypatch.setattr("xpledger_web.server.local_address", lambda: "127.0.0.1")
    monkeypatch.setattr("xpledger_web.addresses.local_address", lambda: "127.0.0.1")
    phone = {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}}  # No connection is made.
    starts(referee, "Dawn")
    site.share(True)
    assert (Desktop().notes().shared_on, referee.get("/", **phone).status) == ("127.0.0.1", 200)
    monkeypatch.setattr("xpledger_web.server.is_own_address", lambda address: False)
    assert referee.get("/", **phone).status == 403
    assert (Desktop().notes().shared_on, site.addresses.shared) == ("", False)


def test_a_campaign_can_be_hidden_and_shown_again(site, referee):
    starts(referee, "Dawn")
    (dawn,) = site.desktop.shelf.campaigns()
    referee.get("/start")
    listed, _, hidden = referee.post("/start/hide", campaign=dawn.id, on="true").text.partition(
        "Hidden"
    )
    assert ("dawn.xpl" in listed, "dawn.xpl" in hidden) == (False, True)
    assert "Hidden" not in referee.post("/start/hide", campaign=dawn.id, on="false").text


def test_every_shipped_game_is_offered_by_its_name():
    assert {*GAMES, *RARER_GAMES} == {each.name for each in Ledger.rules_list()}


def test_leaving_a_browser_leaves_the_list_too(site, referee):
    starts(referee, "Dawn")
    referee.post("/logout")
    assert referee.get("/start").status == 401
    referee.follow(site.lobby_link())
    link = site.campaign.credentials.link("Sam", "player")
    referee.get(link)
    referee.post(link)
    assert (referee.get("/start").status, referee.get("/campaigns").status) == (401, 403)


def test_a_port_in_use_gives_way_to_another(serve):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        site = serve(Desktop(), port=port)
    assert site.addresses.port != port
    assert f"Another program has port {port}" in Visitor.launching(site).get("/start").text


def test_a_second_start_leads_to_the_first_and_a_killed_one_is_no_obstacle(data_folder):
    with launched() as (first, own):
        with launched() as (second, link):
            assert (second.wait(), link.port) == (0, own.port)
        assert (log_in(link).status, fetch(link.port, link.path).status) == (303, 401)
        assert fetch(own.port, own.path[:-1]).status == 401
        assert log_in(own).status == 303
        if sys.platform == "linux":
            assert (data_folder / "xpledger/app.json").stat().st_mode & 0o077 == 0
        first.kill()
        first.wait()
    with launched() as (_, link):
        assert log_in(link).status == 303


def test_quitting_ends_the_program():
    with launched() as (process, link):
        cookie = log_in(link).headers["Set-Cookie"].partition(";")[0]
        page = fetch(link.port, "/start", Cookie=cookie)
        token = re.search(r'name="csrf_token" value="(.+?)"', page.text)[1]
        sent = {"Cookie": cookie, "X_CSRFToken": token}
        assert "has stopped" in fetch(link.port, "/start/quit", method="POST", **sent).text
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_a_failure_to_start_is_shown_in_a_browser_and_waits_in_its_window(tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("<lost>")

    seen = []
    monkeypatch.setattr("xpledger_cli.main.prepared_app", fail)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", seen.append)
    monkeypatch.setattr("sys.stdin", type("Terminal", (), {"isatty": lambda self: True})())
    monkeypatch.setattr("builtins.input", seen.append)
    with pytest.raises(SystemExit, match="1"):
        double_click()
    (page,) = tmp_path.glob("*/failure.html")
    assert seen == [page.as_uri(), "Press Enter to close this window."]
    assert "RuntimeError: &lt;lost&gt;" in page.read_text()
