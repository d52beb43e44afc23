"""The rules on paying: the right price, and no more than the character has."""

from xpledger.domain.character import Character
from xpledger.domain.checks.world import World
from xpledger.domain.events.character import AbilityRaised, CreditsSpent, SkillPurchased, XpSpent
from xpledger.domain.events.equipment import EquipmentRepaired
from xpledger.domain.events.training import TrainingStarted
from xpledger.domain.faults import Fault
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import course_price, level_price, points_price

Priced = SkillPurchased | AbilityRaised | TrainingStarted


def price_due(entry: Priced, character: Character, rules: Ruleset) -> Price:
    if isinstance(entry, SkillPurchased):
        return level_price(rules, entry.skill, entry.level, character.psa)
    if isinstance(entry, TrainingStarted):
        return course_price(rules, entry.skill, entry.start, entry.level, character.psa)
    return points_price(rules, entry.ability, entry.points)


def price(entry: Priced, character: Character, rules: Ruleset, world: World) -> Fault | None:
    due = price_due(entry, character, rules)
    if entry.xp == due.xp:
        return None
    problem = f"{character.name} pays {entry.xp} XP, but the price is {due.xp}. {due.working}."
    return Fault("mispriced", problem, (entry.xp, due.xp))


def xp(entry: Priced | XpSpent, character: Character, rules: Ruleset, world: World) -> Fault | None:
    short = entry.xp - character.available
    if short <= 0 or not entry.xp:
        return None
    held = f" ({character.held} more held for training)" if character.held else ""
    problem = f"{character.name} needs {entry.xp} XP and has {character.available}{held}"
    working = "" if isinstance(entry, XpSpent) else f" {entry.working}."
    return Fault("overspent", f"{problem}: {short} short.{working}", (short,))


def credits(
    entry: CreditsSpent | TrainingStarted | EquipmentRepaired,
    character: Character,
    rules: Ruleset,
    world: World,
) -> Fault | None:
    cost = entry.credits if isinstance(entry, CreditsSpent) else entry.fee
    short = cost - character.credits
    if short <= 0 or not cost:
        return None
    problem = f"{character.name} needs {cost} Cr and has {character.credits}: {short} short."
    return Fault("credits", problem, (short,))
