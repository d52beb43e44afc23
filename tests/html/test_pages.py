import re

import pytest
from jinja2 import Environment, StrictUndefined

from tests.html.campaigns import PARTY
from tests.html.reading import words
from tests.support.refusals import error, offered
from tests.support.table import number, soldier
from xpledger import Blank, InputError
from xpledger.html import FILTERS, style_text, template_loader
from xpledger.projections import page_limits

both_pages = pytest.mark.parametrize("name", [None, "zoe"])


@both_pages
def test_private_notes_are_in_the_file_only_when_asked_for(name, played):
    played.award(1, "zoe", private_note="She is followed")
    assert not re.search("watched|followed", played.report(name))
    assert "She is followed" in played.report(name, private=True)


def test_a_characters_page_names_only_a_mechanic_a_teacher_or_the_other_party(played):
    played.grant("otto", "medical", to=4)
    played.train_start("zoe", "medical", method="teacher", teacher="otto")
    for name, allowed in [("zoe", {"Kzik’t", "Dorbo", "Ottoline"}), ("yalua", set())]:
        page, own = played.report(name, private=True), played.sheet(name).name
        assert {other for other, *_ in PARTY if other in page} == {own, *allowed}


def test_a_characters_page_does_not_give_away_a_mechanics_level(played):
    repair = next(iter(played.log(kind="equipment-repaired").entries))
    played.dispute_open(repair.number, "Was that roll good enough?")
    for text in (repair.working, "against 60%"):
        assert text in played.report()
        assert text not in played.report("zoe")


def test_a_moved_entry_brings_nothing_of_the_other_character(ledger):
    soldier(ledger, "Ana", xp=20)
    soldier(ledger, "Bertil", xp=20, psa="biosocial", skills=["medical", "psycho"])
    purchase = number(ledger.buy("Ana", "beam"))
    ledger.dispute_open(purchase, "Not mine", by="First player")
    ledger.amend(purchase, character="Bertil", skill="medical", note="It was Bertil's")
    ledger.void(purchase, note="Bertil thought again")
    ledger.undo(note="Bertil kept it")
    ana, bertil = words(ledger.report("Ana")), words(ledger.report("Bertil"))
    assert f"Moved entry {purchase} to another character" in ana
    assert not re.search("Bertil|Medical", ana)
    assert "from another character" in bertil
    assert not re.search("Ana|Beam|Not mine|First player", bertil)


def test_an_undo_or_a_ruling_names_nobody_else(ledger):
    soldier(ledger, "Ana", xp=20)
    soldier(ledger, "Bertil")
    ledger.award(5, party=True)
    ledger.undo()
    ledger.spend(9, "Bertil", ruling="On credit")
    page = words(ledger.report("Ana"))
    assert "Undid entries 5 to 6" in page
    assert not re.search("Bertil|On credit", page)


@both_pages
def test_a_page_holds_nothing_from_after_its_viewpoint(name, played):
    played.character_rename("zoe", "Zoë Latecomer")
    soldier(played, "Newcomer")
    later = "Latecomer|Newcomer|Ambush|relay|I make it 6|Freed|Medkit from"
    assert re.search(later, played.report(name))
    for viewpoint in ({"session": 3}, {"day": 3}, {"entry": 40}):
        page = played.report(name, **viewpoint)
        assert "Held the bridge" in page
        assert not re.search(later, page)


@both_pages
def test_an_as_recorded_page_never_changes_and_bears_the_receipt_of_its_time(name, played):
    receipt, last = played.receipt(), played.verify().entries
    page = played.report(name, as_recorded=last)
    played.session_start()
    played.amend(2, credits=900)
    played.award(3, "zoe", session=1)
    played.character_add("Oldtimer", psa="military", opening=True)
    assert receipt in page
    assert played.report(name, as_recorded=last) == page
    assert receipt in played.report(name, session=6, as_then=True)


def test_a_corrected_page_bears_the_latest_receipt_since_any_entry_may_correct_it(played):
    assert played.receipt() in played.report(session=1)


def test_a_page_from_a_later_game_session_opens_with_the_earlier_balance(played):
    page = words(played.report("zoe", from_=4))
    balance = played.sheet("zoe", session=3).xp.available
    assert re.search(rf"Brought forward from \d+ earlier lines {balance} ", page)
    assert "Held the bridge" not in page
    assert "Total 18 18 20 18 18 18" in words(played.report(from_=4))


