"""The rule that some currencies are never spent, whatever they would pay for."""

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault
from xpledger.domain.world import World
from xpledger.rules.currencies import XP
from xpledger.rules.model import Ruleset
from xpledger.suggestions import suggest


def may_be_spent(entry: Entry, character: Character, rules: Ruleset, world: World) -> Fault | None:
    for currency, amount in entry.charges:
        if amount and rules.is_never_spent(currency):
            in_ = {} if currency == XP else {"in_": currency}
            deduct = suggest("To take it away", "deduct", xp=amount, name=character.name, **in_)
            problem = f"In this game, {rules.currency(currency).unit} is never spent."
            return fault("never-spent", problem, currency, suggest=[deduct])
    return None
