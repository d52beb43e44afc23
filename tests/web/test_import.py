import time

import pytest

from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_web import jobs

LOG = b"Session,Character,XP,Note\n1,Ana,5,The well\n1,Bo,4,The ford\n"


@pytest.fixture
def ledger(new_ledger):
    ledger = new_ledger(rules="plain")
    for name in ("Ana", "Bo"):
        ledger.character_add(name)
    return ledger


@pytest.fixture
def referee(ledger, serve):
    return Visitor.launching(serve())


def follow(referee, page, containing, **more):
    path = next(action for action, _ in page.forms if action.startswith("/import/"))
    return referee.post(path, page.form(path, containing), **more)


def confirm(referee, page, **more):
    return follow(referee, page, "expect", step="confirm", **more)


def finished(referee, page):
    while page.path.startswith("/jobs/") and "Working on it" in page.text:
        assert "<progress" in page.html
        time.sleep(0.1)
        page = referee.get(page.path)
    return page


def test_nothing_is_recorded_until_it_is_confirmed_and_then_only_once(referee, ledger):
    review = referee.upload("/import", "../../log.csv", LOG)
    assert "Ana 0 5 Bo 0 4" in review.text
    assert ledger.sheet("ana").xp.earned == 0
    for _ in "12":
        assert "from log.csv" in confirm(referee, review).text
    assert [each.xp.available for each in ledger.character_list()] == [5, 4]


def test_a_file_that_has_grown_shows_each_balance_before_and_after(referee, ledger):
    confirm(referee, referee.upload("/import", "log.csv", LOG))
    assert 'value="confirm"' not in referee.upload("/import", "log.csv", LOG).html
    assert "Ana 5 8" in referee.upload("/import", "log.csv", LOG + b"2,Ana,3,The pass\n").text


def test_a_column_can_be_given_a_meaning_and_lose_it_again(referee, ledger):
    review = referee.upload("/import", "log.csv", LOG.replace(b"XP", b"Shiny"))
    assert "If Shiny is the XP awarded (+) or spent (-)" in review.text
    review = follow(referee, review, "map.xp")
    assert "Ana 0 5" in review.text
    review = confirm(referee, review, **{"column:Note": "ignored"})
    assert ledger.statement("ana").rows == []  # That reading had not been seen.
    confirm(referee, review)
    assert [(line.change, line.detail.note) for line in ledger.statement("ana").rows] == [(5, None)]


def test_import_waits_for_the_answers_and_they_are_remembered(referee, ledger):
    log = b"Session,Character,XP,Approved\n1,Ana,5,yes\n1,Bo,4,no\n"
    review = referee.upload("/import", "log.csv", log)
    assert review.text.index("Ana 0 5") < review.text.index("1 question")
    assert 'value="confirm"' not in review.html
    confirm(referee, follow(referee, review, "map.approved"))
    confirm(referee, referee.upload("/import", "log.csv", log + b"2,Bo,9,no\n2,Ana,1,yes\n"))
    assert [each.xp.available for each in ledger.character_list()] == [6, 0]


def test_a_table_with_no_known_heading_gets_its_column_choices(referee):
    review = referee.upload("/import", "log.csv", b"Eins,Zwei,Drei,Vier\nx,1,2,3\n")
    assert all(f'name="column:{name}"' in review.html for name in ("Eins", "Vier"))


def test_rows_that_break_the_rules_are_refused_with_a_way_forward(referee, ledger):
    review = referee.upload("/import", "log.csv", LOG + b"2,Ana,-9,Too much\n")
    assert (review.status, "row 4" in review.text.lower()) == (409, True)
    confirm(referee, follow(referee, review, "'as_is', 'true'"))
    assert "1 entry breaks the rules" in referee.get("/").text


def test_a_confirmation_is_shown_afresh_if_the_campaign_has_moved_on(referee, ledger):
    review = referee.upload("/import", "log.csv", LOG)
    ledger.character_add("Cy")
    assert "Look again" in confirm(referee, review).text
    assert ledger.sheet("ana").xp.earned == 0


def test_a_large_file_is_read_apart_and_behind_a_page_of_progress(referee, ledger, monkeypatch):
    monkeypatch.setattr(jobs, "MANY_BYTES", 0)
    monkeypatch.setattr(jobs, "PATIENCE", 0)
    review = referee.upload("/import", "log.csv", LOG)
    assert Visitor.invited(referee.site, "Kim", "referee").get(review.path).status == 404
    review = finished(referee, review)
    assert "from log.csv" in finished(referee, confirm(referee, review)).text
    assert ledger.sheet("bo").xp.available == 4


def test_an_unknown_name_leads_to_adding_the_character_and_back(referee):
    review = referee.upload("/import", "log.csv", LOG + b"1,Quentin,2,The map\n")
    form = referee.get(next(link for link in review.links if "character_add" in link))
    added = referee.post("/do/character_add", form.form("/do/character_add"), name="Quentin")
    assert "Quentin 0 2" in referee.post("/do/character_add", added.form("/do/character_add")).text


def test_what_is_no_table_or_too_large_is_explained(referee):
    assert referee.upload("/import", "log.xlsx", b"PK\x03\x04 broken").status == 400
    page = referee.upload("/import", "log.csv", b"x" * (20 * 2**20 + 1))
    assert (page.status, "20 MB" in page.text) == (413, True)


def test_a_script_can_upload_too(referee):
    reply = referee.upload("/api/import_", "log.csv", LOG, dry_run="true").json
    assert [(each["character"], each["after"]) for each in reply["xp"]] == [("Ana", 5), ("Bo", 4)]


def test_a_campaign_can_start_from_a_full_export(serve, location, tmp_path):
    with Ledger.init(tmp_path / "old.xpl", "The old one") as old:
        old.export("jsonl", tmp_path / "old.jsonl")
    referee = Visitor.launching(serve())
    assert referee.upload("/start", "old.jsonl", b"{}", step="load").status == 400
    export = (tmp_path / "old.jsonl").read_bytes()
    assert "The old one" in referee.upload("/start", "old.jsonl", export, step="load").text
