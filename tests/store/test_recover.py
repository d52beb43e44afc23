"""Putting a backup in a campaign's place, on each store."""

import os
import stat
from pathlib import Path

import pytest

from tests.support import tampering
from tests.support.crashes import FORMAT_1, die_committing, format_1_with_a_log
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier
from tests.support.tampering import on_server, sql
from xpledger import Ledger

in_a_file = pytest.mark.parametrize("location", ["campaign.xpl"])


def kept_at(location, kept):
    return f"{location.partition('=')[0]}={kept}" if on_server(location) else kept


def test_the_backup_takes_over_and_what_was_there_is_kept_whole(location, ledger, xp):
    soldier(ledger, xp=3, private_note="A spy")
    ledger.backup("march.xpl")
    backup, receipt = Path("march.xpl").read_bytes(), ledger.receipt()
    kept = []
    for award in (10, 20):
        ledger.award(award, "Ana")
        done = xp("recover march.xpl --json").json
        assert (done["entries"], done["receipt"], ledger.receipt()) == (3, receipt, receipt)
        kept.append(done["kept"])
    assert ledger.show(2, private=True).private_note == "A spy"
    assert Path("march.xpl").read_bytes() == backup
    for name, earned in zip(kept, (14, 24), strict=True):
        with Ledger.open(kept_at(location, name)) as old:
            old.award(1, "Ana")
            assert (old.sheet("Ana").xp.earned, old.verify().problems) == (earned, [])


def test_a_campaign_that_is_gone_is_made_again(location, xp):
    with Ledger.init("march.xpl", "Test") as backup:
        soldier(backup, xp=3)
    assert xp("recover march.xpl --json").json["kept"] is None
    assert xp("sheet Ana --json").json["xp"]["earned"] == 3


@pytest.mark.parametrize(
    "harm",
    ["DROP TABLE campaign", "DROP TABLE stored_events", "CREATE VIEW v AS SELECT * FROM names"],
)
def test_a_campaign_that_cannot_be_opened_is_recovered(location, played, xp, harm):
    xp("backup march.xpl")
    sql(location, harm)
    assert "What was there is kept as" in xp("recover march.xpl").out
    assert xp(f"verify --receipt {played[11]}").status == 0


def test_a_backup_that_does_not_verify_replaces_nothing(location, played, xp):
    xp("backup march.xpl")
    tampering.edit("march.xpl", tampering.entry("march.xpl", 7), xp=700)
    assert xp("recover march.xpl --json").json["error"]["code"] == "damaged"
    assert xp("recover nowhere.xpl --json").json["error"]["code"] == "cannot-read"
    assert xp("receipt").out.strip() == played[11]
    assert set(os.listdir()) <= {"campaign.xpl", "march.xpl"}


def test_a_format_1_backup_is_recovered(location, played, xp):
    Path("march.xpl").write_bytes(FORMAT_1.read_bytes())
    assert xp("recover march.xpl --json").json["receipt"] == xp("receipt -c march.xpl").out.strip()
    assert xp("character add Cy --opening").status == xp("verify").status == 0


@in_a_file
def test_a_campaign_is_not_its_own_backup(location, played, xp):
    assert xp("recover ./campaign.xpl").status == 2


@in_a_file
@pytest.mark.parametrize("content", [b"", b"\0" * 40_000], ids=["empty", "zeros"])
def test_a_file_that_is_past_reading_is_kept_as_it_is(location, played, xp, content):
    xp("backup march.xpl")
    Path(location).write_bytes(content)
    assert Path(xp("recover march.xpl --json").json["kept"]).read_bytes() == content
    assert xp(f"verify --receipt {played[11]}").status == 0


@in_a_file
@pytest.mark.parametrize("crash", [die_committing, format_1_with_a_log])
def test_what_a_dead_writer_left_goes_with_the_file_that_is_kept(location, played, xp, crash):
    xp("backup march.xpl")
    crash(location)
    expected = played[11] if crash is die_committing else xp("receipt").out.strip()
    kept = xp("recover march.xpl --json").json["kept"]
    assert sorted(os.listdir()) == ["campaign-before-recovery.xpl", "campaign.xpl", "march.xpl"]
    assert xp(f"verify --receipt {expected} -c {kept}").status == 0
    assert xp("receipt").out.strip() == played[11]


@in_a_file
@pytest.mark.posix
def test_the_campaign_keeps_its_permissions_and_its_links(location, played, xp):
    xp("backup march.xpl")
    os.chmod(location, 0o660)
    os.symlink(location, "link.xpl")
    assert xp("recover march.xpl -c link.xpl").status == 0
    assert (stat.S_IMODE(os.stat(location).st_mode), os.path.islink("link.xpl")) == (0o660, True)
