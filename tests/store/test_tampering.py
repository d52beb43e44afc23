"""What a database tool can do to a campaign, and what xpledger then says, on each store."""

import sys
from functools import partial

import pytest

from tests.support import tampering
from tests.support.stores import both_stores  # noqa: F401
from tests.support.tampering import edit, edited, entry, insert, remove, reseal, seal, sql, swap
from xpledger.store import parallel

REPORTS = ("status", "sheet Bo", "statement Ana", "log --all --limit 0", "show 6 --private")
COMMANDS = (*REPORTS, "replay", "audit", "award 1 --party", "advance 9d", "void 7", "undo")


def reorder(at):
    first, second = entry(at, 6), entry(at, 7)
    remove(at, first)
    swap(at, second, version=first[1])
    insert(at, (first[0], second[1], *first[2:]))


def forge(at, version, number):
    stream, _, topic, payload = entry(at, 7)
    insert(at, (stream, version, topic, edited(payload, originator_version=version, number=number)))


#: For each change, the entry that `verify` must name first.
EVENTS = {
    "an edited amount": (7, lambda at: edit(at, entry(at, 7), xp=70)),
    "an edit inside a batch": (4, lambda at: edit(at, entry(at, 5), note="No ambush")),
    "an entry made to name no entry": (9, lambda at: edit(at, entry(at, 9), target=99)),
    "edited rules": (1, lambda at: edit(at, entry(at, 1), rules=None)),
    "another topic": (7, lambda at: swap(at, entry(at, 7), topic="xp-spent.1")),
    "no payload": (7, lambda at: swap(at, entry(at, 7), payload=None)),
    "a removed entry": (7, lambda at: remove(at, entry(at, 7))),
    "a removed character": (3, lambda at: remove(at, entry(at, 3))),
    "a removed campaign": (1, lambda at: remove(at, entry(at, 1))),
    "an entry added at the end": (12, lambda at: forge(at, 6, 12)),
    "an entry added far before the start": (7, lambda at: forge(at, -(2**63), 7)),
    "two entries reordered": (6, reorder),
    "an entry moved": (7, lambda at: swap(at, entry(at, 7), stream=entry(at, 3)[0], version=9)),
    "an edited seal": (7, lambda at: edit(at, seal(at, 7), by="Someone else")),
    "a removed seal": (7, lambda at: remove(at, seal(at, 7))),
    "the last seal removed": (11, lambda at: remove(at, seal(at, 11))),
    "the last seal emptied": (11, lambda at: swap(at, seal(at, 11), payload=None)),
    "the last seal stretched": (11, lambda at: edit(at, seal(at, 11), last=999)),
    "another campaign's id": (1, lambda at: sql(at, "UPDATE campaign SET id = 'abcdef'")),
}


def edit_snapshot(at):
    for stream, payload in sql(at, "SELECT originator_id, state FROM stored_snapshots"):
        richer = payload.replace(b'"earned":20', b'"earned":90')
        sql(at, "UPDATE stored_snapshots SET state = ? WHERE originator_id = ?", richer, stream)


#: For each change, what `verify` must name.
CACHES = {
    "an edited snapshot": ("snapshot of Bo", edit_snapshot),
    "UPDATE stored_snapshots SET state = NULL": ("snapshot of Bo", None),
    "UPDATE stored_snapshots SET originator_version = 99": ("snapshot of Bo", None),
    "UPDATE stored_snapshots SET topic = 'xp-awarded.1'": ("snapshot of Bo", None),
    "DROP TABLE stored_snapshots": ("stored_snapshots", None),
    "DELETE FROM entries WHERE number = 7": ("at entry 7", None),
    "UPDATE entries SET version = 1 WHERE number = 6": ("at entry 6", None),
    "UPDATE entries SET corrects = 0": ("at entry 9", None),
    "DROP TABLE entries": ("entries", None),
    "UPDATE names SET stream = 'nobody' WHERE name = 'Bo'": ("names index, at Bo", None),
    "ALTER TABLE names ADD COLUMN extra text": ("names", None),
    "DELETE FROM facts": ("facts index", None),
    "DROP TABLE facts": ("facts", None),
}


def problems(xp, *receipts):
    reply = xp(["verify", "--json", *(f"--receipt={each}" for each in receipts)])
    assert reply.status == bool(reply.json["problems"])
    return reply.json["problems"]


def every_command_answers(xp):
    """A traceback would be raised here."""
    for line in COMMANDS:
        reply = xp(line)
        assert reply.status == 0 or (reply.status == 1 and reply.out + reply.err), line


@pytest.mark.parametrize("change", EVENTS)
def test_verify_names_a_changed_event_and_nothing_launders_it(location, played, xp, change):
    number, tamper = EVENTS[change]
    tamper(location)
    first = problems(xp)[0]
    assert (first["part"], first["entry"]) == ("chain", number)
    stored = tampering.events(location)
    for line in ("rebuild --json", "backup copy.xpl --json"):
        assert xp(line).json["error"]["code"] == "damaged"
    assert xp("verify -c copy.xpl --json").json["error"]["code"] == "no-campaign"
    assert tampering.events(location) == stored
    every_command_answers(xp)
    assert problems(xp)[0]["part"] == "chain"


