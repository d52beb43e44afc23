"""Every version must open the committed format 1 campaign, and read the same figures in it."""

import json
import shutil

import pytest

from tests.store.format_1.make import CAMPAIGN, EXPECTED
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import run
from tests.support.tampering import on_server

REPORTS = json.loads(EXPECTED.read_text())


@pytest.fixture(autouse=True)
def campaign(location):
    if on_server(location):
        shutil.copy(CAMPAIGN, "old.xpl")
        assert run("export --format jsonl --private -o old.jsonl -c old.xpl").status == 0
        assert run(["init", "--from", "old.jsonl", "-c", location]).status == 0
    else:
        shutil.copy(CAMPAIGN, location)


def as_far_as(expected, found):
    """A report without the keys that later versions have added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        # Skills, abilities and items are keyed by name, and a new one of those is a difference.
        kept = (key for key in found if key in expected or not key.islower())
        return {key: as_far_as(expected.get(key), found[key]) for key in kept}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


@pytest.mark.parametrize("rebuilt", [False, True])
def test_its_reports_are_as_they_were(xp, rebuilt):
    if rebuilt:
        assert xp("rebuild").status == 0
    for line, expected in REPORTS.items():
        assert as_far_as(expected, xp(f"{line} --json").json) == expected, line


def test_play_goes_on_and_its_receipt_still_holds(xp):
    for line in ("undo", "award 2 Zoë", "advance 3d", "void 10"):
        assert xp(line).status == 0
    assert (
        xp(["verify", "--json", "--receipt", REPORTS["receipt"]["receipt"]]).json["problems"] == []
    )