@both_pages
@pytest.mark.parametrize(("limit", "most"), [("MOST_ENTRIES", 14), ("MOST_SESSIONS", 3)])
def test_a_huge_page_is_refused_with_the_earliest_start_that_fits(
    name, limit, most, played, monkeypatch
):
    monkeypatch.setattr(page_limits, limit, most)
    with pytest.raises(InputError, match="A page can hold") as refusal:
        played.report(name)
    first = refusal.value.suggestions[0].arguments["from_"]
    assert "Brought the survey home" in played.report(name, from_=first)
    with pytest.raises(InputError, match="A page can hold"):
        played.report(name, from_=first - 1)


def test_a_chronicle_of_too_many_characters_is_refused_but_each_has_a_page(played, monkeypatch):
    monkeypatch.setattr(page_limits, "MOST_CHARACTERS", 5)
    assert ("report", {"name": Blank.NAME}) in offered(error(played.report))
    assert "Zoë Marsh" in played.report("zoe")


def test_a_new_campaign_and_a_new_character_have_pages(ledger):
    assert "There are no characters yet." in ledger.report()
    soldier(ledger)
    assert "0 earned − 0 spent = 0 available" in words(ledger.report("Ana"))


def test_a_name_cannot_reorder_the_figures_beside_it(ledger):
    soldier(ledger, "Ana\u202e")
    assert "\u202e" not in ledger.report()


def test_the_command_writes_the_page_that_the_api_gives(played, xp, tmp_path):
    assert xp("report zoe --session 3 -o zoe.html --json").json["path"] == "zoe.html"
    assert (tmp_path / "zoe.html").read_text("utf-8") == played.report("zoe", session=3)


@pytest.mark.parametrize(
    "line",
    ["nobody -o page.html", "--from 7 -o page.html", "--from -1 -o page.html", "-o campaign.xpl"],
)
def test_a_refused_report_writes_nothing(line, played, xp, tmp_path):
    assert xp(f"report {line}").status in (1, 2)
    assert not (tmp_path / "page.html").exists()


def test_a_chance_that_lacks_a_score_names_it(ledger, xp):
    soldier(ledger)
    for shown in (ledger.report("ana"), xp("sheet ana").out):
        assert "needs a DEX score" in shown
        assert "needs a STR or DEX score" in shown


def test_a_dispute_is_told_as_its_authors_deed_beside_the_entry_that_it_is_about(played):
    story = words(played.report(from_=4))
    (dispute,) = played.dispute_list()
    opened, settled, award = dispute.opened.number, dispute.settled.number, dispute.entry
    subject = f"{award.number} Zoë Marsh Awarded 5 XP Held the bridge Amends entry {award.amends}"
    said = "was disputed by Sam I make it 6 for the bridge"
    assert f"{opened} Entry {award.amends} {said} {subject}" in story
    assert f"{settled} The dispute over entry {award.amends} was settled by referee" in story
    assert re.search(r"\d Ruling by referee on entry", story)


def test_a_chronicle_of_what_was_recorded_never_calls_itself_corrected(played):
    page = played.report(session=4, as_then=True)
    assert "as corrected" not in page.lower()
    assert f"As of entry {played.session_list()[5].entry - 1}" in page


def test_a_voided_award_is_no_absence_and_a_quiet_game_session_has_its_row(ledger):
    soldier(ledger, "Ana")
    soldier(ledger, "Bo")
    ledger.session_start("One")
    award = number(ledger.award(4, party=True))
    ledger.void(award)
    ledger.session_start("Two")
    page = ledger.report()
    assert '<s title="Voided">4</s>' in page
    assert "1 One 4 4 2 Two – – Total 0 4" in words(page)
    assert f"{award} Ana Awarded 4 XP void" in words(page)


@both_pages
def test_a_page_says_when_it_was_written(name, played):
    assert "Written on 2026-03-14" in played.report(name)


def test_a_disputed_award_is_in_one_statement_only(played):
    assert played.report("zoe").count("I make it 6") == 1


def test_another_front_end_can_use_the_macros_with_no_inline_style_or_script(played):
    environment = Environment(loader=template_loader(), autoescape=True, undefined=StrictUndefined)
    environment.filters.update(FILTERS)
    sheet, chart, statement = (
        getattr(environment.get_template(f"shared/{name}.html").module, name)
        for name in ("sheet", "chart", "statement")
    )
    whole, latest = played.statement("zoe"), played.statement("zoe", limit=2)
    html = sheet(played.sheet("zoe")) + chart(whole) + statement(latest, link="/e/{}".format)
    assert f'href="/e/{whole.rows[-1].entry}"' in html
    forward = f"Brought forward from {latest.earlier} earlier lines {whole.rows[-3].available}"
    assert forward in words(html)
    assert not re.search("style=|<script|<style", html)
    assert ".statement" in style_text()
