"""What holds for every command: its JSON, its exit codes and the options that all share."""

from datetime import timedelta

import pytest

from tests.support.commands import (  # noqa: F401
    OTHERS,
    READS,
    SECRET,
    WRITES,
    commands,
    files,
    name_of,
    stage,
    staged,
)

ENTRY = {"number", "kind", "character", "session", "by", "recorded_at", "note", "summary", "status"}
FINDING = {"entry", "character", "code", "message"}


def only(shown, *keys):
    return {key: shown[key] for key in keys}


def test_these_tests_know_every_command():
    assert {*map(name_of, [*WRITES, *READS]), *OTHERS} == commands().keys()


@pytest.mark.parametrize("line", WRITES)
def test_a_write_answers_with_its_entries_and_a_dry_run_with_the_same(xp, line):
    before = files()
    tried = xp(f"{line} --json --dry-run --by Sam" + " --force" * line.endswith("do"))
    assert (tried.status, files()) == (0, before)
    done = xp(f"{line} --json --by Sam" + " --force" * line.endswith("do"))
    first = done.json["entries"][0]
    assert (done.status, first.keys() >= ENTRY) == (0, True)
    assert only(first, "number", "kind", "by") == {"number": 20, "kind": WRITES[line], "by": "Sam"}
    summaries = [[entry["summary"] for entry in reply.json["entries"]] for reply in (tried, done)]
    assert summaries[0] == summaries[1]
    assert xp("show 20 --json").json["summary"] == first["summary"]


@pytest.mark.parametrize("line", READS)
def test_a_reading_is_one_json_object_and_changes_no_file(xp, line):
    before, reply = files(), xp(f"--json {line}")
    assert (reply.status, reply.err, files()) == (0, "", before)
    assert READS[line] in reply.json


def test_the_commands_with_files_of_their_own_answer_in_json_too(xp):
    assert xp("init New -c new.xpl --json").json["entries"][0].keys() >= ENTRY
    assert xp("rules check per-level --json").json["skills"]["Melee"]["price"]["rate"] == 1.7
    assert xp("rebuild --json").json["entries"] == xp("backup b.xpl --json").json["entries"] == 19


def test_a_sheet_has_the_agreed_shape_alone_and_in_the_status(xp):
    ana, bo = (xp(f"sheet {name} --json").json for name in ("ana", "bo"))
    assert only(ana, "name", "psa", "xp", "credits", "skills", "abilities", "training") == {
        "name": "Ana",
        "psa": "Military",
        "xp": {"earned": 70, "spent": 50, "held": 0, "available": 20, "requested": 0},
        "credits": 500,
        "skills": {"Beam Weapons": 1, "Technician": 1},
        "abilities": {"STR": 40},
        "training": None,
    }
    states = {name: item["state"] for name, item in ana["items"].items()}
    assert states == {"Car": "working", "Radio": "broken"}
    assert bo["training"].items() >= {"skill": "Medical", "level": 2, "method": "hypno"}.items()
    status = xp("status --json").json
    assert (status["session"], status["clock"]["minutes"]) == (1, 0)
    assert status["characters"] == [ana, bo]


def test_the_reports_have_the_agreed_shapes(xp):
    assert xp("quote ana beam --json").json["xp"] == 6
    assert xp("chance ana locks --against 2 --json").json["chance"] == 40
    assert only(xp("statement bo --json").json["rows"][1], "entry", "change", "available") == {
        "entry": 10,
        "change": -10,
        "available": 30,
    }
    entries = xp("log --all --json").json["entries"]
    assert all(entry.keys() >= ENTRY for entry in entries)
    assert (entries[0]["character"], entries[0]["recorded_at"][-1]) == (None, "Z")
    assert xp("log --limit 0 --kind item-given --json").json["entries"] == []


def test_an_audit_exits_1_only_for_a_finding_with_no_ruling(xp):
    failed = xp("audit --json")
    [finding] = failed.json["findings"]
    assert (failed.status, finding.keys() >= FINDING) == (1, True)
    xp("allow 14 -m Agreed")
    passed = xp("audit --json")
    assert (passed.status, passed.json["findings"], passed.json["ruled"][0]["entry"]) == (0, [], 14)


