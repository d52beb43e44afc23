from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError
from xpledger.importing.problems import Problems
from xpledger.importing.tables.cells import Figures, levelled, session_label
from xpledger.rules.currencies import Currency


def reader(separator=",", mark=None, places=0, problems=None):
    figures = Figures(separator, mark, problems or Problems("log.csv", None))
    return lambda text: figures.amount(text, Currency("xp", "XP", "XP", places), ["xp"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 5) for text in ("5", " +5 ", "5.0", "5,00", "05", "5 XP", "５", "5.0E+00")],
        *[(text, -5) for text in ("-5", "−5", "–5", "- 5", "(5)", "5-")],
        *[
            (text, 1250)
            for text in ("1,250", "1 250", "1’250", "1,250.00", "1.250,00", "1.250E+03")
        ],
        *[(text, 1_250_000) for text in ("1,250,000", "1.250.000")],
        *[(text, None) for text in ("", " ", "-", "—", "n/a")],
    ],
)
def test_a_figure_is_read_as_it_is_meant(text, value):
    assert reader()(text) == value


@pytest.mark.parametrize("separator", [",", ";", ""])
@pytest.mark.parametrize(
    "text",
    [
        *("2.5", "2,5", "0.500", "12,50", "1,25,0", "5 5", "5+2", "5²", "5%", "(5", "--5", "1_0"),
        *("NaN", "inf", "5 gp", "#REF!", "True", "1e99", "1e-99", "1000000001"),
        "5.000000000000000000000000000001",
    ],
)
def test_what_is_not_a_whole_number_is_never_made_one(text, separator):
    with pytest.raises(InputError):
        reader(separator)(text)


@pytest.mark.parametrize(("separator", "text"), [(",", "2.500"), ("\t", "5.000"), (";", "5,000")])
def test_a_figure_that_could_be_either_is_asked_about(separator, text):
    with pytest.raises(InputError, match="could be"):
        reader(separator)(text)


def test_the_decimal_mark_settles_a_figure():
    assert reader(mark="point")("5.000") == 5
    assert reader(mark="comma")("5.000") == 5000


def test_thousands_in_a_semicolon_file_are_announced_once():
    problems = Problems("log.csv", None)
    assert list(map(reader(";", problems=problems), ("1.250", "3,400"))) == [1250, 3400]
    assert len(problems.notices) == 1


def test_a_currency_with_places_takes_decimals_and_never_guesses_them():
    assert reader(";", places=3)("12,50") == Decimal("12.5")
    with pytest.raises(InputError, match="could be"):
        reader(";", places=3)("1,250")


def test_a_workbooks_fraction_is_never_thousands():
    with pytest.raises(InputError, match="not a whole number"):
        reader("", "comma")("1.234")


@pytest.mark.parametrize(
    "text",
    [
        "3",
        "#3",
        "Session 3",
        "SESSION #3",
        "S3",
        "3.0",
        " 03 ",
        "3a",
        "3.5",
        "2-3",
        "2 & 3",
        "3rd",
        "3 - The fort",
        "Ep. 3 (Raid)",
    ],
)
def test_a_game_session_has_many_spellings(text):
    assert session_label(text).number == 3


@pytest.mark.parametrize("text", ["-3", "2026-01-03", "3/1/26", "100001", "#REF!"])
def test_a_game_session_is_never_guessed(text):
    with pytest.raises(InputError):
        session_label(text)


@pytest.mark.parametrize(
    "text", ["Psycho-Social 2", "Psycho-Social=2", "Psycho-Social: 2", "Psycho-Social (level 2)"]
)
def test_a_skill_may_carry_its_level(text):
    assert levelled(text) == ("Psycho-Social", 2)


@given(st.integers(-(10**9), 10**9), st.sampled_from(["{}", "{:+}", "{:,}", "{:,.2f}"]))
def test_any_whole_number_comes_back(value, form):
    assert reader()(form.format(value)) == value


@given(st.text("0123456789.,-+() eE'", max_size=12), st.sampled_from(",;"))
def test_any_text_is_a_whole_number_or_a_clear_error(text, separator):
    try:
        assert isinstance(reader(separator)(text), int | None)
    except InputError as error:
        assert error.code in ("bad-amount", "ambiguous-number")  # noqa: PT017
