import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.saga import exported, play_saga
from xpledger import Ledger, StoreError

pytestmark = pytest.mark.parametrize("format", ["jsonl", "csv", "ledger"])

PURCHASE = "topic = 'skill-purchased.1'"


def saga_after(statements, surroundings):
    with Ledger.init("saga.xpl", "Saga", **surroundings) as ledger:
        play_saga(ledger)
    with closing(sqlite3.connect("saga.xpl")) as db:
        db.executescript(statements)
        assert db.total_changes
    return Ledger.open("saga.xpl")


def test_private_notes_stay_out_and_are_counted(ledger, format):
    play_saga(ledger)
    assert ledger.export(format, "out").private_notes_left_out == 2
    assert b"spy" not in exported(ledger, format)
    assert b"Bo is a spy" in exported(ledger, format, private=True)


def test_only_jsonl_holds_the_private_note_of_a_void_entry(ledger, format):
    play_saga(ledger)
    left_out = ledger.export(format, "out", private=True).private_notes_left_out
    assert left_out == (0 if format == "jsonl" else 1)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM entries WHERE number = 7",
        "DELETE FROM entries WHERE number > 20",
        "UPDATE entries SET version = version - 1 WHERE number = 7",
        f"DELETE FROM stored_events WHERE {PURCHASE}",
        f"DELETE FROM stored_events WHERE {PURCHASE}; DELETE FROM entries WHERE number = 7",
        f"UPDATE stored_events SET state = x'00' WHERE {PURCHASE}",
        "DELETE FROM stored_events WHERE originator_id = 'seals' AND originator_version > 20",
        "DELETE FROM stored_events WHERE originator_id = 'seals' AND originator_version = 3",
        "UPDATE private_notes SET note = 'Bo is loyal'",
    ],
)
def test_a_damaged_campaign_is_refused_and_no_file_is_left(format, damage, surroundings):
    with saga_after(damage, surroundings) as ledger, pytest.raises(StoreError) as refusal:
        ledger.export(format, "out", private=True)
    assert refusal.value.code == "damaged"
    assert os.listdir() == ["saga.xpl"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET corrects = 0 WHERE kind = 'entry-voided'",
        "UPDATE entries SET place = x'0000000000000000' WHERE number = 7",
        "UPDATE entries SET place = x'ffffffffff' WHERE number = 7",
    ],
)
def test_a_damaged_index_gives_the_right_export_or_none(format, damage, surroundings):
    with saga_after(damage, surroundings) as ledger:
        if format == "jsonl":
            before = exported(ledger, format)
            ledger.rebuild()
            assert exported(ledger, format) == before
        else:
            with pytest.raises(StoreError, match="rebuild"):
                exported(ledger, format)
            ledger.rebuild()
            assert b"Awarded 30 XP" not in exported(ledger, format)
