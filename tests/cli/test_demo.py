from pathlib import Path

import pytest

from tests.support.table import run
from xpledger import Ledger


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_the_demo_leaves_a_sound_campaign_in_which_all_that_it_told_has_happened():
    reply = run("demo")
    assert (reply.status, reply.err) == (0, "")
    assert sorted(files()) == ["demo.html", "demo.xpl"]
    assert "Zoë Dara" in Path("demo.html").read_text("utf-8")
    with Ledger.open("demo.xpl") as ledger:
        assert ledger.verify().problems == ledger.audit().findings == []
        assert ledger.status().disputes == []
        assert ledger.sheet("zoe").xp.available == 9 + 10 + 8 - 6 - 20
        assert ledger.sheet("oolo").xp.earned == 9 + 10 + 8
        assert ledger.sheet("rask").xp.earned == 9 + 10 + 8 + 3
        assert ledger.sheet("rask").skills["Beam Weapons"] == 1
        assert ledger.sheet("klik").skills == {"Computer": 1, "Technician": 3}
        assert ledger.sheet("klik").items["Crawler"].state == "broken"


def test_under_json_the_demo_is_one_object_that_holds_what_it_would_have_printed():
    made = run("demo a.xpl --json").json
    printed = run("demo b.xpl").out.replace("b.html", "a.html").replace("b.xpl", "a.xpl")
    assert (made["campaign"], made["chronicle"]) == ("a.xpl", "a.html")
    assert [step["status"] for step in made["steps"]].count(1) == 1
    for step in made["steps"][:-1]:
        assert f"$ {step['command']}\n{step['output']}" in printed
    assert "doubling" in printed
    prose = [line for line in printed.splitlines() if not line.startswith("  xpledger ")]
    assert max(map(len, prose)) <= 80


@pytest.mark.parametrize("taken", ["demo.xpl", "demo.html"])
def test_the_demo_overwrites_nothing(taken):
    Path(taken).write_text("Mine")
    assert run("demo --json").json["error"]["code"] == "exists"
    assert files() == {taken: b"Mine"}


def test_the_demo_never_touches_the_referees_own_campaign(xp):
    xp("init Mine")
    before = files()["campaign.xpl"]
    assert xp("demo").status == xp(["-c", "campaign.xpl", "demo", "it's two.xpl"]).status == 0
    assert files()["campaign.xpl"] == before
    assert "it's two.html" in files()


def test_a_missing_folder_is_a_plain_error():
    reply = run("demo nowhere/demo.xpl")
    assert (reply.status, reply.out, files()) == (1, "", {})
    assert "nowhere" in reply.err
