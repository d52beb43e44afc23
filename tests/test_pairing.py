from hypothesis import given
from hypothesis import strategies as st

from xpledger.pairing import Pairing


def letter(word):
    return [word[0]]


def test_like_items_pair_in_order_and_the_rest_wait_for_a_looser_key():
    pairing = Pairing(["a1", "b1", "a2", "c1"], ["a2", "a9", "a8", "d1"])
    assert pairing.pair(lambda word: [word], lambda word: [word]) == [("a2", "a2")]
    assert pairing.pair(letter, letter) == [("a1", "a9")]
    assert (pairing.left, pairing.right) == (["b1", "c1"], ["a8", "d1"])


def test_an_item_with_several_keys_is_taken_once_and_one_with_none_never():
    pairing = Pairing(["ab", ""], ["b", "a", ""])
    assert pairing.pair(list, list) == [("ab", "b")]
    assert (pairing.left, pairing.right) == ([""], ["a", ""])


@given(st.lists(st.text("abc", max_size=3)), st.lists(st.text("abc", max_size=3)))
def test_every_item_is_paired_or_left_and_nothing_left_could_pair(left, right):
    pairing = Pairing(left, right)
    pairs = pairing.pair(list, list)
    assert sorted([*(one for one, _ in pairs), *pairing.left]) == sorted(left)
    assert sorted([*(other for _, other in pairs), *pairing.right]) == sorted(right)
    assert all(set(one) & set(other) for one, other in pairs)
    assert not set("".join(pairing.left)) & set("".join(pairing.right))
