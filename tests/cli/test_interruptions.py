"""The real program, where the disk, the pipe, the keyboard or the environment lets it down."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.crashes import FORMAT_1, die_committing, format_1_with_a_log
from tests.support.table import run, soldier
from xpledger import Ledger
from xpledger.commands.recording import Recording
from xpledger_cli.app import App
from xpledger_cli.main import main

PROGRAM = (sys.executable, "-B", "-m", "xpledger_cli")


@pytest.fixture(autouse=True)
def campaign(location):
    with Ledger.init(location, "Test") as ledger:
        soldier(ledger, xp=3)


def program(line, before=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    done = subprocess.run([*before, *PROGRAM, *shlex.split(line)], timeout=60, **options)
    assert "Traceback" not in (done.stderr or "")
    return done


def earned(path="campaign.xpl"):
    with Ledger.open(path) as ledger:
        assert ledger.verify().problems == []
        return ledger.sheet("Ana").xp.earned


def error_code(done):
    assert done.returncode == 1
    return json.loads(done.stdout)["error"]["code"]


def with_room_for(size):
    """To the program, a limit on the size of its files is a disk that fills."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_full_disk_refuses_a_write_and_still_lets_the_campaign_be_read():
    assert error_code(program("award 5 Ana --json", **with_room_for(0))) == "disk"
    assert json.loads(program("sheet Ana --json", **with_room_for(0)).stdout)["xp"]["earned"] == 3
    assert earned() == 3


def test_a_disk_that_fills_during_an_import_keeps_none_of_it():
    Path("log.csv").write_text("character,xp\n" + "Ana,1\n" * 2_000)
    assert error_code(program("import log.csv --json", **with_room_for(400_000))) == "disk"
    assert earned() == 3


def test_a_disk_that_fills_during_a_backup_keeps_none_of_it():
    assert error_code(program("backup copy.xpl --json", **with_room_for(40_000))) == "disk"
    assert os.listdir() == ["campaign.xpl"]


@pytest.fixture
def unprivileged():
    """What to run the program under, so that permissions bind it even when the tests are root."""
    if os.geteuid():
        return ()
    if not shutil.which("setpriv"):
        pytest.skip("permissions do not bind root, and setpriv is not installed")
    rights = "-dac_override,-dac_read_search"
    return ("setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}")


@pytest.mark.parametrize("locked", ["shelf", "shelf/campaign.xpl"])
def test_a_read_only_campaign_can_be_read_and_backed_up_but_not_written(unprivileged, locked):
    os.renames("campaign.xpl", "shelf/campaign.xpl")
    os.chmod(locked, 0o555)
    at = "-c shelf/campaign.xpl"
    assert error_code(program(f"award 5 Ana --json {at}", unprivileged)) == "read-only"
    assert program(f"backup copy.xpl {at}", unprivileged).returncode == 0
    assert os.listdir("shelf") == ["campaign.xpl"]
    assert earned("copy.xpl") == 3


@pytest.mark.parametrize("locked", ["shelf", "shelf/old.xpl"])
def test_a_read_only_format_1_campaign_is_read_and_gets_no_side_files(unprivileged, locked):
    os.mkdir("shelf")
    shutil.copyfile(FORMAT_1, "shelf/old.xpl")
    os.chmod(locked, 0o555)
    assert program("verify -c shelf/old.xpl", unprivileged).returncode == 0
    assert os.listdir("shelf") == ["old.xpl"]


@pytest.mark.parametrize("trouble", ["read-only", "full"])
def test_a_format_1_log_is_read_where_no_index_can_be_made_for_it(unprivileged, trouble):
    os.mkdir("shelf")
    format_1_with_a_log("shelf/old.xpl")
    if trouble == "read-only":
        subprocess.run(["chmod", "-R", "a-w", "shelf"], check=True)
    room = with_room_for(0) if trouble == "full" else {}
    done = program("receipt -c shelf/old.xpl", unprivileged, **room)
    assert done.stdout == run(["receipt", "-c", shutil.copyfile(FORMAT_1, "whole.xpl")]).out
    assert os.path.getsize("shelf/old.xpl-wal")


