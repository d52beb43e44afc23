"""Every version must open the campaigns of each released format, and read the same in them."""

from pathlib import Path

import pytest

from tests.support.old_campaigns import FOLDERS, OldCampaign
from tests.support.stores import both_stores  # noqa: F401
from tests.support.tampering import events, on_server, sql
from xpledger.store.backends.base import FORMAT
from xpledger.store.mapper import OLD_SNAPSHOTS

RECORD = "log --all --limit 0 --private"
#: Enough for a copy, whose receipts prove that it has the same events.
OUTLINE = ("receipt", "status", "audit", RECORD)

every_campaign = pytest.mark.parametrize("name", FOLDERS)
each_format = pytest.mark.parametrize("name", ["1/first", "2/alpha-dawn"])


@pytest.fixture
def unopened(name, xp):
    return OldCampaign(name, xp)


@pytest.fixture
def old(unopened, location):
    """The campaign in the test's store, as its own format laid it out there."""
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
def test_a_rebuild_upgrades_it_and_changes_no_report(old, location):
    old.do("rebuild")
    assert format_of(location) == FORMAT
    old.assert_whole()


@every_campaign
def test_its_export_loads_whole(unopened):
    Path("old.jsonl").write_bytes(unopened.read("export.jsonl"))
    unopened.do("init --from old.jsonl")
    unopened.assert_whole(OUTLINE)


@each_format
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


@pytest.mark.parametrize("name", ["1/first"])
def test_play_goes_on_and_its_receipts_still_hold(old):
    old.do("undo", "award 2 Zoë", "advance 3d", "void 10")
    old.assert_verifies()


@pytest.mark.parametrize("name", ["1/rulings"])
def test_every_ruling_still_covers_its_finding_when_the_entry_is_amended(old):
    ruled = {finding["entry"] for finding in old.reports["audit"]["ruled"]}
    old.do(*(f"amend {entry} --new-note Amended" for entry in sorted(ruled)))
    old.assert_as_it_was(["audit"], but=["entry", "legal_when_recorded"])
    old.assert_verifies()


@pytest.mark.parametrize("name", ["1/corrected"])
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


@each_format
@pytest.mark.parametrize("line", ["session start --dry-run", "award 0 --party", "void 1"])
def test_a_dry_run_or_a_refusal_upgrades_nothing(old, xp, location, line):
    before = set(events(location))
    xp(line)
    assert (format_of(location), set(events(location))) == (old.format, before)
    assert xp("verify").status == 0


@every_campaign
def test_a_write_upgrades_it_and_changes_no_stored_byte(old, xp, location):
    before = set(events(location))
    assert xp("session start --key first").status == xp("session start --key first").status == 0
    assert format_of(location) == FORMAT
    assert sorted(topic for _, _, topic, _ in set(events(location)) - before) == [
        "batch-sealed.2",
        "session-started.1",
    ]
    assert before < set(events(location))
    ((snapshots,),) = sql(location, "SELECT DISTINCT topic FROM stored_snapshots")
    assert snapshots not in OLD_SNAPSHOTS
    assert xp("verify").status == 0


@each_format
@pytest.mark.parametrize("table", ["entries", "names", "stored_snapshots"])
def test_a_rebuild_upgrades_it_though_a_cache_is_missing(old, location, table):
    sql(location, f"DROP TABLE {table}")
    old.do("rebuild", "session start --key first")
    old.assert_verifies()


@pytest.mark.parametrize("name", ["2/alpha-dawn"])
def test_a_key_that_was_used_before_the_upgrade_still_gives_its_first_outcome(old, xp):
    (award,) = xp("award 6 Old --key old-six --json").json["entries"]
    assert (award["character"], award["session"]) == ("Old", 1)
    old.assert_as_it_was(["receipt"])


@pytest.mark.parametrize("name", ["2/alpha-dawn", "2/plain", "2/fifth-edition", "2/vampire-20"])
def test_a_waiting_request_is_granted_at_the_price_that_was_asked(old, xp):
    waiting = old.reports["status"]["requests"][-1]

    def available():
        sheet = xp(["sheet", waiting["character_id"], "--json"]).json
        return sheet["balances"][waiting["currency"]["key"]]["available"]

    before = available()
    old.do(f"request approve {waiting['entry']}")
    assert available() == before - waiting["xp"]
    old.assert_verifies()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("2/alpha-dawn", "roster.csv"),
        ("2/alpha-dawn", "log.csv"),
        ("2/plain", "grid.csv"),
        ("2/shadowrun-5", "kestrel.chum5 --partial"),  # She has been awarded more since.
    ],
)
def test_a_file_that_was_imported_then_is_not_counted_again(old, xp, arguments):
    def balances():
        return {each["id"]: each["balances"] for each in xp("status --json").json["characters"]}

    before, file = balances(), arguments.split()[0]
    Path(file).write_bytes(old.read(file))
    old.do(f"import {arguments}")
    assert balances() == before
