"""The one check, which refuses a new entry, previews a correction and audits history."""

from typing import Any

from xpledger.domain.faults import Fault, has_retired, only_an_account, orphaned
from xpledger.domain.features.balances import shortfall
from xpledger.domain.fold import BEGINNINGS
from xpledger.domain.kinds import DECLARED
from xpledger.domain.world import World, is_format_1


def check(entry: Any, aggregate: Any, world: World) -> tuple[Fault, ...]:
    """The faults of an entry, given its aggregate as it stands just before it.

    The entry's kind says which types they have, and that is quicker than asking them.
    """
    place, kind = entry.place, DECLARED[type(entry)]
    if place[0] > world.last_session and not entry.survives_session_removal:
        return (orphaned(f"Game session {place[0]} has not been started."),)
    if kind.is_timed and entry.clock != (clock := world.clock_at(place)):
        then, now = map(world.days_at(place).reading, (entry.clock, clock))
        return (orphaned(f"It happened on {then}, but the clock there reads {now}."),)
    faults: tuple[Fault, ...] = ()
    if kind.needs_character:
        if not aggregate.exists and kind.event not in BEGINNINGS:
            return (orphaned("The character has not joined at this point of the story."),)
        if aggregate.is_account and not entry.suits_accounts:
            return (only_an_account(aggregate.name),)
        if aggregate.retired and not kind.when_retired and not is_format_1(entry, world):
            faults = (has_retired(aggregate.name, aggregate.id),)
    if kind.checks:
        rules = world.rules_at(place)
        for rule in kind.checks:
            if found := rule(entry, aggregate, rules, world):
                if found.code == "orphaned":
                    return (found,)
                faults += (found,)
    for currency, amount in entry.charges if kind.can_charge else ():
        balance = aggregate.balances.get(currency)
        if amount and amount > (balance.available if balance else 0):
            faults += (
                shortfall(entry, aggregate, world.rules_at(place).currency(currency), amount),
            )
    return faults