def test_verify_names_a_seal_that_was_stretched_past_64_bits(location, played, xp):
    forge(location, 6, 2**63)
    edit(location, seal(location, 11), last=2**63)
    first = problems(xp)[0]
    assert (first["part"], first["entry"]) == ("chain", 11)


@pytest.mark.parametrize("change", CACHES)
def test_verify_names_a_changed_cache_and_rebuild_mends_it(location, played, xp, change):
    named, tamper = CACHES[change]
    before = [xp(f"{line} --json").json for line in REPORTS]
    (tamper or partial(sql, statement=change))(location)
    found = problems(xp, played[11])
    assert {problem["part"] for problem in found} == {"cache"}
    assert named in " ".join(problem["message"] for problem in found)
    for line in (*REPORTS, "award 1 Bo --dry-run", "advance 9d --dry-run"):
        assert xp(line).status in (0, 1)
    assert xp("rebuild").status == 0
    assert problems(xp, played[11]) == []
    assert [xp(f"{line} --json").json for line in REPORTS] == before


@pytest.mark.parametrize("change", ["DROP COLUMN state", "RENAME COLUMN state TO other"])
def test_verify_names_a_column_that_a_cache_lacks_and_rebuild_mends_it(
    location, played, xp, change
):
    sql(location, f"ALTER TABLE stored_snapshots {change}")
    message = xp("verify").err
    assert "state" in message
    assert "xpledger rebuild" in message
    assert xp("rebuild").status == 0
    assert problems(xp, played[11]) == []


def test_a_verify_that_is_shared_between_cores_finds_the_same(location, played, xp, monkeypatch):
    for number in (7, 8):
        edit(location, entry(location, number), xp=70)
    alone = problems(xp)
    monkeypatch.setattr(parallel, "WORTH_SHARING", 1)
    assert problems(xp) == alone
    assert [problem["entry"] for problem in alone] == [7, 8]


def test_an_edited_private_note_is_named(location, played, xp):
    sql(location, "UPDATE private_notes SET note = 'She is honest'")
    assert [(each["part"], each["entry"]) for each in problems(xp)] == [("private-note", 6)]


def test_a_removed_private_note_is_counted(location, played, xp):
    sql(location, "DELETE FROM private_notes")
    assert xp("verify --json").json["absent_private_notes"] == 1


def test_a_recomputed_chain_fails_only_the_receipts_given_after_the_change(location, played, xp):
    edit(location, entry(location, 7), xp=70)
    reseal(location)
    assert xp("rebuild").status == 0
    assert problems(xp, played[5]) == []
    assert [(p["part"], p["entry"]) for p in problems(xp, *played.values())] == [("receipt", 11)]


def test_a_shortened_chain_fails_a_receipt_even_once_it_has_grown_again(location, played, xp):
    remove(location, entry(location, 11))
    remove(location, seal(location, 11))
    assert xp("rebuild").status == 0
    assert problems(xp, played[5]) == []
    assert "the chain ends at entry 10" in problems(xp, played[11])[0]["message"]
    xp("award 2 Ana")
    assert "has changed" in problems(xp, played[11])[0]["message"]


def test_a_receipt_from_another_campaign_says_so(played, xp):
    xp("init Other -c other.xpl")
    receipt = xp("receipt -c other.xpl --json").json["receipt"]
    assert "another campaign" in problems(xp, receipt)[0]["message"]


def test_a_topic_that_names_code_is_never_imported(location, played, xp, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("class Event: ...")
    monkeypatch.syspath_prepend(tmp_path)
    swap(location, entry(location, 7), topic="planted:Event")
    edit(location, entry(location, 8), _topic="planted:Event", _type_="planted:Event")
    sql(location, "UPDATE stored_snapshots SET topic = 'planted:Event'")
    reseal(location)
    assert problems(xp)[0]["entry"] == 7
    assert "unknown topic" in xp("statement Ana --json").json["error"]["message"]
    every_command_answers(xp)
    assert "planted" not in sys.modules


def test_a_planted_trigger_is_refused_before_it_can_swallow_a_write(location, played, xp):
    action = "BEGIN SELECT RAISE(IGNORE); END"
    if tampering.on_server(location):
        swallow = "RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
        sql(location, f"CREATE FUNCTION swallow() {swallow}")
        action = "EXECUTE FUNCTION swallow()"
    sql(location, f"CREATE TRIGGER quiet BEFORE INSERT ON stored_events FOR EACH ROW {action}")
    for line in ("award 1 Ana --json", "verify --json"):
        error = xp(line).json["error"]
        assert error["code"] == "altered-schema"
        assert "trigger quiet" in error["message"]


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE stored_events RENAME COLUMN state TO payload",
        "DROP TABLE stored_events",
        "DELETE FROM campaign",
    ],
)
def test_altered_tables_are_refused_as_damage(location, played, xp, change):
    sql(location, change)
    for line in ("award 1 Ana", "status", "verify", "rebuild", "backup copy.xpl"):
        assert xp(f"{line} --json").json["error"]["code"] == "damaged"


def test_a_newer_format_is_refused_by_name(location, played, xp):
    sql(location, "UPDATE campaign SET format = 99")
    error = xp("status --json").json["error"]
    assert error["code"] == "newer-format"
    assert "format 99" in error["message"]
