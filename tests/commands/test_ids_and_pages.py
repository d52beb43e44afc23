"""Characters are known by id, and lists take a page."""

import pytest

from tests.support.refusals import error
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import soldier
from xpledger.store.store import Store

NAMES = ["Ana", "bo", "Cy", "Dée", "Eve"]


@pytest.fixture
def party(ledger):
    for name in reversed(NAMES):
        soldier(ledger, name)
    ledger.session_start()
    return ledger


def test_an_id_finds_its_character_through_a_rename_and_beats_a_name_like_it(party):
    ana = party.sheet("ana").id
    party.character_rename("ana", "Vale")
    party.character_rename("bo", ana)
    (entry,) = party.award(5, ana).entries
    assert (entry.character, entry.character_id) == ("Vale", ana)
    assert party.sheet(ana, session=0).name == "Ana"
    assert party.statement(ana).character_id == ana
    assert error(party.award, 5, "0" * 16).code == "unknown-name"


@pytest.mark.parametrize("viewpoint", [{}, {"session": 0}])
def test_pages_of_characters_add_up_to_the_list(party, viewpoint):
    pages = [party.character_list(limit=2, offset=n, **viewpoint) for n in (0, 2, 4, 6)]
    assert [sheet.name for page in pages for sheet in page] == NAMES
    status = party.status(limit=2, offset=1, **viewpoint)
    assert ([each.name for each in status.characters], status.party_size) == (["bo", "Cy"], 5)


def test_the_log_and_a_statement_are_paged_from_their_end(party):
    for xp in range(1, 6):
        party.award(xp, "ana")
    page = party.statement("ana", limit=2, offset=1)
    assert [(row.change, row.available) for row in page.rows] == [(3, 6), (4, 10)]
    assert (page.earlier, page.xp.available) == (2, 15)
    log = party.log(limit=2, offset=1)
    assert ([entry.number for entry in log.entries], log.more) == ([10, 11], True)
    assert [each.number for each in party.session_list(limit=1, offset=1)] == [1]
    assert error(party.log, offset=-1).code == "bad-amount"


@pytest.mark.parametrize(
    ("read", "shown"),
    [
        (lambda ledger: ledger.status(limit=2), 2),
        (lambda ledger: ledger.character_list(limit=1), 1),
        (lambda ledger: ledger.character_list(player="sam"), 1),
        (lambda ledger: ledger.quote("ana", "beam"), 2),
        (lambda ledger: ledger.request_list(), 0),
    ],
)
def test_a_read_loads_only_the_characters_that_it_shows(party, monkeypatch, read, shown):
    party.grant("eve", "beam", to=5)
    party.character_set("cy", player="Sam")
    loaded, load = set(), Store.character
    monkeypatch.setattr(Store, "character", lambda store, s: loaded.add(s) or load(store, s))
    read(party)
    assert len(loaded) == shown
