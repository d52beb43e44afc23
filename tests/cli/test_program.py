"""A suggestion from the application names it as a shell can find it."""

import sys

import pytest

from xpledger_cli.command_lines import quoted
from xpledger_cli.program import program


@pytest.mark.posix
def test_the_application_is_named_by_its_path_unless_the_shell_knows_it(tmp_path, monkeypatch):
    for name in ("My Games", "bin", "other"):
        (tmp_path / name).mkdir()
    own = tmp_path / "My Games/xpledger"
    own.touch()
    (tmp_path / "other/xpledger").touch()
    (tmp_path / "bin/xpledger").symlink_to(own)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(own))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin")
    assert program(quoted) == "xpledger"
    monkeypatch.setenv("PATH", f"{tmp_path}/other:{tmp_path}/bin")
    assert program(quoted) == f'"{own}"'
    monkeypatch.chdir(own.parent)
    assert program(quoted) == "./xpledger"
