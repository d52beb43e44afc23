from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError, limits
from xpledger.history.entry_ranges import parse

numbers = st.integers(1, limits.ENTRY)


def read(text):
    try:
        return parse(text)
    except InputError as error:
        return error.code


@given(numbers, st.sampled_from(["{}", "#{}", " {} ", "{},"]))
def test_a_number_is_read_as_it_is_pasted(number, form):
    assert read(form.format(number)) == number


@given(numbers, numbers, st.sampled_from(["{}-{}", "#{}-#{}", "{} - {}", "{}\u2013{}"]))
def test_a_range_holds_both_its_ends_and_never_runs_backwards(first, last, form):
    assert read(form.format(first, last)) == (range(first, last + 1) if first <= last else "usage")


@given(st.text("0123456789-#,. _+e\u0663\u00b2", max_size=12))
def test_whatever_is_accepted_means_the_plain_digits_that_were_typed(text):
    found = read(text)
    if found != "usage":
        typed = [int(part) for part in text.replace("#", "").replace(",", "").split("-")]
        assert typed == ([found] if isinstance(found, int) else [found[0], found[-1]])
