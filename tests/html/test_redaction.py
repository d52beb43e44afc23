"""No withdrawn note, and nothing of another character's, reaches a player."""

import random
import re
from contextlib import suppress

import msgspec
import pytest

from tests.html.reading import words
from tests.support.table import number, soldier
from xpledger import XpledgerError
from xpledger.projections.redaction import Redaction

WITHDRAWALS = {
    "undone": lambda ledger, award: ledger.undo(award),
    "voided": lambda ledger, award: ledger.void(award),
    "moved": lambda ledger, award: ledger.amend(award, character="Bo", new_note="Kept watch"),
    "reworded": lambda ledger, award: ledger.amend(award, new_note="Kept watch"),
}


@pytest.fixture
def bribe(ledger):
    soldier(ledger, "Ana", xp=20)
    soldier(ledger, "Bo", xp=20)
    ledger.session_start()
    return number(ledger.award(4, "Ana", note="Took the bribe"))


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_a_withdrawn_note_is_on_no_page_at_any_viewpoint(how, ledger, bribe):
    ledger.session_start()
    WITHDRAWALS[how](ledger, bribe)
    past = [{"session": 1}, {"session": 1, "as_then": True}, {"as_recorded": bribe}]
    for viewpoint in [{}, *past]:
        for name in (None, "Ana", "Bo"):
            assert "bribe" not in ledger.report(name, **viewpoint)
    assert "Awarded 4 XP" in words(ledger.report("Ana", as_recorded=bribe))
    assert "Took the bribe" in ledger.report("Ana", as_recorded=bribe, private=True)


def test_a_note_comes_back_with_its_entry(ledger, bribe):
    ledger.undo()
    assert "bribe" not in ledger.report("Ana")
    ledger.redo()
    assert "Took the bribe" in ledger.report("Ana")


def test_a_moved_note_is_only_where_the_entry_is_now(ledger, bribe):
    ledger.amend(bribe, character="Bo", note="The troll did it")
    for said in ("Took the bribe", "The troll did it"):
        assert (said in ledger.report("Ana"), said in ledger.report("Bo")) == (False, True)
    ledger.undo()
    assert not re.search("bribe|troll", ledger.report("Bo"))
    assert re.findall("bribe|troll", ledger.report("Ana")) == ["bribe"]


def test_the_reasons_for_amending_go_with_the_entry_and_the_reason_for_voiding_stays(ledger, bribe):
    ledger.amend(bribe, xp=5, note="A bigger purse")
    ledger.session_start()
    ledger.void(bribe, note="Counted twice")
    assert "Counted twice" in ledger.report("Ana")
    for viewpoint in ({}, {"session": 1, "as_then": True}):
        for name in (None, "Ana"):
            assert not re.search("bribe|purse", ledger.report(name, **viewpoint))


@pytest.mark.parametrize("how", ["undone", "voided", "moved"])
def test_a_rulings_reason_goes_with_its_entry(how, ledger, bribe):
    debt = number(ledger.spend(30, "Ana", ruling="Owes the cartel"))
    assert "Owes the cartel" in ledger.report("Ana")
    ledger.award(30, "Bo", before=debt)
    WITHDRAWALS[how](ledger, debt)
    for viewpoint in ({}, {"as_recorded": debt}):
        for name in (None, "Ana"):
            assert "cartel" not in ledger.report(name, **viewpoint)


def test_a_note_outlasts_the_renumbering_of_its_game_session(ledger, bribe):
    ledger.session_start(before=bribe)
    for name in (None, "Ana"):
        assert re.search(rf"{bribe} (Ana )?Awarded 4 XP Took the bribe", words(ledger.report(name)))
        assert "Amends" not in ledger.report(name)


def test_money_sent_to_someone_else_after_all_leaves_no_note_or_name(ledger, bribe):
    soldier(ledger, "Cyrene", credits=90)
    gift = number(ledger.credits_give(50, "Cyrene", "Ana", note="Hush money"))
    assert "Got 50 Cr from Cyrene Hush money" in words(ledger.report("Ana"))
    ledger.amend(gift, receiver="Bo")
    assert not re.search(r"Hush|\bBo\b", words(ledger.report("Ana")))
    assert "Hush money" in ledger.report("Bo")


def test_a_statement_for_a_player_holds_nothing_of_where_an_entry_went(ledger, bribe):
    ledger.amend(bribe, character="Bo", xp=987654, note="The troll did it")
    ana, bo = ledger.sheet("Ana").id, ledger.sheet("Bo").id
    whole = ledger.statement("Ana")
    with ledger._view({}) as view:
        told = Redaction(view, ana).statement(whole)
    for secret in ("bribe", "troll", "987,654", '"Bo"', bo):
        assert secret in msgspec.json.encode(whole).decode()
        assert secret not in msgspec.json.encode(told).decode()
    assert told.rows == whole.rows


@pytest.mark.parametrize("seed", range(4))
def test_after_any_corrections_a_page_has_just_the_notes_that_stand(seed, ledger, bribe):
    dice, awards, names = random.Random(seed), [bribe], ["Ana", "Bo"]
    for turn in range(30):
        award, name, note = dice.choice(awards), dice.choice(names), f"<{turn}>"
        with suppress(XpledgerError):
            match dice.randrange(9):
                case 0 | 1:
                    awards.append(number(ledger.award(turn + 1, name, note=note)))
                case 2:
                    ledger.amend(award, character=name)
                case 3:
                    ledger.amend(award, character=name, new_note=note)
                case 4:
                    dice.choice([ledger.void, ledger.restore])(award)
                case 5:
                    dice.choice([ledger.undo, ledger.redo])()
                case 6:
                    ledger.undo(award)
                case 7:
                    ledger.session_start(before=award)
                case 8:
                    ledger.amend(award, xp=turn + 50)
    for name in (None, *names):
        story = ledger.log(name, kind="xp-awarded", limit=0).entries
        standing = {e.original_note if e.amends else e.note for e in story} - {None}

        def shown(name=name, **viewpoint):
            return set(re.findall(r"<\d+>|Took the bribe", words(ledger.report(name, **viewpoint))))

        assert shown() == standing
        for entry in awards:
            assert shown(as_recorded=entry) <= standing
