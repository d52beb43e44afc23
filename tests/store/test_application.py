"""The campaign as an application of the eventsourcing library, on each store."""

import subprocess
import sys

import pytest
from eventsourcing.application import AggregateNotFoundError
from eventsourcing.projection import Projection, ProjectionRunner
from eventsourcing.sqlite import SQLiteTrackingRecorder

from tests.support.old_campaigns import OldCampaign
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier
from tests.support.tampering import sql
from xpledger import CampaignApplication, Ledger, StoreError
from xpledger.domain.features.balances import XpAwarded
from xpledger.store.backends.base import FORMAT


@pytest.fixture
def ana(ledger):
    """Her stream: created, 10 XP, 5 XP, the first award voided, 1 XP in the past."""
    soldier(ledger, xp=10)
    ledger.session_start()
    ledger.award(5, "Ana")
    ledger.void(3)
    ledger.award(1, "Ana", session=0)
    return ledger.sheet("Ana").id


def earned(application, stream):
    versions = (application.repository.get(stream, version=n) for n in range(1, 6))
    return [character.balance().earned for character in versions]


def snapshots(application, stream):
    return [each.originator_version for each in application.snapshots.get(stream)]


def test_the_repository_gives_each_aggregate_as_corrected(ledger, ana):
    repository = ledger.application.repository
    character, campaign = repository.get(ana), repository.get(ledger.campaign_id())
    assert (character.name, character.version, character.balance().earned) == ("Ana", 5, 6)
    assert (campaign.name, campaign.session) == ("Test", 1)
    assert earned(ledger.application, ana) == [0, 10, 15, 5, 6]
    assert ana in repository


@pytest.mark.parametrize("stream", ["0" * 16, "seals", "Ana"])
def test_what_is_no_aggregate_is_not_found(ledger, ana, stream):
    assert stream not in ledger.application.repository
    with pytest.raises(AggregateNotFoundError):
        ledger.application.take_snapshot(stream)


def test_the_repository_takes_another_projector(ledger):
    soldier(ledger, xp=10)
    kinds = ledger.application.repository.get(
        ledger.sheet("Ana").id, projector_func=lambda _, events: [each.kind for each in events]
    )
    assert kinds == ["character-created", "xp-awarded"]


@pytest.mark.parametrize("version", [None, 1, 3, 4])
def test_a_snapshot_of_any_version_changes_no_answer(ledger, ana, version):
    application, receipt = ledger.application, ledger.receipt()
    for _ in range(2):
        application.take_snapshot(ana, version)
        application.take_snapshot(ledger.campaign_id())
    assert snapshots(application, ana) == [version or 5]
    assert earned(application, ana) == [0, 10, 15, 5, 6]
    assert (ledger.receipt(), ledger.verify().problems) == (receipt, [])
    ledger.award(2, "Ana")
    assert ledger.sheet("Ana").xp.earned == 8


def test_a_snapshot_that_cannot_be_taken_leaves_the_last_one(ledger, ana):
    with pytest.raises(AggregateNotFoundError):
        ledger.application.take_snapshot(ana, version=0)
    assert snapshots(ledger.application, ana) == [5]


@pytest.mark.parametrize("name", ["1/first", "2/alpha-dawn"])
def test_an_older_campaign_is_upgraded_by_a_snapshot_and_not_by_a_get(location, xp, name):
    old = OldCampaign(name, xp)
    old.lay_out(location)
    with Ledger.open(location) as ledger:
        sheet = ledger.sheet("Klik")
        assert ledger.application.repository.get(sheet.id).balance().earned == sheet.xp.earned
        assert sql(location, "SELECT format FROM campaign") == [(old.format,)]
        ledger.application.take_snapshot(sheet.id)
    assert sql(location, "SELECT format FROM campaign") == [(FORMAT,)]
    old.assert_whole()


def test_an_entry_cannot_be_saved_without_its_seal(ledger, ana):
    with pytest.raises(StoreError, match="Only a command"):
        ledger.application.save(XpAwarded(originator_id=ana, originator_version=6, amount=1))


class Heard(SQLiteTrackingRecorder):
    def __init__(self, datastore, **options):
        super().__init__(datastore, **options)
        self.entries = []


class Awards(Projection[Heard]):
    topics = ("xp-awarded",)

    def process_event(self, entry, tracking):
        self.view.entries.append(entry.number)
        self.view.insert_tracking(tracking)


def runner(application_class, **env):
    env |= {"AWARDS_PERSISTENCE_MODULE": "eventsourcing.sqlite", "AWARDS_SQLITE_DBNAME": "own.db"}
    return ProjectionRunner(
        application_class=application_class, projection_class=Awards, view_class=Heard, env=env
    )


def test_a_projection_runner_follows_and_resumes(location, ledger, ana, monkeypatch):
    with runner(CampaignApplication, XPLEDGER_CAMPAIGN=location) as first:
        ledger.award(2, "Ana")
        first.wait(ledger.application.recorder.max_notification_id(), timeout=30)
    ledger.award(3, "Ana")
    monkeypatch.setenv("XPLEDGER_CAMPAIGN", location)
    with runner(type(ledger.application)) as second:
        second.wait(ledger.application.recorder.max_notification_id(), timeout=30)
    assert (first.view.entries, second.view.entries) == ([3, 5, 7, 8], [9])


@pytest.mark.parametrize("env", [{}, {"XPLEDGER_CAMPAIGN": "missing.xpl"}])
def test_an_application_creates_no_campaign(env):
    with pytest.raises(StoreError) as raised:
        CampaignApplication(env)
    assert raised.value.code == "no-campaign"


def test_sqlite_s_adapters_are_left_as_they_were():
    script = """if True:
        import sqlite3
        before = dict(sqlite3.adapters)
        from xpledger import Ledger
        Ledger.init("campaign.xpl", "Test").close()
        assert sqlite3.adapters == before
    """
    subprocess.run([sys.executable, "-c", script], check=True)
