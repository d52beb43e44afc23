"""The real program, in the ways that Windows differs. `make test-windows` runs these there."""

import os
import subprocess
import sys

import pytest

from tests.support.table import soldier

PROGRAM = [sys.executable, "-m", "xpledger_cli"]


@pytest.mark.parametrize(
    "line", ["award 1 Ana", "status", "replay --step", "export --format csv", "verify"]
)
def test_output_can_be_thrown_away(ledger, line):
    soldier(ledger)
    with open(os.devnull, "r+") as nowhere:
        streams = {"stdin": nowhere, "stdout": nowhere, "stderr": subprocess.PIPE}
        done = subprocess.run([*PROGRAM, *line.split()], timeout=60, **streams)
    assert (done.returncode, b"Error" in done.stderr) == (0, False)


@pytest.mark.parametrize("line", ["status", "replay --format markdown", "sheet nobody"])
def test_redirected_output_is_utf_8(ledger, line):
    soldier(ledger, "Zoë 星", note="@everyone")
    done = subprocess.run([*PROGRAM, *line.split()], capture_output=True, input=b"")
    shown = (done.stdout + done.stderr).decode()
    assert ("Zoë 星" in shown, "\\u" in shown) == (True, False)
