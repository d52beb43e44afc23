from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError, limits
from xpledger.rules.calendar import Calendar, Days
from xpledger.rules.loading import load_rules

FRONTIER, EARTH = (load_rules(name).calendar for name in ("alpha-dawn", "per-level"))
calendars = st.builds(Calendar, st.integers(1, 100), st.integers(1, 100), st.integers(1, 1000))


@pytest.mark.parametrize(
    ("text", "frontier", "earth"),
    [
        ("7min", 7, 7),
        ("100h", 6000, 6000),
        ("5d", 6000, 7200),
        (" 5 Days ", 6000, 7200),
        ("1mo", 48_000, 43_200),
        ("2d4h", 2640, 3120),
        ("2 days, 4 hours", 2640, 3120),
        ("1y", 480_000, 518_400),
    ],
)
def test_a_duration_is_read_in_the_campaign_s_calendar(text, frontier, earth):
    assert (FRONTIER.minutes(text), EARTH.minutes(text)) == (frontier, earth)


@pytest.mark.parametrize(
    "text",
    ["", "5", "d", "5m", "0d", "-5d", "1.5d", "1,000h", "5d3", "five days", "9999y", "1d" * 9999],
    ids=lambda text: text[:10],
)
def test_a_doubtful_duration_is_refused_and_never_guessed(text):
    with pytest.raises(InputError) as refused:
        FRONTIER.minutes(text)
    assert refused.value.code == "bad-duration"
    assert len(refused.value.message) < 200


def test_the_clock_starts_on_day_1_and_a_frontier_day_has_20_hours():
    days = Days.each_of(FRONTIER.day)
    assert [days.reading(minutes) for minutes in (0, 1199, 1200)] == [
        "day 1, 00:00",
        "day 1, 19:59",
        "day 2, 00:00",
    ]


@given(calendars, st.integers(1, limits.MINUTES))
def test_a_printed_duration_reads_back_as_the_same_time(calendar, minutes):
    assert calendar.minutes(calendar.duration(minutes).replace(",", "")) == minutes


@given(calendars, st.permutations(["min", "h", "d", "mo", "y"]), st.integers(1, 99))
def test_the_parts_of_a_duration_add_up_in_any_order(calendar, units, count):
    parts = [f"{count}{unit}" for unit in units]
    assert calendar.minutes("".join(parts)) == sum(map(calendar.minutes, parts))


@given(st.text() | st.text("0123456789 ,.-dhminoy٣²"))
def test_any_text_is_a_duration_within_the_limit_or_a_clear_error(text):
    with suppress(InputError):
        assert 1 <= FRONTIER.minutes(text) <= limits.MINUTES
