"""Losing levels of a trait: for nothing, or at a price where it is bought off."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes, one_skill
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.kinds import MOVABLE, Kind, Reach
from xpledger.domain.learning import priced, right_price
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import course_price
from xpledger.text import after


class SkillLowered(Entry, frozen=True, kw_only=True):
    nameable = ("xp",)

    skill: str
    level: int
    xp: Amount = 0
    currency: str = XP
    working: str = ""

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.xp),)

    def price_due(self, character: Character, rules: Ruleset) -> Price | None:
        trait, held = rules.trait(self.skill), character.level(self.skill)
        if not (trait and trait.buy_off):
            return None
        price = course_price(rules, self.skill, self.level, held, character.psa, character.favoured)
        return price and price._replace(
            subject=f"{rules.called(self.skill)} {held} to {self.level}"
        )

    def apply(self, aggregate: Character) -> None:
        if self.xp:
            aggregate.account(self.currency).spent += self.xp
        aggregate.set_level(self.skill, min(self.level, aggregate.level(self.skill)))


def lower(at: Situation, typed: str, terms: Changes) -> SkillLowered:
    """`terms` has the level, and any price that the referee named."""
    return _amend(SkillLowered(skill="", level=0), terms | Changes(skill=[typed]), at)


def _amend(entry: SkillLowered, changes: Changes, at: Situation) -> SkillLowered:
    character, skill = at.character, entry.skill
    if typed := one_skill(changes):
        # What the character has can be lost, even if the rules have since dropped it.
        held = {names.key(name): name for name in character.skills}
        skill = held.get(names.key(typed)) or at.rules.skill_named(typed, character.known_traits)
    level = limits.whole(changes.get("to", entry.level), "A level", limits.LEVEL, least=0)
    entry = replace(entry, skill=skill, level=level)
    if found := _is_higher(entry, character, at.rules, at.world):
        raise InputError("nothing-to-do", found.message)
    return _decide(entry, at._replace(reprice=True), changes.get("paid"))


def _decide(entry: SkillLowered, at: Situation, paid: Amount | None = None) -> SkillLowered:
    if not at.reprice:
        return entry
    price = entry.price_due(at.character, at.rules)
    if price or paid is not None or "xp" in entry.named:
        return priced(entry, price, paid, at.rules)
    return replace(entry, xp=0, currency=XP, working="")


def _is_higher(
    entry: SkillLowered, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    held = character.level(entry.skill)
    if held > entry.level:
        return None
    return orphaned(f"{character.name} has {rules.called(entry.skill)} {held}, and no more.")


def _lowered(entry: SkillLowered, campaign: Campaign) -> str:
    paid = after(" for ", entry.xp and campaign.rules.currency(entry.currency).written(entry.xp))
    return f"Lowered {campaign.rules.called(entry.skill)} to {entry.level}{paid}"


Kind(
    event=SkillLowered,
    name="skill-lowered",
    upcasters=(),
    stream=Character,
    summary=_lowered,
    checks=(_is_higher, right_price),
    when_retired=True,
    reach=Reach.HELPED,
    amendable=("skill", "to", "paid", *MOVABLE),
    amend=_amend,
    decide=_decide,
)
