"""Open pages catch up with the campaign, when it concerns them and nobody is kept waiting."""

import time
from concurrent.futures import ThreadPoolExecutor

from xpledger_web import turns


def test_at_an_open_table_only_pages_with_the_others_follow_the_others(site, sam, ledger, ids):
    site.campaign.credentials.open_table(True)
    pages = [sam.get(each) for each in ("/", "/history", f"/characters/{ids['Bartholomew']}")]
    assert [sam.poll(page).status for page in pages] == [204, 204, 204]
    ledger.award(1, "bart")
    assert [sam.poll(page).status for page in pages] == [204, 200, 200]
    ledger.award(1, "ana")
    assert sam.poll(pages[0]).status == 200


def test_closing_the_table_takes_the_others_off_an_open_page(site, sam, ids):
    site.campaign.credentials.open_table(True)
    page = sam.get(f"/characters/{ids['Bartholomew']}")
    site.campaign.credentials.open_table(False)
    assert sam.poll(page).status == 404


def test_a_poll_gives_way_to_a_person_and_is_turned_away_from_a_crowd(monkeypatch):
    for name, value in (("_TURN", 60), ("_POLITENESS", 60), ("_LONGEST", 2)):
        monkeypatch.setattr(turns, name, value)
    queue, order = turns.Turns(), []

    def page(name, is_poll):
        with queue.taken(is_poll=is_poll):
            order.append(name)

    with ThreadPoolExecutor(2) as threads, queue.taken(is_poll=True) as give_way:
        threads.submit(page, "later poll", True)
        threads.submit(page, "person", False)
        while not queue.is_crowded:
            time.sleep(0.001)
        give_way()
        order.append("first poll")
    assert order == ["person", "first poll", "later poll"]


def test_a_page_that_is_stuck_does_not_hold_up_the_others(site, sam, referee):
    with site.campaign.turns.taken(is_poll=False):
        assert (sam.get("/").status, referee.get("/").status) == (200, 200)
