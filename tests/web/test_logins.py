import re
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stores import both_stores  # noqa: F401
from tests.support.tampering import on_server
from tests.web.visitors import Visitor
from xpledger import InputError
from xpledger_web.access.credentials import Credentials


def test_an_invitation_is_used_by_a_post_and_only_once(site):
    link = site.campaign.credentials.link("Sam", "player")
    chat_app, sam, thief = Visitor(site), Visitor(site), Visitor(site)
    assert "Sam" not in chat_app.get(link).html
    assert chat_app.get(link.replace("/join/", "/launch/")).status == 401
    sam.get(link)
    thief.get(link)
    assert "Found the well" in sam.post(link).text
    assert "That link is used up" in thief.post(link).text
    for page in (chat_app.get(link), sam.get(link)):
        assert "That link is used up" in page.text
        assert not [each for each in ("invited", "logs Sam out") if each in page.text]
    assert thief.get("/").status == 401


@pytest.mark.parametrize("is_launch", [False, True])
def test_a_second_tap_logs_in_though_the_first_reply_was_lost(site, is_launch):
    link = site.login if is_launch else site.campaign.credentials.link("Sam", "player")
    name, visitor = f"xpledger-{site.campaign.credentials.key[:12]}", Visitor(site)
    visitor.get(link)
    before = visitor.client.get_cookie(name).value
    visitor.post(link)
    visitor.client.set_cookie(name, before)
    assert "Log out" in visitor.post(link).text


def test_a_link_preview_does_not_take_the_launch_link(site):
    preview = Visitor(site)
    assert (preview.get(site.login).status, preview.get("/").status) == (200, 401)
    assert Visitor.launching(site).get("/").status == 200


def test_a_referee_who_opens_a_players_link_is_warned(site, referee):
    page = referee.get(site.campaign.credentials.link("Sam", "player"))
    assert "Using the link here logs referee out" in page.text


def test_of_those_who_race_for_a_link_one_gets_in(location, ledger):
    with (
        closing(Credentials(location, ledger)) as one,
        closing(Credentials(location, ledger)) as two,
    ):
        secret = one.link("Sam", "player").rpartition("/")[2]
        with ThreadPoolExecutor(8) as pool:
            logins = pool.map(
                lambda each, browser: each.redeem(secret, browser, launch=False),
                [one, two] * 8,
                range(16),
            )
        assert len([*filter(None, logins)]) == 1


def test_a_link_expires_after_a_week(location, ledger):
    clock = [time.time()]
    with closing(Credentials(location, ledger, lambda: clock[0])) as credentials:
        first, second = (credentials.link("Sam", "player").rpartition("/")[2] for _ in "12")
        clock[0] += 7 * 86400 - 5
        assert credentials.redeem(first, "a", launch=False)
        clock[0] += 10
        assert credentials.redeem(second, "a", launch=False) is None


def test_the_launch_link_works_once_and_loopback_proves_nothing(site, referee):
    assert referee.get("/campaign").status == 200
    assert Visitor(site).get(site.login).status == 401
    assert Visitor(site).get("/", environ_base={"REMOTE_ADDR": "127.0.0.1"}).status == 401


def test_a_second_server_knows_the_same_logins_and_forms(site, sam, serve, ledger):
    form = sam.get(f"/characters/{ledger.sheet('ana').id}/learn?skill=beam").form("/do/request_buy")
    sam.client.application = other = serve()
    assert "Sam asked to buy Beam Weapons 2" in sam.post("/do/request_buy", form).text
    sam.client.application = site
    sam.post("/do/request_buy", form)
    assert len(ledger.request_list("ana")) == 1
    other.campaign.credentials.revoke("sam")
    assert sam.get("/").status == 401


def test_revoking_ends_logins_links_and_tokens_for_good(site, sam, referee):
    credentials = site.campaign.credentials
    link, late = credentials.link("Sam", "player"), Visitor(site)
    assert "Sam no longer has access" in referee.post("/campaign/people/revoke", name="sam").text
    late.get(credentials.link("Sam", "player"))
    assert [each.status for each in (sam.get("/"), sam.read("receipt"), late.post(link))] == [
        401
    ] * 3


def test_logging_out_ends_a_copied_cookie_too(site, sam):
    name = f"xpledger-{site.campaign.credentials.key[:12]}"
    thief = Visitor(site)
    thief.client.set_cookie(name, sam.client.get_cookie(name).value)
    assert thief.get("/").status == 200
    sam.post("/logout")
    assert thief.get("/").status == 401


def test_a_name_has_one_role(site, sam, referee):
    with pytest.raises(InputError, match="Sam is already a player"):
        site.campaign.credentials.token("SAM", "referee")
    assert referee.post("/campaign/people/invite", name="referee").status == 409


def test_the_api_takes_only_tokens_and_the_pages_only_logins(site, sam):
    assert sam.get("/api/receipt").status == 401
    assert Visitor(site).get("/", headers={"Authorization": f"Bearer {sam.token}"}).status == 401
    link = site.campaign.credentials.link("Sam", "player")
    assert Visitor(site, link.rpartition("/")[2]).read("receipt").status == 401


def test_no_secret_is_stored_or_leaves_with_the_campaign(site, referee, data_folder, location):
    page = referee.post("/campaign/people/invite", name="Sam")
    assert "<svg" in page.html
    secrets = [re.search(r"/join/([\w-]{22})", page.html)[1], referee.token]
    backup = referee.post("/download/backup").data
    export = referee.post("/download/export", format="jsonl", private="true").data
    assert backup.startswith(b"SQLite")
    files = [each.read_bytes() for each in data_folder.rglob("*.db")]
    assert bool(files) != on_server(location)
    for kept in (backup, export, *files):
        assert not [each for each in secrets if each.encode() in kept]
    assert b"access_" not in backup + export


@pytest.mark.posix
def test_only_the_owner_can_read_the_logins_of_a_file(tmp_path, data_folder, xp):
    for line in ("init Club", "access invite Sam"):
        assert xp(f"{line} -c club.xpl").status == 0
    (file,) = Path(data_folder).rglob("access.db")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]


def test_the_access_commands(site, xp):
    link = xp("access invite Sam --json").json["link"]
    assert link.startswith(f"{site.addresses.url}join/")
    bot = Visitor(site, xp("access token Dicebot --referee --json").json["token"])
    assert bot.write("award", xp=1, names=["ana"]).json["entries"][0]["by"] == "Dicebot"
    assert xp("access list").out.splitlines() == [
        "Dicebot, referee: 1 token",
        "referee, owner: 1 unused link",
        "Sam, player: 1 unused link",
    ]
    assert xp("access revoke dicebot").out == "Dicebot no longer has access.\n"
    assert bot.read("receipt").status == 401
    assert xp("access revoke dicebot").status == 1


def test_damaged_logins_say_where_they_are(data_folder, xp):
    xp("init Dawn -c dawn.xpl")
    xp("access list -c dawn.xpl")
    (file,) = data_folder.rglob("access.db")
    file.write_bytes(b"spoilt" * 1000)
    assert str(file) in xp("access list -c dawn.xpl --json").json["error"]["message"]
    file.unlink()
    assert xp("access invite Sam -c dawn.xpl").status == 0
