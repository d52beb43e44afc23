"""An operation is declared once, and whatever is forgotten about it fails a test."""

import pytest

from tests.support.commands import WRITES, stage, staged  # noqa: F401
from tests.support.refusals import error
from tests.support.table import number, run
from xpledger import CorrectionOptions, Ledger, XpledgerError, operation_named, operations
from xpledger.domain.kinds import KINDS

TYPED = [line for line, kind in WRITES.items() if KINDS[kind].operation and "amend" not in line]
#: A value that no parameter of its type can have.
NONSENSE = {"whole": -7, "amount": -7, "text": "\0?"}


@pytest.fixture
def ledger(location):
    with Ledger.open(location, by="referee") as ledger:
        yield ledger


def test_every_operation_is_called_what_its_method_is():
    assert [name for name in dir(Ledger) if (op := operation_named(name)) and op.name != name] == []


@pytest.mark.parametrize("name", sorted(operations()))
def test_every_parameter_has_a_label(name):
    assert [n for n, each in operations()[name].parameters.items() if not each.label] == []


def test_every_write_that_can_be_backdated_has_a_form_and_a_kind_that_amend_finds_it_by():
    backdated = {
        n for n, each in operations().items() if {"session", "before"} <= {*each.parameters}
    }
    recording = {kind.operation for kind in KINDS.values()} - {None}
    assert backdated - {"amend", "basket"} <= recording  # A basket records what `buy` does.
    assert [name for name in recording if not operation_named(name)] == []
    assert [name for name in backdated if not operations()[name].title] == []


def test_every_request_can_be_put_into_words():
    asked = {each.asks_for.name for each in operations().values() if each.asks_for}
    assert [k.name for k in KINDS.values() if k.operation in asked and not k.request_summary] == []


@pytest.mark.parametrize("line", TYPED)
def test_amend_reads_all_that_the_operation_takes_and_names_the_field_of_a_bad_value(ledger, line):
    entry = run(f"{line} --json --by referee").json["entries"][0]["number"]
    for name, each in ledger.amend_parameters(entry).items():
        if each.type not in NONSENSE or each.pairs or name in CorrectionOptions.__annotations__:
            continue
        value = [NONSENSE[each.type]] if each.many else NONSENSE[each.type]
        refused = error(ledger.amend, entry, **{name: value})
        assert refused.code != "not-amendable", name
        assert refused.field == name or refused.code == "usage", (name, refused.message)


def test_amend_refuses_what_the_entry_does_not_take(ledger):
    refused = error(ledger.amend, 5, xp=41, race="Vrusk")
    assert (refused.code, refused.field) == ("not-amendable", "race")
    assert error(ledger.amend, 5, no_such_thing=1).field == "no_such_thing"


def test_amend_takes_an_argument_by_its_operations_own_name(ledger):
    raised = number(ledger.raise_("ana", "STR", 1))
    ledger.grant("ana", "DEX", to=30, before=raised)
    ledger.amend(raised, ability="DEX")
    ledger.amend(number(ledger.advance("1h")), duration="2h")
    assert ledger.sheet("ana").abilities == {"STR": 40, "DEX": 31}
    assert ledger.status().clock.minutes == 120


def test_amend_does_not_choose_between_two_names_for_one_figure(ledger):
    assert error(ledger.amend, 5, xp=41, amount=42).code == "usage"
    assert ledger.amend(5, xp=41, amount=41).entries[0].summary == "Awarded 41 XP"


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda ledger: ledger.award(0, "ana"), "xp"),
        (lambda ledger: ledger.award(1, "ana", "nobody"), "names"),
        (lambda ledger: ledger.award(1, "ana", in_="groats"), "in_"),
        (lambda ledger: ledger.award(1, "ana", note="x" * 3000), "note"),
        (lambda ledger: ledger.award(1, "ana", session=9), "session"),
        (lambda ledger: ledger.award(1, "ana", before=99), "before"),
        (lambda ledger: ledger.buy("ana", "juggling"), "skill"),
        (lambda ledger: ledger.request_buy("ana", "beam", to=-1), "to"),
        (lambda ledger: ledger.raise_("ana", "wit", 1), "ability"),
        (lambda ledger: ledger.advance("soon"), "duration"),
        (lambda ledger: ledger.character_rename("ana", "Bo"), "new"),
        (lambda ledger: ledger.character_add("Cy", skills=["beam", "juggling"]), "skills"),
        (lambda ledger: ledger.session_start(date="Tuesday"), "date"),
        (lambda ledger: ledger.rules_adopt(settings={"no.such": 1}), "settings"),
        (
            lambda ledger: ledger.repair("ana", "radio", field=True, roll=5, time_roll=11),
            "time_roll",
        ),
        (lambda ledger: ledger.statement("ana", as_recorded="once"), "as_recorded"),
        (lambda ledger: ledger.undo(99), "entry"),
    ],
)
def test_an_error_names_its_field(ledger, call, field):
    with pytest.raises(XpledgerError) as caught:
        call(ledger)
    assert caught.value.field == field


def test_the_field_is_in_the_json_of_the_command_line():
    assert run("buy ana juggling --json").json["error"]["field"] == "skill"
