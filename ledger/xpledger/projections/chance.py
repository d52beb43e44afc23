"""How likely a subskill is to succeed."""

from msgspec import Struct

from xpledger import limits
from xpledger.domain.character import Character
from xpledger.domain.features.abilities import setting_of
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.rules import chances


class ChanceView(Struct, frozen=True):
    character: str
    skill: str
    subskill: str
    chance: int
    working: str
    viewpoint: str


def chance_of(view: View, character: Character, typed: str, against: int | None) -> ChanceView:
    rules = view.campaign.rules
    trade = chances.subskill_named(rules, typed)
    rule = rules.skills[trade.skill].subskills[trade.subskill]
    if against is not None:
        limits.whole(against, "The level it is against", limits.LEVEL, least=0)
    skill = rules.called(trade.skill)
    if not (level := character.level(trade.skill)):
        raise InputError("unskilled", f"{character.name} does not have {skill}.")
    percent, working = chances.chance(rules, trade, level, character.abilities, against)
    if percent is None:
        raise InputError(
            "no-score",
            f"{skill} {working}, and {character.name} has none.",
            setting_of(character, rule.half_of[0]),
        )
    if against is not None and not rule.against:
        working += " (no other level counts against it)"
    return ChanceView(character.name, skill, trade.subskill, percent, working, view.label)
