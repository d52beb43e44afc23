"""Every version must open the committed format 1 campaigns, and read the same figures in them.

`format_1/make.py` says what the files are, and each `play.txt` what was typed.
"""

import json
import lzma
from pathlib import Path

import pytest

from tests.support.stores import both_stores  # noqa: F401
from tests.support.tampering import events, on_server, sql

FIRST = Path(__file__).with_name("format_1")
FOLDERS = {"first": FIRST, "rulings": FIRST / "rulings", "corrected": FIRST / "corrected"}
RECORD = "log --all --limit 0 --private"
#: Enough for a copy, whose receipts prove that it has the same events.
OUTLINE = ("receipt", "status", "audit", RECORD)

every_campaign = pytest.mark.parametrize("name", FOLDERS)


def as_far_as(expected, found):
    """A report without the keys that later versions have added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        # Skills, abilities and items are keyed by name, and a new one of those is a difference.
        kept = (key for key in found if key in expected or not key.islower())
        return {key: as_far_as(expected.get(key), found[key]) for key in kept}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def without(report, *keys):
    if isinstance(report, dict):
        return {key: without(value, *keys) for key, value in report.items() if key not in keys}
    return [without(each, *keys) for each in report] if isinstance(report, list) else report


def in_order(report):
    """Format 1 listed two characters of one name in either order."""
    report.get("characters", []).sort(key=lambda sheet: (sheet["name"], sheet["psa"] or ""))
    return report


class Old:
    """One of the campaigns, and what the program that wrote it said about it."""

    def __init__(self, folder, xp):
        self.folder, self.xp = folder, xp
        self.reports = json.loads(self.read("expected.json"))
        self.sheets = [line for line in self.reports if line.startswith(("status", "sheet"))]

    def read(self, file):
        if (self.folder / file).exists():
            return (self.folder / file).read_bytes()
        return lzma.decompress((self.folder / f"{file}.xz").read_bytes())

    def lay_out(self, location):
        if on_server(location):
            schema = location.partition("?schema=")[2]
            sql(location, self.read("postgres.sql").decode().replace("format_1", schema))
        else:
            Path(location).write_bytes(self.read("campaign.xpl"))

    def do(self, *lines):
        for line in lines:
            reply = self.xp(line)
            assert reply.status == 0, f"{line}: {reply.err}"

    def assert_as_it_was(self, lines=None, but=()):
        for line in lines or self.reports:
            expected = in_order(without(self.reports[line], *but))
            found = in_order(self.xp(f"{line} --json").json)
            assert as_far_as(expected, found) == expected, line

    def assert_verifies(self):
        receipts = self.read("receipts.txt").decode().split()
        report = self.xp(["verify", "--json", *(f"--receipt={each}" for each in receipts)]).json
        assert (report["problems"], report["absent_private_notes"]) == ([], 0)
        assert len(report["receipts"]) == len(receipts)

    def assert_whole(self, lines=None):
        self.assert_as_it_was(lines)
        self.assert_verifies()


@pytest.fixture
def unopened(name, xp):
    return Old(FOLDERS[name], xp)


@pytest.fixture
def old(unopened, location):
    """The campaign in the test's store, as format 1 laid it out there."""
    unopened.lay_out(location)
    return unopened


def contents(location):
    if not on_server(location):
        return Path(location).read_bytes()
    tables = sql(location, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    return {table: sorted(sql(location, f"SELECT t::text FROM {table} t")) for (table,) in tables}


@every_campaign
def test_its_reports_are_as_they_were_and_reading_changes_nothing(old, location):
    before = contents(location)
    old.assert_whole()
    old.do("export --format jsonl --private -o out.jsonl", "backup out.xpl")
    assert contents(location) == before


@every_campaign
def test_a_rebuild_changes_no_report(old):
    old.do("rebuild")
    old.assert_whole()


@every_campaign
def test_its_export_loads_whole(unopened):
    Path("old.jsonl").write_bytes(unopened.read("export.jsonl"))
    unopened.do("init --from old.jsonl")
    unopened.assert_whole(OUTLINE)


@every_campaign
@pytest.mark.parametrize(
    "copying",
    [
        ["backup copy.xpl"],
        ["export --format jsonl --private -o new.jsonl", "init --from new.jsonl -c copy.xpl"],
    ],
    ids=["backup", "export"],
)
def test_a_copy_is_whole(old, copying, monkeypatch):
    old.do(*copying)
    monkeypatch.setenv("XPLEDGER_CAMPAIGN", "copy.xpl")
    old.assert_whole(OUTLINE)


@every_campaign
def test_a_first_write_that_is_undone_changes_no_report(old):
    old.do("character add Newcomer --opening", "undo")
    # The receipt and the whole record have moved on, but the record as it then stood has not.
    last = old.reports.pop("receipt")["receipt"].split("-")[1]
    old.reports[f"{RECORD} --as-recorded {last}"] = old.reports.pop(RECORD)
    old.assert_whole()


@pytest.mark.parametrize("name", ["first"])
def test_play_goes_on_and_its_receipts_still_hold(old):
    old.do("undo", "award 2 Zoë", "advance 3d", "void 10")
    old.assert_verifies()


@pytest.mark.parametrize("name", ["rulings"])
def test_every_ruling_still_covers_its_finding_when_the_entry_is_amended(old):
    ruled = {finding["entry"] for finding in old.reports["audit"]["ruled"]}
    old.do(*(f"amend {entry} --new-note Amended" for entry in sorted(ruled)))
    old.assert_as_it_was(["audit"], but=["entry", "legal_when_recorded"])
    old.assert_verifies()


@pytest.mark.parametrize("name", ["corrected"])
def test_amending_the_awards_leaves_the_stories_around_them_as_they_were(old):
    story = old.reports["log --limit 0 --private"]["entries"]
    awards = [entry["number"] for entry in story if entry["kind"] == "xp-awarded"]
    old.do(*(f"amend {award} --new-note Amended" for award in awards))
    old.assert_as_it_was([*old.sheets, "audit"])
    old.do(*(f"amend {award} --xp 100" for award in awards))
    old.assert_as_it_was(old.sheets, but=["earned", "available"])
    old.assert_verifies()


def format_of(location):
    ((found,),) = sql(location, "SELECT format FROM campaign")
    assert on_server(location) or sql(location, "PRAGMA user_version") == [(found,)]
    return found


@every_campaign
@pytest.mark.parametrize("line", ["session start --dry-run", "award 0 --party", "void 1"])
def test_a_dry_run_or_a_refusal_upgrades_nothing(old, xp, location, line):
    before = set(events(location))
    xp(line)
    assert (format_of(location), set(events(location))) == (1, before)
    assert xp("verify").status == 0


@every_campaign
def test_a_write_upgrades_it_and_changes_no_stored_byte(old, xp, location):
    before = set(events(location))
    assert xp("session start --key first").status == xp("session start --key first").status == 0
    assert format_of(location) == 3
    assert sorted(topic for _, _, topic, _ in set(events(location)) - before) == [
        "batch-sealed.2",
        "session-started.1",
    ]
    assert before < set(events(location))
    assert sql(location, "SELECT DISTINCT topic FROM stored_snapshots") == [("snapshot.3",)]
    assert xp("verify").status == 0
