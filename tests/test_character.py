from msgspec.structs import asdict

from xpledger.domain.character import Character


def test_a_copy_shares_nothing_that_can_change():
    character = Character(id="0" * 16, requests={})
    character.account("xp").earned = 5
    copied = character.copy()
    assert copied == character
    changeable = [k for k, value in asdict(character).items() if value.__hash__ is None]
    assert {"skills", "requests"} < set(changeable)
    assert [k for k in changeable if getattr(copied, k) is getattr(character, k)] == []
    assert copied.balances["xp"] is not character.balances["xp"]
