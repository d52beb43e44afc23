import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger_cli.render.wrapping import width_of, wrapped


@pytest.mark.parametrize(("text", "columns"), [("Zoë", 3), ("Zoe\u0308", 3), ("龍 D’Arc", 8)])
def test_width_is_counted_in_a_terminals_columns(text, columns):
    assert width_of(text) == columns


@pytest.mark.parametrize(
    "lines",
    [
        ["Survival 50%, Tracking 40%,", "Find Direction 60%"],
        ["The course is paid for with", "20 XP"],
        ["It is under repair until", "day 43, 02:00"],
        ["working until now", "-> patched, 20% to fail"],
    ],
)
def test_a_figure_stays_with_its_name(lines):
    assert wrapped(" ".join(lines), 32) == lines


@given(st.text('ab 龍,:("\u0308', max_size=120), st.integers(2, 40))
def test_wrapping_loses_only_spaces_and_never_passes_the_edge(text, width):
    lines = wrapped(text, width)
    assert max(map(width_of, lines)) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