@pytest.mark.parametrize("dry", ["", "--dry-run"])
@pytest.mark.parametrize(
    ("line", "status", "code", "findings"),
    [
        ("buy ana beam --paid 99", 1, "mispriced", 2),
        ("award 5 nobody", 1, "unknown-name", 0),
        ("award 0 ana", 1, "bad-amount", 0),
        ("award five ana", 2, "usage", 0),
        ("award 5", 2, "usage", 0),
        ("award 5 ana --sesion 1", 2, "usage", 0),
        ("awrd 5 ana", 2, "usage", 0),
    ],
)
def test_a_refusal_exits_1_and_wrong_usage_2(xp, line, status, code, findings, dry):
    plain, reply = xp(f"{line} {dry}"), xp(f"{line} {dry} --json")
    assert (plain.status, plain.out, bool(plain.err)) == (status, "", True)
    assert (reply.status, reply.json["error"]["code"]) == (status, code)
    assert [each.keys() >= FINDING for each in reply.json["findings"]] == [True] * findings


@pytest.mark.parametrize(
    "line",
    [
        "-c other.xpl --json character list",
        "character -c other.xpl --json list",
        "character list --campaign=other.xpl --json",
        "-c campaign.xpl character list --json -c other.xpl",
    ],
)
def test_the_campaign_and_json_can_be_given_before_or_after_the_command(xp, line):
    xp("init Other -c other.xpl")
    assert xp(line).json == {"characters": []}


def test_the_campaign_is_the_variable_s_or_else_the_one_in_this_folder(xp, monkeypatch):
    xp("init Other -c other.xpl")
    monkeypatch.setenv("XPLEDGER_CAMPAIGN", "other.xpl")
    assert xp("status --json").json["campaign"] == "Other"
    monkeypatch.delenv("XPLEDGER_CAMPAIGN")
    assert xp("status --json").json["campaign"] == "Frontier"


def test_the_author_is_the_variable_s_or_else_the_login_name(xp, monkeypatch):
    monkeypatch.setenv("LOGNAME", "sam")
    assert xp("award 3 ana --json").json["entries"][0]["by"] == "referee"
    monkeypatch.delenv("XPLEDGER_USER")
    assert xp("award 4 ana --json").json["entries"][0]["by"] == "sam"


def test_a_note_that_looks_like_an_option_is_only_a_note(xp):
    assert xp("award 3 ana -m --json").out.startswith("Recorded")


def test_a_warning_goes_to_standard_error(xp):
    reply = xp("award 40 ana --json")
    assert (reply.status, reply.json["count"]) == (0, 1)
    assert "already awarded" in reply.err


@pytest.mark.parametrize("form", ["", "--json"])
def test_a_private_note_is_printed_only_under_private(xp, form):
    for line in READS:
        reply = xp(f"{line} {form}")
        assert SECRET not in " ".join((reply.out + reply.err).split()), line
    for line in ("spend 999 ana", "award 3 ana", "amend 20 --xp 4", "undo", "redo", "void 20"):
        reply = xp(f"{line} {form} --private-note '{SECRET}'")
        assert SECRET not in " ".join((reply.out + reply.err).split()), line
    for line in ("log", "log ana --all", "show 5", "replay", "statement ana", "dispute list"):
        assert SECRET in " ".join(xp(f"{line} {form} --private").out.split()), line


def test_a_write_after_12_hours_in_one_game_session_reminds_of_session_start(xp, surroundings):
    def reminded(line, **pause):
        # The wall clock adds a minute of its own.
        surroundings["now"].time += timedelta(**pause) - timedelta(minutes=1)
        return "session start" in xp(line).err

    xp("award 3 ana")
    assert not reminded("award 4 ana", hours=12)
    assert reminded("award 5 ana", hours=12, seconds=1)
    assert not reminded("award 6 ana", minutes=5)
    assert not reminded("session start", days=7)


@pytest.mark.parametrize(
    "line",
    [
        *("status", "sheet ana", "quote ana", "quote ana beam", "chance ana locks"),
        *("log", "statement ana", "audit"),
    ],
)
def test_a_report_prints_its_viewpoint(xp, line):
    for options, label in {
        "--session 1": "End of game session 1, as corrected",
        "--day 1": "End of day 1, as corrected",
        "--entry 7 --as-recorded 9": "Just after entry 7, as recorded up to entry 9",
    }.items():
        assert label in xp(f"{line} {options}").out
