import pytest

from xpledger import InputError, limits


@pytest.mark.parametrize("amount", [0, -1, limits.AMOUNT + 1, 2.5, 5.0, "5", True, None])
def test_an_amount_is_a_whole_number_from_1_to_the_limit(amount):
    with pytest.raises(InputError, match="XP must be a whole number from 1 to 1,000,000,000"):
        limits.whole(amount, "XP")


def test_a_number_too_long_to_print_is_still_refused_clearly():
    with pytest.raises(InputError, match="not that"):
        limits.whole(10**5000, "XP")


def test_the_limits_themselves_are_allowed():
    assert limits.whole(limits.AMOUNT, "XP") == limits.AMOUNT
    assert limits.name("n" * limits.NAME_LENGTH) == "n" * 100
    assert limits.note("n" * limits.NOTE_LENGTH) == "n" * 2000


@pytest.mark.parametrize(
    "name", ["", " \n", "\u200b", "\u0301", "\x1b", "a\0", "\udcff", "n" * 101]
)
def test_a_name_is_short_text_with_something_visible_in_it(name):
    with pytest.raises(InputError, match=r"^A name "):
        limits.name(name)


def test_a_name_is_kept_on_one_line_with_its_accents_composed():
    assert limits.name(" Zoe\u0308\n Dara ") == "Zoë Dara"
