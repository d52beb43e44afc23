"""The eventsourcing library's own followers, on each store."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from eventsourcing.projection import ApplicationSubscription
from eventsourcing.system import Follower, NotificationLogReader

from tests.support.stores import both_stores, lay_out_format_1  # noqa: F401
from tests.support.table import soldier
from tests.support.tampering import events, sql
from xpledger import Ledger


class Listener(Follower):
    """Keeps its place in a file of its own."""

    pull_section_size = 1

    def __init__(self, ledger):
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": "own.db"})
        self.follow("campaign", ledger.notification_log)
        self.mappers["campaign"] = ledger.application.mapper
        self.heard = []

    def policy(self, event, processing_event):
        self.heard.append(event)


def heard(ledger, stop=None):
    listener = Listener(ledger)
    listener.pull_and_process("campaign", stop=stop)
    listener.close()
    return listener.heard


def numbers(entries):
    return [entry.number for entry in entries]


@pytest.fixture
def given(ledger):
    """Entry 5 is on two streams."""
    soldier(ledger, "Ana")
    soldier(ledger, "Bo")
    ledger.item_add("Ana", "Rope")
    ledger.item_give("Ana", "Rope", "Bo")
    ledger.award(3, "Bo")


def test_a_follower_hears_every_entry_once_and_resumes_where_it_stopped(ledger, given):
    assert numbers(heard(ledger)) == [1, 2, 3, 4, 5, 5, 6]
    assert heard(ledger) == []
    ledger.award(1, "Ana", dry_run=True)
    ledger.rebuild()
    ledger.award(2, "Ana")
    assert [(event.number, event.kind) for event in heard(ledger)] == [(7, "xp-awarded")]


def test_a_follower_resumes_between_the_two_events_of_one_entry(ledger, given):
    first, second = heard(ledger, stop=5_000_000)[-1], heard(ledger)[0]
    assert (first.number, second.number) == (5, 5)
    assert first.originator_id < second.originator_id


def test_sections_bounds_and_topics_select_as_the_library_says(ledger, given):
    log = ledger.notification_log
    everything = list(NotificationLogReader(log, 2).read(start=1))
    ids = [each.id for each in everything]
    assert ids == [n * 1_000_000 for n in (1, 2, 3, 4, 5)] + [5_000_001, 6_000_000]
    assert ledger.application.recorder.max_notification_id() == ids[-1]
    assert (
        log.select(ids[5], 9) == log.select(ids[4], 9, inclusive_of_start=False) == everything[5:]
    )
    assert log.select(None, 9, stop=ids[4]) == everything[:5]
    assert log.select(None, 9, topics=[everything[4].topic]) == everything[4:6]
    assert log.select(None, 9, topics=["item-given", "item"]) == everything[4:6]


def test_a_backup_gives_the_same_notifications(ledger, given):
    ledger.backup("copy.xpl")
    with Ledger.open("copy.xpl") as copy:
        assert copy.notification_log.select(None, 99) == ledger.notification_log.select(None, 99)


def test_a_subscription_waits_for_what_another_ledger_records(location, ledger, given):
    with (
        ThreadPoolExecutor() as threads,
        ApplicationSubscription(ledger.application, gt=5_000_001) as subscription,
        Ledger.open(location) as other,
    ):
        two = threads.submit(list, islice(subscription, 2))
        other.award(1, "Ana")
        assert numbers(event for event, _ in two.result(30)) == [6, 7]
        rest = threads.submit(list, subscription)
        subscription.stop()
        assert rest.result(30) == []


def test_a_format_1_campaign_is_followed_before_and_after_its_upgrade(location):
    lay_out_format_1(location)
    stored = [row[:2] for row in events(location) if row[0] != "seals"]
    with Ledger.open(location) as ledger:
        old = heard(ledger)
        assert sorted((each.originator_id, each.originator_version) for each in old) == stored
        assert numbers(old) == sorted(numbers(old))
        assert sql(location, "SELECT format FROM campaign") == [(1,)]
        ledger.character_add("Cy", opening=True)
        assert numbers(heard(ledger)) == [old[-1].number + 1]
