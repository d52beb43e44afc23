"""A kind of entry is declared once, and everything else follows from that."""

from typing import Unpack

import pytest

from tests.support.refusals import error, refusal
from tests.support.table import number, soldier
from xpledger import Ledger, WriteOptions
from xpledger.commands.asking import request_for
from xpledger.commands.common_parameters import Who
from xpledger.commands.operation import write
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import DECLARED, KINDS, Kind, Reach
from xpledger.store import mapper


class Fined(Entry, frozen=True, kw_only=True):
    xp: int

    @property
    def charges(self):
        return [("xp", self.xp)]

    def apply(self, aggregate):
        aggregate.account("xp").spent += self.xp


class Court(Ledger):
    @write()
    def fine(self, xp, name: Who, **options: Unpack[WriteOptions]):
        with self._batch(options) as batch:
            batch.record(Fined(xp=xp), batch.character(name))
        return batch.outcome

    request_fine = request_for(fine, "Ask for a fine")


DECLARATION = {
    "event": Fined,
    "name": "fined",
    "upcasters": (),
    "stream": Character,
    "summary": lambda entry, _: f"Fined {entry.xp}",
    "checks": (),
    "when_retired": True,
    "reach": Reach.NOBODY,
    "operation": None,
    "amend": None,
    "decide": None,
}


@pytest.fixture
def court(location):
    with Court.init(location, "Test") as court:
        soldier(court, xp=10)
        yield court
    KINDS.pop("fined", None)
    DECLARED.pop(Fined, None)
    for cache in (mapper._TOPICS, mapper._DECODERS):
        cache.clear()


def test_a_new_kind_takes_one_declaration_and_its_command(court):
    Kind(**DECLARATION)
    court.fine(4, "ana")
    assert [(r.change, r.detail.summary) for r in court.statement("ana").rows][1] == (-4, "Fined 4")
    assert refusal(court.void, 3).findings[0].code == "overspent"
    court.void(3, cascade=True)
    assert court.sheet("ana").xp.spent == 0
    assert (court.audit().findings, court.verify().problems) == ([], [])


def test_a_kind_that_ignores_what_its_operation_takes_is_not_amended_in_silence(court):
    Kind(**DECLARATION | {"operation": "spend", "amend": lambda entry, changes, at: entry})
    entry = number(court.fine(4, "ana"))
    refused = error(court.amend, entry, xp=2, new_note="Halved")
    assert (refused.code, refused.field) == ("not-amendable", "amount")


def test_a_write_is_asked_for_in_one_line(court):
    Kind(**DECLARATION | {"request_summary": lambda entries, _: f"pay {entries[0].xp}"})
    (asked,) = court.request_fine(4, "ana", by="Sam").entries
    assert (asked.summary, court.sheet("ana").xp.spent) == ("Sam asked to pay 4", 0)
    assert refusal(court.request_fine, 7, "ana").code == "overspent"
    court.request_approve(asked.number)
    assert court.sheet("ana").xp.spent == 4


def test_whatever_a_kind_charges_is_checked_without_its_asking(court):
    Kind(**DECLARATION)
    assert refusal(court.fine, 400, "ana").code == "overspent"


def test_an_undeclared_kind_cannot_be_stored(court):
    receipt = court.receipt()
    with pytest.raises(KeyError, match="Fined"):
        court.fine(4, "ana")
    with pytest.raises(TypeError, match="not a declared kind"):
        mapper.ClosedMapper().to_stored_event(Fined(xp=4))
    assert court.receipt() == receipt


@pytest.mark.parametrize("field", DECLARATION)
def test_no_field_of_a_declaration_can_be_left_out(field):
    with pytest.raises(TypeError, match=field):
        Kind(**{name: value for name, value in DECLARATION.items() if name != field})


def test_an_older_version_is_upcast_when_it_is_read(court):
    Kind(
        **DECLARATION
        | {"upcasters": [lambda old: {"xp": old["points"]}, lambda old: {"xp": 2 * old["xp"]}]}
    )
    stored = [("fined.1", b'{"points":1}'), ("fined.2", b'{"xp":2}'), ("fined.3", b'{"xp":3}')]
    assert [event.xp for event in mapper.decode(stored)] == [2, 4, 3]
    assert mapper.ClosedMapper().to_stored_event(Fined(xp=4)).topic == "fined.3"
    assert mapper.readable("fined.4", b'{"xp":3}') is None


def test_a_ruling_stores_no_sentence(ledger):
    ledger.character_add("Ana", skills=["beam", "melee"], ruling="Undecided")
    ledger.export("jsonl", "all.jsonl")
    with open("all.jsonl") as file:
        assert '"faults":[{"code":"creation","figures":["no-psa"]}]' in file.read()
