import os
import stat
from pathlib import Path

import pytest

from tests.support.table import soldier
from xpledger import InputError
from xpledger.store.output import output_file

FORMATS = [f"export --format {format}" for format in ("jsonl", "csv", "ledger")]
OUTPUTS = [
    line + private for line in (*FORMATS, "report", "report Ana") for private in ("", " --private")
]


def write(path, text=b"new"):
    with output_file(path, force=True) as file:
        file.write(text)


def refusal(path):
    with pytest.raises(InputError) as raised:
        write(path)
    return raised.value.code


@pytest.mark.posix
@pytest.mark.parametrize("path", ["campaign.xpl", "campaign.xpl-wal", "soft", "hard", "copy.csv"])
def test_no_campaign_is_written_over_by_any_of_its_names(ledger, path):
    soldier(ledger, xp=5)
    ledger.backup("copy.csv")
    os.symlink("campaign.xpl", "soft")
    os.link("copy.csv", "hard")
    assert refusal(path) == "exists"
    assert ledger.sheet("ana").xp.available == 5


def test_a_campaign_that_was_cut_short_is_not_written_over(ledger):
    ledger.backup("copy.xpl")
    os.truncate("copy.xpl", 5000)
    assert refusal("copy.xpl") == "exists"


@pytest.mark.posix
@pytest.mark.parametrize("older", [b"", b"x", b"old text\n" * 1000])
def test_any_other_file_is_replaced_by_force_and_keeps_its_permissions(older):
    path = Path("out.csv")
    path.write_bytes(older)
    path.chmod(0o600)
    write("out.csv")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)
    assert os.listdir() == ["out.csv"]


def test_a_read_only_file_is_not_replaced(monkeypatch):
    write("out.csv", b"old")
    # No permissions would stop root, as whom the tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert refusal("out.csv") == "cannot-write"
    assert Path("out.csv").read_bytes() == b"old"


def test_an_interrupted_write_leaves_the_older_file():
    def interrupted():
        with output_file("out.csv") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    write("out.csv", b"old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (os.listdir(), Path("out.csv").read_bytes()) == (["out.csv"], b"old")


@pytest.mark.posix
def test_a_link_is_written_through():
    os.symlink("real.csv", "link.csv")
    write("link.csv")
    assert (Path("real.csv").read_bytes(), os.path.islink("link.csv")) == (b"new", True)


@pytest.mark.posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write("pipe")
        assert reader.read() == b"new"


@pytest.mark.parametrize("path", [".", "", "missing/out.csv", "missing/"])
def test_a_path_that_can_hold_no_file_is_refused(path):
    assert refusal(path) == "cannot-write"
    assert os.listdir() == []


@pytest.mark.parametrize("earlier", OUTPUTS)
def test_only_an_output_of_the_same_kind_replaces_an_earlier_one(played, xp, earlier):
    xp(f"{earlier} -o out")
    before = Path("out").read_bytes()
    xp("award 1 Ana")
    for other in set(OUTPUTS) - {earlier}:
        assert xp(f"{other} -o out --json").json["error"]["code"] == "exists", other
    assert (Path("out").read_bytes(), len(os.listdir())) == (before, 2)
    assert xp(f"{earlier} -o out").status == 0
    assert Path("out").read_bytes() != before


@pytest.mark.parametrize("line", OUTPUTS)
def test_someone_s_notes_are_replaced_only_by_force_and_an_empty_file_freely(played, xp, line):
    Path("notes").write_text("Entry,Session\n<!DOCTYPE html> mine")
    error = xp(f"{line} -o notes --json").json["error"]
    assert Path("notes").read_text().endswith("mine")
    assert xp(error["suggestions"][-1]["command"].removeprefix("xpledger ")).status == 0
    Path("empty").touch()
    assert xp(f"{line} -o empty").status == 0
    assert os.path.getsize("empty") == os.path.getsize("notes")


@pytest.mark.parametrize("line", FORMATS[:2])
def test_a_nightly_private_export_goes_on_when_the_first_private_note_comes(ledger, xp, line):
    soldier(ledger, xp=3)
    assert xp(f"{line} --private -o out").status == xp(f"{line} --private -o out").status == 0
    ledger.award(1, "Ana", private_note="A spy")
    assert xp(f"{line} --private -o out").status == 0


@pytest.mark.posix
def test_whatever_holds_private_notes_is_for_its_owner_alone(played, xp):
    usual = os.umask(0o022)
    try:
        for number, line in enumerate(OUTPUTS):
            xp(f"{line} -o {'private' if 'private' in line else 'public'}-{number}")
        Path("private-before").touch()
        xp("report --private -o private-before")
        xp("backup private-backup")
        xp("init --from private-1 -c private-copy")
    finally:
        os.umask(usual)
    for kind, count, mode in (("private", 8, 0o600), ("public", 5, 0o644)):
        modes = [stat.S_IMODE(path.stat().st_mode) for path in Path().glob(f"{kind}-*")]
        assert modes == [mode] * count
