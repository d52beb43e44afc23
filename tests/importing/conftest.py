import pytest

from tests.support.table import soldier
from xpledger import XpledgerError


@pytest.fixture
def party(ledger):
    """Ana and Zoë Dara: Military, with Beam Weapons 1, Melee Weapons 1 and no XP."""
    soldier(ledger)
    soldier(ledger, "Zoë Dara")
    return ledger


@pytest.fixture
def refused(ledger):
    """Gives the error of an import that must record nothing."""

    def attempt(file, **options):
        before = ledger.receipt()
        with pytest.raises(XpledgerError) as caught:
            ledger.import_(file, **options)
        assert ledger.receipt() == before
        return caught.value

    return attempt


@pytest.fixture
def available(ledger):
    return lambda name, **viewpoint: ledger.sheet(name, **viewpoint).xp.available


@pytest.fixture
def both(available):
    """What Ana and Zoë Dara have."""
    return lambda: (available("ana"), available("zoe"))


@pytest.fixture
def follow(ledger):
    """Takes the suggestion that has some words in it."""

    def take(error, words):
        (way,) = (each for each in error.suggestions if words in each.words)
        return getattr(ledger, way.operation)(**way.arguments)

    return take
