import pytest

from tests.importing.forms import write


def log(*dates):
    return write("Session,Date,Character,XP", *(f'{n},"{d}",Ana,1' for n, d in enumerate(dates, 1)))


@pytest.mark.parametrize(
    ("dates", "options", "first"),
    [
        (["01/02/2026", "13/02/2026"], {}, "2026-02-01"),
        (["01/02/2026", "01/13/2026"], {}, "2026-01-02"),
        (["01/02/2026"], {"day_first": True}, "2026-02-01"),
        (["01/02/2026"], {"month_first": True}, "2026-01-02"),
        (["2026-01-02", "13.02.2026"], {}, "2026-01-02"),
        (["2026-01-02"], {"day_first": True}, "2026-01-02"),
        (["20260102"], {"day_first": True}, "2026-01-02"),
        (["02.02.2026"], {}, "2026-02-02"),
        (["2-Jan-2026"], {"month_first": True}, "2026-01-02"),
        (["Jan 2, 2026 7:30 PM"], {"day_first": True}, "2026-01-02"),
        (["2026-01-02T23:30:00-05:00"], {}, "2026-01-02"),
    ],
)
def test_a_date_is_kept_as_the_day_of_play(party, dates, options, first):
    party.import_(log(*dates), **options)
    assert party.session_list()[1].played == first


@pytest.mark.parametrize("dates", [["01/02/2026", "03/04/2026"], ["1.2.26", "2026-02-13"]])
def test_where_no_date_tells_day_from_month_the_options_are_named(party, refused, dates):
    error = refused(log(*dates))
    assert error.code == "ambiguous-date"
    assert "Row 2, column Date" in error.message
    assert [way.arguments.keys() - {"file"} for way in error.suggestions] == [
        {"day_first"},
        {"month_first"},
    ]


def test_a_file_cannot_mix_the_two_orders(party, refused):
    assert 'Row 3, column Date: "01/14/2026" has the month first, but row 2' in str(
        refused(log("13/01/2026", "01/14/2026"))
    )


def test_a_date_that_contradicts_the_option_is_refused(party, refused):
    assert "the day was said to come first" in str(refused(log("01/14/2026"), day_first=True))


@pytest.mark.parametrize(
    "text",
    ["Jan 2", "Jan 2026", "5", "46035", "31/02/2026", "Monday", "1/2", "32/01/26", "32 Jan 26"],
)
def test_what_a_date_leaves_out_is_never_made_up(party, refused, text):
    assert refused(log(text)).code == "bad-date"


def test_the_order_is_asked_for_where_only_a_date_tells_one_row_from_another(party, refused):
    error = refused(write("Date,XP,Note", "01/02/2026,15,a", "03/02/2026,5,b"), character="ana")
    assert error.code == "ambiguous-date"
