"""Losing levels of a trait: for nothing, or at a price where it is bought off."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import priced, right_price
from xpledger.domain.learning_checks import course_in, under_way
from xpledger.domain.pricing import price_of_levels
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Price, Ruleset
from xpledger.text import after, listed


class SkillLowered(Entry, frozen=True, kw_only=True):
    nameable = ("xp",)

    skill: str
    level: int
    xp: Amount = 0
    currency: str = XP
    working: str = ""
    #: Whether other spending holds its price, as in an imported log.
    paid_elsewhere: bool = False

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.xp),)

    def price(self, character: Character, rules: Ruleset) -> Price | None:
        trait, held = rules.for_trait(self.skill), character.level(self.skill)
        if self.paid_elsewhere or not trait.buy_off:
            return None
        price = price_of_levels(character, rules, self.skill, self.level, held)
        return price and replace(price, subject=f"{trait.called} {held} to {self.level}")

    def apply(self, aggregate: Character) -> None:
        if self.xp:
            aggregate.account(self.currency).spent += self.xp
        aggregate.lose(self.skill, self.level)


def lowering(character: Character, rules: Ruleset, skill: str, to: int) -> SkillLowered:
    """Not yet priced."""
    level = limits.whole(to, "A level", limits.LEVEL, least=0)
    if problem := _not_lower(character, rules, skill, level):
        near = [] if character.level(skill) else names.nearest(skill, character.skills)
        hint = f"Did you mean {listed([*map(rules.called, near)], 'or')}?" if near else ""
        raise InputError("nothing-to-do", problem, hint)
    return SkillLowered(skill=skill, level=level)


def _not_lower(character: Character, rules: Ruleset, skill: str, level: int) -> str | None:
    who, called, held = character.name, rules.called(skill), character.level(skill)
    for group in rules.for_trait(skill).member_of:
        if (least := character.level(group)) > level:
            return f"{who} has {rules.called(group)} {least}, so {called} cannot go below that."
    if not held:
        return f"{who} has no {called} to lower."
    return f"{who} has {called} {held}, so {level} is not lower." if level >= held else None


def lower(at: Situation, typed: str, terms: Changes) -> SkillLowered:
    """`terms` has the level, and any price that the referee named."""
    return _amend(SkillLowered(skill="", level=0), terms | Changes(skill=typed), at)


def _amend(entry: SkillLowered, changes: Changes, at: Situation) -> SkillLowered:
    character, skill = at.character, entry.skill
    if typed := changes.get("skill"):
        # What the character has can be lost, even if the rules have since dropped it.
        held = {names.key(name): name for name in character.skills}
        skill = held.get(names.key(typed)) or at.rules.skill_named(typed, character.known_traits)
    asked = lowering(character, at.rules, skill, changes.get("to", entry.level))
    entry = replace(entry, skill=skill, level=asked.level)
    return _decide(entry, replace(at, reprice=True), changes.get("paid"))


def _decide(entry: SkillLowered, at: Situation, paid: Amount | None = None) -> SkillLowered:
    if not at.reprice:
        return entry
    if paid is not None or "xp" in entry.named or entry.price(at.character, at.rules):
        return priced(entry, at.character, at.rules, paid)
    return replace(entry, xp=0, currency=XP, working="")


def _is_higher(
    entry: SkillLowered, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    problem = _not_lower(character, rules, entry.skill, entry.level)
    return orphaned(problem) if problem else None


def _not_in_training(
    entry: SkillLowered, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    """The end of the course would give back the lost levels for nothing."""
    course = course_in(character, entry.skill)
    return under_way(character, course, rules, world.days_at(entry.place)) if course else None


def _lowered(entry: SkillLowered, campaign: Campaign) -> str:
    paid = after(" for ", entry.xp and campaign.rules.currency(entry.currency).written(entry.xp))
    trait = campaign.rules.for_trait(entry.skill)
    return f"Lowered {trait.called} to {trait.rating(entry.level)}{paid}"


Kind(
    event=SkillLowered,
    name="skill-lowered",
    operation="lower",
    upcasters=(),
    stream=Character,
    summary=_lowered,
    checks=(_is_higher, _not_in_training, right_price, may_be_spent),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend,
    decide=_decide,
)
