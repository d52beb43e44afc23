import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError, names

PARTY = [
    "Zoë Dara",
    "Zora Dax",
    "Brango O'Bourke",
    "Ann",
    "Annika",
    "Søren Groß",
    "K'rik-Tal",
    "李明",
]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ZOE  DARA ", "Zoë Dara"),
        ("zoe\u0308", "Zoë Dara"),
        ("zora\u00a0dax", "Zora Dax"),
        ("\ufeffdax", "Zora Dax"),
        ("o’bourke", "Brango O'Bourke"),
        ("O´B", "Brango O'Bourke"),
        ("bourke", "Brango O'Bourke"),
        ("soren gross", "Søren Groß"),
        ("tal", "K'rik-Tal"),
        ("李", "李明"),
        ("ann", "Ann"),
        ("anni", "Annika"),
    ],
)
def test_a_name_is_found_whole_or_by_the_start_of_a_word_however_it_is_typed(typed, name):
    assert names.pick(typed, "character", PARTY) == name


@pytest.mark.parametrize(
    ("typed", "code", "told"),
    [
        ("zo", "ambiguous-name", "could be Zora Dax or Zoë Dara"),
        ("an", "ambiguous-name", "could be Ann or Annika"),
        ("brnago", "unknown-name", "Did you mean Brango O'Bourke?"),
        ("rango", "unknown-name", "Did you mean Brango O'Bourke?"),
        ("qqq", "unknown-name", "Choose from Ann, Annika, "),
        (".*", "unknown-name", "Choose from"),
        ("", "unknown-name", "Choose from"),
    ],
)
def test_a_name_is_never_guessed(typed, code, told):
    with pytest.raises(InputError) as refused:
        names.pick(typed, "character", PARTY)
    assert refused.value.code == code
    assert told in str(refused.value)


def test_a_long_list_of_choices_is_cut_short():
    with pytest.raises(InputError, match="or 81 more"):
        names.pick("clone", "character", [f"Clone {n}" for n in range(100)])


def test_a_whole_name_in_a_later_tier_wins_over_a_start_in_an_earlier_one():
    current, former = [("Maxine", 1)], [("Max", 2)]
    assert [names.match(typed, "character", current, former) for typed in ("max", "ma")] == [2, 1]


@given(st.lists(st.text(min_size=1), min_size=1, unique_by=names.key))
def test_every_name_finds_itself(party):
    assert [names.pick(name, "character", party) for name in party] == party


@given(st.text())
def test_a_key_is_its_own_key(name):
    assert names.key(names.key(name)) == names.key(name)
