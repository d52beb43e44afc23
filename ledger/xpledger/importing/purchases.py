"""What a log's row buys, at the price that is written there."""

from collections.abc import Sequence

from xpledger.domain.character import Character
from xpledger.domain.features.abilities import AbilityRaised, raise_ability
from xpledger.domain.features.skills import SkillPurchased, buy, purchase
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset


def purchases(
    character: Character, rules: Ruleset, name: str, level: int, paid: int
) -> Sequence[SkillPurchased | AbilityRaised]:
    """A level of 0 means the next one. The checks, not this, judge the level and the price."""
    if name in rules.abilities:
        return [_raising(character, rules, name, level, paid)]
    if name not in rules.skills:
        raise InputError("unknown-name", f"The rules of that game session have no {name}.")
    following = character.level(name) + 1
    if level <= following or rules.levels.one_at_a_time:
        return [purchase(character, rules, name, level or following, paid)]
    # One price for several levels: each takes what it costs, and the last takes what is left.
    steps = buy(character, rules, name, level, None)
    for index, step in enumerate(steps):
        share = paid if step.level == level else min(int(step.xp), paid)
        steps[index], paid = step.naming("xp", share, unless=step.xp), paid - share
    return steps


def _raising(
    character: Character, rules: Ruleset, ability: str, score: int, paid: int
) -> AbilityRaised:
    """To the score that is written or, with none, by as many points as the price buys."""
    points = paid // rules.abilities[ability].price
    if score and ability in character.abilities:
        points = score - character.abilities[ability]
        if points < 1:
            message = f"{character.name} already has {ability} {character.abilities[ability]}."
            raise InputError("bad-row", message, "Give the new score as the level, or no level.")
    return raise_ability(character, rules, ability, points or 1, paid)
