"""Bookkeeping is not news: renumbered and re-timed entries keep their numbers and their look."""

import re

import pytest

from tests.support.downtime import patched, technician
from tests.support.refusals import findings, listed
from tests.support.saga import exported
from tests.support.table import number, soldier


@pytest.fixture
def first(ledger):
    """Gives an advance, after which comes something of every sort."""
    soldier(ledger, xp=10, credits=100)
    technician(ledger)
    ledger.session_start()
    advance = number(ledger.advance("1d"))
    start = number(
        ledger.train_start("Ana", "beam", method="hypno", note="At last", private_note="A spy")
    )
    ledger.dispute_open(start, "Too dear", by="Sam")
    ledger.spend(9, "Ana", ruling="On credit", by="Deputy")
    ledger.amend(number(ledger.award(1, "Ana")), xp=2, note="Misread")
    patched(ledger)
    ledger.session_start()
    ledger.advance("6d", rolls=[99, 1])
    ledger.dispute_settle(start, "No")
    return advance


@pytest.fixture(params=["split", "merge", "re-timing"])
def amend_automatically(request, ledger, first):
    return {
        "split": lambda: ledger.session_start(before=first),
        "merge": lambda: ledger.session_merge(1),
        "re-timing": lambda: ledger.advance("3d", before=first),
    }[request.param]


def look(entries, last):
    """Of the entries up to `last`, but for the starts of game sessions."""
    return [
        (e.number, e.kind, e.by, e.recorded_at, e.note, e.amends, e.cause, e.private_note, e.status)
        for e in entries
        if e.number <= last and e.kind != "session-started"
    ]


def reports(ledger, last):
    statement, story = ledger.statement("Ana", private=True), ledger.log(limit=0, private=True)
    story, [dispute], audit = list(story.entries), ledger.dispute_list(), ledger.audit()
    rows = exported(ledger, "csv").decode("utf-8-sig").splitlines()[1:]
    return {
        "statement": [
            (line.entry, look([line.detail, *line.history], last), len(line.history))
            for line in (*statement.rows, *statement.asides)
        ],
        "log": look(story, last),
        "own log": look(ledger.log("Ana", limit=0).entries, last),
        "replay": look((e for chapter in ledger.replay() for e in chapter.entries), last),
        "show": look((ledger.show(entry.number) for entry in story), last),
        "dispute": look([dispute.entry, dispute.opened, dispute.settled], last),
        "rulings": [(each.entry, each.ruling, each.ruling_entry) for each in audit.ruled],
        "csv": [row.split(",")[0] for row in rows if ",Ana," in row],
        "journal": re.findall(rb"\(\d+\)|amends.*", exported(ledger, "ledger")),
    }


def test_every_report_tells_the_entries_as_it_did(ledger, amend_automatically):
    last = ledger.log(all=True).entries[-1].number
    before = reports(ledger, last)
    amend_automatically()
    assert reports(ledger, last) == before


def test_the_whole_record_and_an_entrys_history_give_everything(ledger, first, amend_automatically):
    outcome = amend_automatically()
    recorded = ledger.log(all=True, limit=outcome.count).entries
    [moved] = [entry for entry in recorded if entry.stands_for == first + 1]
    assert moved.cause == number(outcome)
    assert moved.number in [entry.number for entry in ledger.show(first + 1).history]


def test_a_later_correction_names_them_by_the_numbers_that_they_had(
    ledger, first, amend_automatically
):
    start, spent = first + 1, first + 3
    amend_automatically()
    assert findings(ledger.void, 3) == [(start, "overspent"), (spent, "overspent")]
    assert listed(ledger.audit().ruled) == [(spent, "overspent")]
    assert ledger.void(start).entries[0].summary == f"Voided entry {start}"


def test_an_amendment_keeps_the_private_note_even_when_it_is_automatic(ledger, first):
    def secrets():
        entries = ledger.log(limit=0, private=True).entries
        return [entry.private_note for entry in entries if entry.kind == "training-started"]

    ledger.amend(2, psa="tech", skill="melee=computer", reprice=True, ruling="More credit")
    assert secrets() == ["A spy"]
    ledger.amend(first + 1, fee=100, skill="technician", ruling="Yet more")
    assert secrets() == ["A spy"]
