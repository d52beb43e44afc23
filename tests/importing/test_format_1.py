"""What format 1 imported is known again. Its export holds imports of the files beside it."""

import pytest

from tests.importing.forms import SAMPLES, loaded_export, write

FOLDER = SAMPLES / "format_1"


@pytest.fixture
def ledger(location):
    yield from loaded_export(location, FOLDER)


@pytest.mark.parametrize("name", ["roster.csv", "grid.csv", "long.csv", "dated.csv"])
def test_each_file_adds_nothing(ledger, name):
    outcome = ledger.import_(FOLDER / name, ignore=["Place"] * (name == "grid.csv"))
    assert {entry.kind for entry in outcome.entries} <= {"reading-kept"}


def test_a_file_that_has_changed_and_grown_is_corrected(ledger, refused, both):
    lines = (FOLDER / "grid.csv").read_text("utf-8").replace("2,3,", "2,4,").splitlines()
    file = write(*lines, "5,1,1,Port", name="grid.csv")
    assert "has 1 problem" in refused(file, ignore="Place").message
    ledger.import_(file, update=True, ignore="Place")
    assert (ledger.import_(file).count, both()) == (0, (22, 12))


def test_a_renamed_file_is_never_counted_twice(ledger, refused):
    assert refused(FOLDER / "grid.csv", name="copy.csv", map={"note": "Place"}).code == "lookalike"
