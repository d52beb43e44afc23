import io
from pathlib import Path

import pytest

from tests.support.saga import exported, play_saga
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier
from xpledger import Ledger, StoreError
from xpledger.exporting import loading


def reports(ledger):
    return (
        list(ledger.log(all=True, limit=0, private=True).entries),
        ledger.status(),
        ledger.sheet("zoe", as_recorded=5),
        ledger.audit(),
        ledger.receipt(),
    )


def test_a_campaign_moves_to_either_store_and_back_unchanged(location, surroundings):
    with Ledger.init("first.xpl", "Saga", **surroundings) as first:
        receipt = play_saga(first)
        first.export("jsonl", Path("out.jsonl"), private=True)
        expected = reports(first)
    with Ledger.init_from(location, Path("out.jsonl")) as moved:
        assert reports(moved) == expected
        back = exported(moved, "jsonl", private=True)
    assert back == Path("out.jsonl").read_bytes()
    with Ledger.init_from("back.xpl", io.BytesIO(back)) as home:
        assert reports(home) == expected
        assert home.verify([receipt]).problems == []


def test_play_and_undo_carry_on_in_the_copy(location, surroundings):
    with Ledger.init("first.xpl", "Saga", **surroundings) as first:
        soldier(first, xp=5)
        first.award(2, "ana")
        first.undo()
        receipt, export = first.receipt(), io.BytesIO(exported(first, "jsonl"))
    with Ledger.init_from(location, export, **surroundings) as copy:
        copy.redo()
        copy.buy("ana", "beam")
        assert copy.sheet("ana").xp.available == 1
        assert copy.verify([receipt]).problems == []


def test_a_copy_without_the_private_notes_still_verifies(ledger):
    receipt = play_saga(ledger)
    with Ledger.init_from("players.xpl", io.BytesIO(exported(ledger, "jsonl"))) as copy:
        found = copy.verify([receipt, ledger.receipt()])
    assert (found.problems, found.absent_private_notes) == ([], 2)


def test_an_export_of_many_pages_is_whole(ledger, monkeypatch):
    monkeypatch.setattr(loading, "_PAGE_BYTES", 2000)
    for index in range(30):
        soldier(ledger, f"Trooper {index}")
    for xp in range(1, 21):
        ledger.award(xp, party=True, note="a\u2028b\x85c\r\nd")
    with Ledger.init_from("copy.xpl", io.BytesIO(exported(ledger, "jsonl"))) as copy:
        assert copy.verify([ledger.receipt()]).problems == []
        assert copy.sheet("Trooper 29").xp.available == 210


def test_an_export_is_never_loaded_over_a_campaign(ledger, location):
    export = io.BytesIO(exported(ledger, "jsonl"))
    soldier(ledger, xp=5)
    with pytest.raises(StoreError) as refusal:
        Ledger.init_from(location, export)
    assert refusal.value.code == "exists"
    assert ledger.sheet("ana").xp.available == 5


@pytest.mark.parametrize("dry_run", [False, True], ids=["damaged", "dry run"])
def test_a_load_that_is_not_kept_leaves_the_place_free(location, xp, monkeypatch, dry_run):
    monkeypatch.setattr(loading, "_PAGE_BYTES", 1)
    with Ledger.init("first.xpl", "Saga") as first:
        soldier(first, xp=5)
        whole = exported(first, "jsonl")
    Path("a.jsonl").write_bytes(whole if dry_run else whole[:-9])
    reply = xp("init --from a.jsonl" + " --dry-run" * dry_run)
    assert reply.status == (0 if dry_run else 1)
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "first.xpl"]
    assert xp("status --json").json["error"]["code"] == "no-campaign"
    assert xp("init Fresh").status == 0
