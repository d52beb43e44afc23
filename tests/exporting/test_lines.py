"""docs/format.md is held to what is really stored, by programs that know only that page."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import pytest

from tests.docs.transcripts import BLOCK, ROOT
from tests.support.saga import exported, play_saga
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import KINDS
from xpledger.domain.seal import Seal

PAGE = (ROOT / "docs" / "format.md").read_text("utf-8")


def receipts_of(path):
    namespace = {}
    exec(BLOCK.search(PAGE)["body"], namespace)
    return namespace["receipts_of"](path)


def story_of(events):
    """The three steps of "The story", for one stream's (kind, payload) pairs."""
    fates = {event["target_batch"]: kind for kind, event in events if kind.startswith("batch-")}
    latest, last_word = {}, {}
    for kind, event in events:
        if fates.get(event["batch"]) == "batch-undone" or kind.startswith("batch-"):
            continue
        if not kind.startswith("entry-"):
            latest[event.get("amends", event["number"])] = event
            continue
        last_word[event["target"]] = kind
        if kind == "entry-moved":
            del latest[event["target"]]
    standing = [e for original, e in latest.items() if last_word.get(original) != "entry-voided"]
    return [
        event.get("stands_for", event["number"])
        for event in sorted(standing, key=lambda event: event["place"])
    ]


def test_the_pages_verifier_honours_our_receipts_and_notices_a_change(ledger):
    receipt = play_saga(ledger)
    ledger.export("jsonl", "all.jsonl", private=True)
    assert {receipt, ledger.receipt()} <= set(receipts_of("all.jsonl"))
    Path("all.jsonl").write_bytes(exported(ledger, "jsonl").replace(b'"xp":12', b'"xp":13'))
    with pytest.raises(AssertionError, match="from entry 5"):
        receipts_of("all.jsonl")


def test_the_pages_steps_give_the_story(ledger):
    play_saga(ledger)
    streams = defaultdict(list)
    for line in map(json.loads, exported(ledger, "jsonl").splitlines()[1:]):
        streams[line["stream"]].append((line["topic"].rpartition(".")[0], line["payload"]))
    _, zoe, bo = (events for stream, events in streams.items() if stream != "seals")
    for name, events in {"zoe": zoe, "bo": bo}.items():
        assert story_of(events) == [entry.number for entry in ledger.log(name, limit=0).entries]


def test_the_lines_carry_the_stored_bytes_and_all_of_them(ledger, location):
    play_saga(ledger)
    lines = exported(ledger, "jsonl").splitlines()[1:]
    with closing(sqlite3.connect(location)) as db:
        stored = Counter(state for (state,) in db.execute("SELECT state FROM stored_events"))
    assert Counter(line[:-1].partition(b'"payload":')[2] for line in lines) == stored


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_gives_every_field_of_every_topic(kind):
    (row,) = (
        line for line in PAGE.splitlines() if line.startswith(f"| `{kind}.{KINDS[kind].version}` |")
    )
    own = set(KINDS[kind].event.__struct_encode_fields__) - set(Entry.__struct_fields__)
    assert {field for field in own if f"`{field}`" not in row} == set()


def test_the_page_gives_the_fields_of_every_entry_and_seal():
    fields = {*Entry.__struct_fields__, *Seal.__struct_fields__}
    assert {field for field in fields if f"`{field}`" not in PAGE} == set()
