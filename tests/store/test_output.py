import os
import stat
from pathlib import Path

import pytest

from tests.support.table import soldier
from xpledger import InputError
from xpledger.store.output import output_file


def write(path, text=b"new"):
    with output_file(path) as file:
        file.write(text)


def refusal(path):
    with pytest.raises(InputError) as raised:
        write(path)
    return raised.value.code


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


@pytest.mark.parametrize("older", [b"", b"x", b"old text\n" * 1000])
def test_any_other_file_is_replaced_and_keeps_its_permissions(older):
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


def test_a_link_is_written_through():
    os.symlink("real.csv", "link.csv")
    write("link.csv")
    assert (Path("real.csv").read_bytes(), os.path.islink("link.csv")) == (b"new", True)


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write("pipe")
        assert reader.read() == b"new"


@pytest.mark.parametrize("path", [".", "", "missing/out.csv", "missing/"])
def test_a_path_that_can_hold_no_file_is_refused(path):
    assert refusal(path) == "cannot-write"
    assert os.listdir() == []
