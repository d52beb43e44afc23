"""The entries that a row comes to, by the same decisions that typed commands use."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.abilities import AbilityRaised, raise_ability
from xpledger.domain.features.balances import PARTY, Movement, earning, refund, spending
from xpledger.domain.features.deductions import deduction
from xpledger.domain.features.skills import SkillPurchased, buy, purchase
from xpledger.domain.ratings import level_of
from xpledger.errors import InputError
from xpledger.importing.rows import AWARD, FROM_CREATION, REFUND, SHARE, Row
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset


def movement(row: Row, amount: Amount, rules: Ruleset) -> Movement:
    """An award below zero takes back from what was earned."""
    currency = rules.currency(row.currency)
    if row.kind == AWARD:
        event: Movement = earning(currency, amount) if amount > 0 else deduction(currency, -amount)
    elif row.kind == REFUND:
        event = replace(refund(currency, amount), from_creation=row.role == FROM_CREATION)
    else:
        event = spending(currency, amount)
    return replace(event, group=PARTY) if row.role == SHARE else event


def opening_movements(balances: Mapping[str, Balance], rules: Ruleset) -> Iterator[Movement]:
    for key, balance in balances.items():
        if balance.earned:
            yield earning(rules.currency(key), balance.earned)
        if balance.spent:
            yield spending(rules.currency(key), balance.spent)


def purchases(row: Row, character: Character, rules: Ruleset) -> Sequence[Entry]:
    """At the price that is written. The checks, not this, judge the level and the price."""
    bought: Sequence[Entry]
    if row.skill in rules.abilities:
        bought = [_raising(character, rules, row.skill, row.level, row.amount)]
    elif rules.trait(row.skill):
        name = rules.skill_named(row.skill, character.known_traits)
        bought = _levels(character, rules, name, row.level, row.amount)
    else:
        raise InputError("unknown-name", f"The rules of that game session have no {row.skill}.")
    for key, _ in bought[0].charges:
        if key != row.currency:
            raise InputError("bad-row", f"{row.skill} is paid for in {rules.currency(key).unit}.")
    return bought


def _levels(
    character: Character, rules: Ruleset, name: str, level: int, paid: Amount
) -> list[SkillPurchased]:
    """A row that is out of step with the sheet is recorded as it is, for the checks to judge."""
    following = level_of(character, rules, name) + 1
    is_one_level = level and (level <= following or rules.levels.one_at_a_time)
    if is_one_level and not rules.for_trait(name).once:
        return [purchase(character, rules, name, level, paid)]
    return buy(character, rules, name, level or None, paid)


def _raising(
    character: Character, rules: Ruleset, ability: str, score: int, paid: Amount
) -> AbilityRaised:
    """To the score that is written or, with none, by as many points as the price buys."""
    points = int(paid // rules.abilities[ability].price)
    if score and ability in character.abilities:
        points = score - character.abilities[ability]
        if points < 1:
            message = f"{character.name} already has {ability} {character.abilities[ability]}."
            raise InputError("bad-row", message, "Give the new score as the level, or no level.")
    return raise_ability(character, rules, ability, points or 1, paid)
