from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import soldier
from xpledger import InputError, limits
from xpledger.store.chain import Receipt


def hexadecimal(length):
    return st.text("0123456789abcdef", min_size=length, max_size=length)


receipts = st.builds(Receipt, hexadecimal(6), st.integers(1, limits.ENTRY), hexadecimal(32))


def read(text):
    try:
        return Receipt.parse(text)
    except InputError as error:
        return error.code


@given(receipts, st.integers(0, 50), st.sampled_from("-\u2011\u2013"), st.sampled_from("`'\" "))
def test_a_receipt_survives_what_a_chat_does_to_it(receipt, wrap, dash, quote):
    code = str(receipt).upper().replace("-", dash)
    assert len(code) <= 50
    assert read(f"{quote}{code[:wrap]}\n{code[wrap:]}{quote}.") == receipt


@given(receipts, st.integers(1, 40))
def test_a_receipt_that_was_cut_short_is_refused(receipt, lost):
    assert read(str(receipt)[:-lost]) == read(str(receipt)[lost:]) == "bad-receipt"


@given(receipts, st.integers(0, 39), st.characters())
def test_a_mistyped_receipt_is_never_taken_for_the_true_one(receipt, index, typed):
    code = str(receipt)
    same = typed.lower() == code[index] or (code[index] == "-" and "\u2010" <= typed <= "\u2015")
    assert (read(code[:index] + typed + code[index + 1 :]) == receipt) == same


def test_session_start_prints_the_receipt_of_the_game_session_that_ends(ledger, xp):
    soldier(ledger, xp=3)
    receipt = ledger.receipt()
    assert receipt in xp("session start").out
    xp("undo")
    xp("void 3")
    assert xp(f"verify --receipt {receipt} --json").json["receipts"] == [receipt]
    assert ledger.verify([receipt]).problems == []


def test_a_clean_audit_says_that_verify_judges_the_file(ledger, xp):
    assert "verify command" in xp("audit").out
