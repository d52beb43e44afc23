"""Completion, by pressing Tab in a real bash."""

import os
import pty
import re
import select
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.support.table import soldier

ODD = 'Q $(touch ran) `x` \\ "a" *!b'
# Ctrl-A then puts `show` before the completed line, which prints the words that bash makes of it.
SETUP = """
eval "$(_XPLEDGER_COMPLETE=bash_source xpledger)"
show() { shift; local IFS='|'; printf '%s\\n' "$*" >> words; echo shown.; }
PS1='ready> '
"""


def wait_for_prompt(terminal, after=b""):
    seen = b""
    while not re.search(after + b".*ready> ", seen, re.DOTALL):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)


@pytest.fixture
def party(ledger):
    for name in ("Zoë Dara", "Zoë Dax", "Brango O'Bourke", ODD):
        soldier(ledger, name, skills=["beam", "technician"])
    ledger.item_add("brango", "Ground car")


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_tab_in_bash_completes_each_name_as_one_word(party):
    Path("setup").write_text(SETUP)
    completed = {
        "statu\t": "status",
        "sheet br\t": "sheet|Brango O'Bourke",
        "sheet bourke\t": "sheet|Brango O'Bourke",
        "sheet 'br\t": "sheet|Brango O'Bourke",
        "award 5 zoe\tr\t": "award|5|Zoë Dara",
        'award 5 "zoe dax\t': "award|5|Zoë Dax",
        "sheet q\t": f"sheet|{ODD}",
        'sheet "q\t': f"sheet|{ODD}",
        "buy br\tgyr\t": "buy|Brango O'Bourke|Gyrojet Weapons",
        "chance brango op\tn\t": "chance|brango|Open Locks",
        "chance brango be\t": "chance|brango|Beam Weapons",
        "repair brango gr\t": "repair|brango|Ground car",
        "sheet -c missing.xpl br\t": "sheet|-c|missing.xpl|br",
    }
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "LC_ALL": "C.UTF-8", "INPUTRC": os.devnull}
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["bash", "--rcfile", "setup", "-i"],
        env={**environment, "HISTFILE": os.devnull},
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
    ) as bash:
        try:
            wait_for_prompt(ours)
            for typed in completed:
                os.write(ours, f"xpledger {typed}\x01show \n".encode())
                wait_for_prompt(ours, after=b"shown.")
        finally:
            bash.kill()
    os.close(ours)
    os.close(theirs)
    assert Path("words").read_text("utf-8").splitlines() == list(completed.values())
    assert not {"ran", "missing.xpl"} & set(os.listdir())


def test_other_shells_are_offered_the_names_as_they_are(party, monkeypatch):
    monkeypatch.setenv("_XPLEDGER_COMPLETE", "fish_complete")
    monkeypatch.setenv("COMP_WORDS", "xpledger award 5 --party --except zo")
    monkeypatch.setenv("COMP_CWORD", "zo")
    offered = subprocess.run(
        [Path(sysconfig.get_path("scripts"), "xpledger")], capture_output=True, encoding="utf-8"
    )
    assert offered.stdout.splitlines() == ["plain,Zoë Dara", "plain,Zoë Dax"]
