"""Going back to a backup, in a browser."""

from pathlib import Path

import pytest

from tests.support.tampering import sql
from tests.web.visitors import Visitor
from xpledger import Ledger


@pytest.fixture
def backup(site, ledger):
    ledger.backup("march.xpl")
    return Path("march.xpl")


def offer(visitor, backup):
    visitor.get("/recover")
    return visitor.upload("/recover", "march.xpl", backup.read_bytes())


def confirm(visitor, page):
    path = page.path.rstrip("?")
    return visitor.post(path, page.form(path))


def test_it_shows_what_the_backup_lacks_and_keeps_what_was_there(referee, sam, ledger, backup):
    then = ledger.receipt()
    ledger.award(3, "ana", note="Too late")
    now, page = ledger.receipt(), offer(referee, backup)
    assert "It lacks 1 later entry" in page.text
    assert "Too late" in page.text
    assert ledger.receipt() == now
    for _ in range(2):
        assert "kept beside it, as campaign-before-recovery.xpl" in confirm(referee, page).text
    assert ledger.receipt() == then
    assert sam.get("/").status == 200
    (kept,) = Path().glob("*before-recovery*")
    with Ledger.open(kept) as older:
        assert older.receipt() == now


def test_a_write_after_the_preview_is_shown_first(referee, ledger, backup):
    page = offer(referee, backup)
    ledger.award(3, "ana", note="Just now")
    assert "Just now" in confirm(referee, page).text
    assert ledger.sheet("ana").xp.earned == 23


def test_a_phone_is_not_misled_by_numbers_that_are_used_again(referee, sam, ledger, backup):
    ledger.award(3, "ana")
    page = sam.get("/")
    confirm(referee, offer(referee, backup))
    ledger.award(4, "ana")
    assert sam.poll(page).status == 200


def test_a_campaign_that_is_past_reading_offers_it(referee, location, backup):
    Path(location).write_bytes(b"spoilt" * 1000)
    assert "/recover" in referee.get("/").links
    page = offer(referee, backup)
    assert "The campaign cannot be read" in page.text
    assert "Bartholomew" in confirm(referee, page).text


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("foreign", "march.xpl is a backup of another campaign"),
        ("text", "march.xpl is not an xpledger campaign"),
        ("edited", "march.xpl does not verify"),
    ],
)
def test_only_a_sound_backup_of_this_campaign_is_taken(referee, ledger, backup, fault, words):
    before = ledger.receipt()
    if fault == "foreign":
        backup.unlink()
        Ledger.init(backup, "Other").close()
    elif fault == "text":
        backup.write_text("Name,XP\n" * 100)
    else:
        edited = "CAST(replace(state, '7391', '9999') AS BLOB)"
        sql(str(backup), f"UPDATE stored_events SET state = {edited}")
    page = offer(referee, backup)
    assert (page.status, words in page.text) == (400, True)
    assert ledger.receipt() == before


def test_it_is_only_for_whoever_started_the_server(site, backup):
    other = Visitor.invited(site, "Robin", "referee")
    assert "/recover" not in other.get("/campaign/downloads").links
    assert other.upload("/recover", "march.xpl", backup.read_bytes()).status == 403
