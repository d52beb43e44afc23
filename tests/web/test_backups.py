"""Automatic backups, their thinning, and computers that share a folder of them."""

import shutil
import signal
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from multiprocessing.context import SpawnProcess
from pathlib import Path
from threading import Thread

import pytest

from tests.support.kills import started, survives, with_room_for
from tests.support.old_campaigns import OldCampaign
from tests.web.test_server import served
from tests.web.test_taking_in import receipts
from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_web import campaign
from xpledger_web.access.credentials import Credentials
from xpledger_web.addresses import Addresses
from xpledger_web.backups import automatic, thinning
from xpledger_web.backups.files import Backup, automatic_name, backups_in
from xpledger_web.campaign import Campaign
from xpledger_web.desktop import Desktop
from xpledger_web.folders import backups_folder, documents_folder
from xpledger_web.pool import Pool
from xpledger_web.server import Server

NOW = datetime(2027, 6, 15, 12, tzinfo=UTC)


def eventually(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def back_up(location):
    """One round of what a server does. Gives its problem."""
    with closing(Pool(location)) as pool, pool.borrowed() as ledger:
        with closing(Credentials(location, ledger)) as credentials:
            backups = automatic.AutomaticBackups(backups_folder(), pool, credentials)
        backups.back_up()
        return backups.problem


def aged(backup, days):
    made = datetime.now(UTC) - timedelta(days=days)
    return backup.path.with_name(automatic_name("test", made, backup.maker, backup.receipt))


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Runs the application on a computer of that name. They all share one documents folder."""

    @contextmanager
    def running(name):
        for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(variable, str(tmp_path / name))
        with Server(Desktop(), Addresses(port=0), print, backups_folder()) as site:
            thread = Thread(target=site.run)
            thread.start()
            try:
                referee = Visitor.launching(site)
                page = referee.get("/start")
                for action in ("/start/open", "/start/restore"):
                    if any(path == action for path, _ in page.forms):
                        referee.page = press(referee, page, action)
                        break
                yield referee
            finally:
                site.stop()
                thread.join()

    with running("first") as referee:
        referee.post("/start", name="Dawn", rules="plain")
        referee.do("character_add", name="Ana")
    return running


def press(visitor, page, action):
    """The button of the first form that goes there."""
    button = page.html.split(f'action="{action}"')[1].split("<button")[1].split(">")[0]
    name, value = (button.partition(f'{each}="')[2].partition('"')[0] for each in ("name", "value"))
    return visitor.post(action, [*page.form(action), (name, value)])


def take(referee):
    return press(referee, referee.page, referee.page.path.rstrip("?"))


def turn_down(referee):
    return press(referee, referee.page, f"{referee.page.path.rstrip('?')}/decline")


def test_a_write_is_backed_up_by_itself_and_the_table_says_when(ids, ledger, serve, monkeypatch):
    monkeypatch.setattr(campaign, "WATCH", 0.02)
    monkeypatch.setattr(automatic, "INTERVAL", 0)
    referee = Visitor.launching(serve(backups=backups_folder()))
    eventually(lambda: "The last backup was made on" in referee.get("/").text)
    ledger.award(1, "ana")
    eventually(lambda: ledger.receipt() in receipts(backups_folder()))
    time.sleep(0.2)
    assert len(backups_in(backups_folder())) == 2
    assert referee.get("/campaign/downloads").text.count("made on this computer") == 2


@pytest.mark.posix
@pytest.mark.parametrize("options", [(), ("--backups", "elsewhere"), ("--no-backups",)])
def test_it_backs_up_as_it_stops(ids, ledger, xp, options):
    with served("--port", "0", *options) as (process, _):
        ledger.award(1, "ana")
        process.terminate()
        process.wait()
    made = [receipts(each)[-1:] for each in (backups_folder(), Path("elsewhere"))]
    last = [ledger.receipt()]
    assert made == {0: [last, []], 2: [[], last], 1: [[], []]}[len(options)]


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_no_further_signal_cuts_the_last_backup_short(ids, ledger, name):
    with served("--port", "0") as (process, _):
        ledger.award(1, "ana")
        while process.poll() is None:
            process.terminate()
            process.send_signal(getattr(signal, name))
            time.sleep(0.001)
    assert ledger.receipt() in receipts(backups_folder())


def test_a_campaign_on_postgresql_is_backed_up_to_a_file(server):
    with Ledger.init(url := server.url(), "Club") as ledger:
        assert (back_up(url), receipts(backups_folder())) == ("", [ledger.receipt()])


def test_a_large_campaign_is_backed_up_in_another_process(ledger, location, monkeypatch):
    monkeypatch.setattr(automatic, "MANY_ENTRIES", 0)
    assert (back_up(location), receipts(backups_folder())) == ("", [ledger.receipt()])


def test_it_is_made_even_if_that_process_is_ended(ledger, location, monkeypatch):
    def start_and_end(process, start=SpawnProcess.start):
        start(process)
        process.terminate()

    monkeypatch.setattr(automatic, "MANY_ENTRIES", 0)
    monkeypatch.setattr(SpawnProcess, "start", start_and_end)
    assert (back_up(location), receipts(backups_folder())) == ("", [ledger.receipt()])


def test_an_older_format_is_backed_up_as_it_is_before_anything_is_served(location, serve):
    OldCampaign("2/genesys").lay_out(location)
    serve(backups=backups_folder())
    (backup,) = backups_in(backups_folder())
    with Ledger.open(backup.path) as ledger:
        assert ledger.needs_upgrade()


def test_a_failure_is_shown_on_an_open_table_until_it_is_mended(ids, serve):
    Path("taken").write_text("A file, where the folder should be.")
    site = serve(backups=Path("taken").resolve())
    referee = Visitor.launching(site)
    page = referee.get("/")
    site.campaign.backups.back_up()
    assert "The automatic backup failed. The folder" in referee.poll(page).text
    Path("taken").unlink()
    site.campaign.backups.back_up()
    assert "backup failed" not in referee.get("/").text


def made_at(*ages, size=1):
    return [Backup(NOW - age, Path(str(age)), size, "", "maker") for age in ages]


def test_two_days_are_kept_and_then_days_weeks_and_months():
    backups = made_at(*(timedelta(hours=6 * n) for n in range(4 * 700)))
    going = {*thinning.surplus(backups, NOW, lambda _: True)}
    kept = [NOW - each.made for each in backups if each not in going]
    assert len(kept) == 9 + 12 + 10 + 9
    assert timedelta(days=300) < kept[-1] < timedelta(days=365)


def test_thinning_day_by_day_still_leaves_old_ones():
    backups = []
    for day in range(500):
        now = NOW + timedelta(days=day)
        backups.insert(0, Backup(now, Path(str(day)), 1, "", "maker"))
        going = thinning.surplus(backups, now, lambda _: True)
        backups = [each for each in backups if each not in going]
    assert len(backups) == 3 + 12 + 10 + 9
    assert now - backups[-1].made > timedelta(days=300)


def test_past_the_size_an_evenings_go_before_an_earlier_days_and_never_the_newest():
    ages = [timedelta(minutes=n) for n in (0, 5, 10)] + [timedelta(days=7)]
    backups = made_at(*ages, size=thinning.MOST_BYTES // 2)
    assert {*thinning.surplus(backups, NOW, lambda _: True)} == {*backups[1:3]}
    backups = made_at(*ages, size=thinning.MOST_BYTES * 2)
    assert {*thinning.surplus(backups, NOW, lambda _: True)} == {*backups[1:]}


def test_only_this_computers_own_that_the_campaign_holds_are_removed(ledger, location, monkeypatch):
    back_up(location)
    (held,) = backups_in(backups_folder())
    ledger.session_start("Gone back from")
    back_up(location)
    ahead = backups_in(backups_folder())[0]
    others = [aged(held._replace(maker="0a0a0a0a-0b0b0b"), 900), held.path.with_name("mine.xpl")]
    for each in others:
        shutil.copy(held.path, each)
    Ledger.recover(location, held.path)
    monkeypatch.setattr(thinning, "MOST_BYTES", 0)
    back_up(location)
    newest = backups_in(backups_folder())[0]
    assert {*backups_folder().iterdir()} == {newest.path, ahead.path, *others}
    assert (newest.receipt, held.path.exists()) == (ledger.receipt(), False)


@pytest.mark.posix
def test_a_kill_at_any_step_of_a_backup_or_its_thinning_loses_nothing(
    ledger, location, monkeypatch
):
    monkeypatch.setattr(thinning, "MOST_BYTES", 0)
    back_up(location)
    for step in count():
        before = ledger.receipt()
        ledger.session_start()
        has_ended = survives(step, lambda: back_up(location))
        assert {before, ledger.receipt()} >= {*receipts(backups_folder())} != set()
        ledger.session_start()
        assert back_up(location) == ""
        assert receipts(backups_folder()) == [ledger.receipt()]
        assert len([*backups_folder().iterdir()]) == 1
        if has_ended:
            break
    print(f"Killed at {step} steps")
    assert step > 10


@pytest.mark.posix
def test_on_a_full_disk_it_says_so_and_removes_nothing(ledger, location, monkeypatch):
    def refused():
        assert "full" in back_up(location)

    monkeypatch.setattr(thinning, "MOST_BYTES", 0)
    back_up(location)
    before = [*backups_folder().iterdir()]
    ledger.session_start()
    for room in range(0, Path(location).stat().st_size, 50_000):
        with_room_for(room, refused)
        assert [*backups_folder().iterdir()] == before


@pytest.mark.posix
def test_two_servers_at_once_leave_a_whole_backup(ledger, location, monkeypatch):
    def work():
        assert back_up(location) == ""

    monkeypatch.setattr(thinning, "MOST_BYTES", 0)
    back_up(location)
    for _ in range(3):
        ledger.session_start()
        waits = [started(work) for _ in range(3)]
        assert all(wait() for wait in waits)
        assert receipts(backups_folder()) == [ledger.receipt()]


def test_a_new_computer_carries_on_from_its_first_screen(computer):
    with computer("second") as referee:
        assert "Ana" in referee.page.text
        assert "Found in your backups" not in referee.get("/start").text


def test_computers_that_take_turns_are_offered_each_others_entries(computer):
    with computer("second") as referee:
        referee.do("award", xp=3, names="ana", note="On the second")
    with computer("first") as referee:
        assert "There is a later state" in referee.page.text
        assert "On the second" in referee.page.text
        assert referee.write("award", xp=1, names=["ana"]).json["error"]["code"] == "later-state"
        assert "as the backup has it" in take(referee).text
        referee.do("award", xp=4, names="ana")
    with computer("second") as referee:
        take(referee)
        assert referee.read("sheet", name="ana").json["xp"]["earned"] == 7


def test_a_computer_that_was_set_up_as_a_copy_of_the_first_is_another(computer, tmp_path):
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    with computer("second") as referee:
        referee.do("award", xp=3, names="ana")
    with computer("first") as referee:
        assert "There is a later state" in referee.page.text


def test_a_state_that_arrives_late_is_compared_and_can_be_turned_down(computer, tmp_path):
    before = {*backups_folder().iterdir()}
    with computer("second") as referee:
        referee.do("award", xp=3, names="ana", note="On the second")
    late = max({*backups_folder().iterdir()} - before)
    content = late.read_bytes()
    late.write_bytes(content[:50_000])
    with computer("first") as referee:
        referee.do("award", xp=4, names="ana", note="On the first")
        late.unlink()
        late.write_bytes(content)
        referee.page = referee.get("/")
        for words in ("have parted", "On the first", "On the second", "XP of Ana"):
            assert words in referee.page.text
        assert "stays as it is here" in turn_down(referee).text
    with computer("first") as referee:
        assert referee.page.path == "/?"
    with computer("second") as referee:
        assert "have parted" in referee.page.text


def test_a_state_that_was_gone_back_from_is_not_offered_again(computer):
    (early,) = backups_in(backups_folder())
    with computer("second") as referee:
        referee.do("award", xp=3, names="ana")
    with computer("first") as referee:
        take(referee)
        referee.page = referee.get(f"/recover/{early.id}")
        take(referee)
    with computer("first") as referee:
        assert referee.page.path == "/?"
        assert referee.get("/start").text.count("Set aside by a recovery") == 2


@pytest.mark.parametrize("is_played_on", [False, True])
def test_what_a_recovery_set_aside_is_offered_only_if_play_goes_on_in_it(computer, is_played_on):
    (early,), (live,) = backups_in(backups_folder()), Desktop().shelf.files()
    with Ledger.open(live) as ledger:
        ledger.award(3, "ana")
    kept = Ledger.recover(live, early.path.rename(aged(early, 1))).kept
    with Campaign(kept, backups_folder()):
        if is_played_on:
            with Ledger.open(kept) as ledger:
                ledger.award(4, "ana")
    with computer("second") as referee:
        assert f"{7 if is_played_on else 0} earned" in referee.page.text
        assert referee.page.path == "/?"


def test_a_found_file_is_offered_even_if_this_computer_has_backed_it_up(computer):
    (live,) = Desktop().shelf.files()
    shutil.copy(live, found := documents_folder() / "dawn.xpl")
    with Ledger.open(found) as ledger:
        ledger.award(3, "ana", note="At the old path")
    back_up(str(found))
    with computer("first") as referee:
        assert "At the old path" in referee.page.text
        assert "There is a later state" in referee.page.text


@pytest.mark.parametrize("content", [b"spoilt" * 1000, 40_000], ids=["spoilt", "cut"])
def test_a_damaged_campaign_in_the_list_goes_back_to_a_backup(computer, content):
    (live,) = Desktop().shelf.files()
    live.write_bytes(live.read_bytes()[:content] if isinstance(content, int) else content)
    with computer("first") as referee:
        page = referee.get("/start")
        assert "Found in your backups" not in page.text
        page = referee.get(next(each for each in page.links if "/recover/" in each))
        referee.page = referee.get(next(each for each in page.links if "/recover/" in each))
        assert "Ana" in take(referee).text


def test_serve_leads_a_campaign_that_is_damaged_at_its_start_to_its_backups(location, serve):
    Ledger.create(location, "Dawn")
    back_up(location)
    Path(location).write_bytes(b"spoilt" * 1000)
    site = serve(backups=backups_folder())
    referee = Visitor(site)
    page = referee.follow(site.login)
    referee.page = referee.get(next(each for each in page.links if "/recover/" in each))
    assert "Who is playing?" in take(referee).text


@pytest.mark.parametrize("is_gone", [False, True], ids=["damaged", "gone"])
def test_players_get_back_in_when_a_command_recovers_it(location, serve, xp, is_gone):
    Ledger.create(location, "Dawn")
    link = xp("access invite Sam --json").json["link"]
    xp("backup march.xpl")
    Path(location).unlink() if is_gone else Path(location).write_bytes(b"spoilt" * 1000)
    sam = Visitor(site := serve())
    assert (sam.get("/health").status, sam.get(link).status) == (
        (200, 401) if is_gone else (503, 503)
    )
    xp("recover march.xpl")
    assert (sam.follow(link).status, sam.get("/health").status) == (200, 200)
    referee = Visitor.launching(site)
    assert (referee.get("/recover").status, referee.get("/start").status) == (200, 404)
