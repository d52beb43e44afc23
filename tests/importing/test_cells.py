import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError
from xpledger.importing.cells import Figures, levelled


def figures(separator=",", mark=None):
    return Figures(separator, mark, [])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 5) for text in ("5", " +5 ", "5.0", "5,00", "05", "5 XP", "５", "5.0E+00")],
        *[(text, -5) for text in ("-5", "−5", "–5", "- 5", "(5)", "5-")],
        *[(text, 1250) for text in ("1,250", "1 250", "1’250", "1,250.00", "1.250,00")],
        *[(text, 1_250_000) for text in ("1,250,000", "1.250.000")],
        *[(text, None) for text in ("", " ", "-", "—")],
    ],
)
def test_a_figure_is_read_as_it_is_meant(text, value):
    assert figures().whole(text) == value


@pytest.mark.parametrize("separator", [",", ";", ""])
@pytest.mark.parametrize(
    "text",
    [
        *("2.5", "2,5", "0.500", "12,50", "1,25,0", "5 5", "5+2", "5²", "5%", "(5", "--5", "1_0"),
        *("NaN", "inf", "n/a", "#REF!", "True", "1e99", "1e-99", "1000000001"),
        "5.000000000000000000000000000001",
    ],
)
def test_what_is_not_a_whole_number_is_never_made_one(text, separator):
    with pytest.raises(InputError):
        figures(separator).whole(text)


@pytest.mark.parametrize(("separator", "text"), [(",", "2.500"), ("\t", "5.000"), (";", "5,000")])
def test_a_figure_that_could_be_either_names_the_option(separator, text):
    with pytest.raises(InputError, match="--decimal-mark"):
        figures(separator).whole(text)


def test_the_decimal_mark_settles_a_figure():
    assert figures(mark="point").whole("5.000") == 5
    assert figures(mark="comma").whole("5.000") == 5000


def test_thousands_in_a_semicolon_file_are_announced_once():
    notices = []
    continental = Figures(";", None, notices)
    assert [continental.whole(text) for text in ("1.250", "3,400")] == [1250, 3400]
    assert len(notices) == 1


def test_a_workbooks_fraction_is_never_thousands():
    with pytest.raises(InputError, match="not a whole number"):
        figures("", "comma").whole("1.234")


@pytest.mark.parametrize("text", ["3", "#3", "Session 3", "SESSION #3", "S3", "3.0", " 03 "])
def test_a_game_session_has_many_spellings(text):
    assert figures().session(text) == 3


@pytest.mark.parametrize("text", ["", "3a", "3-4", "3.5", "-3", "2026-01-03", "100001", "Finale"])
def test_a_game_session_is_never_guessed(text):
    with pytest.raises(InputError):
        figures().session(text)


@pytest.mark.parametrize(
    "text", ["Psycho-Social 2", "Psycho-Social=2", "Psycho-Social: 2", "Psycho-Social (level 2)"]
)
def test_a_skill_may_carry_its_level(text):
    assert levelled(text) == ("Psycho-Social", 2)


@given(st.integers(-(10**9), 10**9), st.sampled_from(["{}", "{:+}", "{:,}", "{:,.2f}"]))
def test_any_whole_number_comes_back(value, form):
    assert figures().whole(form.format(value)) == value


@given(st.text("0123456789.,-+() eE'", max_size=12), st.sampled_from(",;"))
def test_any_text_is_a_whole_number_or_a_clear_error(text, separator):
    try:
        assert isinstance(figures(separator).whole(text), int | None)
    except InputError as error:
        assert error.code in ("bad-amount", "ambiguous-number")  # noqa: PT017