def test_a_read_only_folder_never_shows_half_a_write_nor_a_stray_journal(unprivileged):
    run("backup older.xpl")
    die_committing("campaign.xpl")
    os.chmod(".", 0o555)
    assert "was interrupted" in program("sheet Ana", unprivileged).stderr
    shutil.copyfile("older.xpl", "campaign.xpl")
    assert json.loads(program("sheet Ana --json", unprivileged).stdout)["xp"]["earned"] == 3


@pytest.mark.parametrize("format", [1, 2])
def test_a_ledger_opened_while_the_disk_was_full_goes_on_when_there_is_room(format):
    if format == 1:
        shutil.copyfile(FORMAT_1, "campaign.xpl")
    script = """if True:
        from resource import RLIM_INFINITY, RLIMIT_FSIZE, setrlimit
        from xpledger import Ledger
        setrlimit(RLIMIT_FSIZE, (0, RLIM_INFINITY))
        early = Ledger.open("campaign.xpl")
        setrlimit(RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
        Ledger.open("campaign.xpl").character_add("Cy", opening=True)
        early.award(4, "Cy")
    """
    subprocess.run([sys.executable, "-B", "-c", script], check=True)
    assert run("sheet Cy --json").json["xp"]["earned"] == 4


def test_a_campaign_in_a_forbidden_folder_is_not_called_missing(unprivileged):
    os.mkdir("private", 0)
    assert error_code(program("status --json -c private/a.xpl", unprivileged)) == "cannot-open"
    assert error_code(program("init A --json -c private/a.xpl", unprivileged)) == "cannot-write"
    os.rmdir("private")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("line", ["log --limit 0", "replay --json", "export --format jsonl"])
def test_a_reader_who_has_seen_enough_gets_a_quiet_exit(closed_pipe, line):
    done = program(line, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")
    assert os.listdir() == ["campaign.xpl"]


def test_closed_pipes_change_no_exit_code(closed_pipe):
    pipes = {"stdout": closed_pipe, "stderr": closed_pipe}
    assert program("award 3 Ana", **pipes).returncode == 0
    assert program("spend 99 Ana", **pipes).returncode == 1
    assert program("award 1 Ana", preexec_fn=lambda: os.closerange(1, 3)).returncode == 0
    assert earned() == 7


def test_output_that_cannot_be_written_says_that_the_batch_was_recorded():
    with open("campaign.xpl") as unwritable:
        done = program("award 5 Ana", stdout=unwritable)
    assert done.returncode == 0
    assert "The batch itself was recorded" in done.stderr
    assert earned() == 8


def test_ctrl_c_in_the_middle_of_an_import_records_nothing():
    Path("log.csv").write_text("character,xp\n" + "Ana,1\n" * 12_000)

    def interrupt_once_stored(work, done, total):
        if work == "Recording" and done >= 10_000:
            signal.raise_signal(signal.SIGINT)

    reply = run("import log.csv --json", progress=interrupt_once_stored)
    assert (reply.status, reply.json["error"]["code"]) == (130, "interrupted")
    assert sorted(os.listdir()) == ["campaign.xpl", "log.csv"]
    assert earned() == 3


def test_ctrl_c_while_the_program_is_loading_is_quiet():
    Path("click.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = program("award 5 Ana", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert (done.returncode, done.stderr) == (130, "")


def test_stray_environment_variables_change_nothing():
    Path("planted.py").write_text("open('imported', 'w')")
    topics = ("TZINFO", "COMPRESSOR", "CIPHER", "MAPPER", "TRANSCODER", "APPLICATION_RECORDER")
    stray = {f"{topic}_TOPIC": "planted:Thing" for topic in topics}
    stray |= {"PERSISTENCE_MODULE": "planted", "SQLITE_DBNAME": "stray.db"}
    stray |= {"AGGREGATE_CACHE_MAXSIZE": "many", "IS_SNAPSHOTTING_ENABLED": "perhaps"}
    stray |= {f"STORE_{name}": value for name, value in stray.items()}
    assert program("award 5 Ana", env=os.environ | stray).returncode == 0
    assert sorted(os.listdir()) == ["campaign.xpl", "planted.py"]
    assert earned() == 8


def test_a_bug_is_one_message_at_the_table_and_a_traceback_for_programmers(monkeypatch, capsys):
    monkeypatch.setattr(Recording, "_backdated_batch", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run("award 5 Ana")
    app = App()
    app.raises_faults = False
    assert main(["award", "5", "Ana"], app) == 1
    assert "a fault of its own: ZeroDivisionError" in capsys.readouterr().err
