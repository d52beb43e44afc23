"""Buying and granting the levels of a trait."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes, one_skill
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault
from xpledger.domain.kinds import MOVABLE, Kind, Reach
from xpledger.domain.learning import (
    GAINING,
    above_top,
    equipped,
    gain_price,
    priced,
    right_price,
    rule_for,
    target_level,
    under_way,
)
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import level_price
from xpledger.suggestions import suggest


class SkillPurchased(Entry, frozen=True, kw_only=True):
    """One level. `start` is the level from which the whole purchase started.

    `xp` is what was paid, and `working` is the price that the rules gave at the time.
    """

    nameable = ("xp",)

    xp: Amount = 0
    currency: str = XP
    working: str = ""
    skill: str
    start: int
    level: int

    @property
    def first(self) -> int:
        return self.level

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.xp),)

    @property
    def likeness(self) -> object:
        return (self.originator_id, self.skill)

    def price_due(self, character: Character, rules: Ruleset) -> Price | None:
        return gain_price(self, character, rules)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).spent += self.xp
        aggregate.learn(self.skill, self.level)


class SkillGranted(Entry, frozen=True, kw_only=True):
    skill: str
    level: int

    def apply(self, aggregate: Character) -> None:
        aggregate.learn(self.skill, self.level)


def purchase(
    character: Character, rules: Ruleset, skill: str, level: int, paid: Amount | None = None
) -> SkillPurchased:
    asked = SkillPurchased(skill=skill, start=min(character.level(skill), level - 1), level=level)
    return priced(asked, asked.price_due(character, rules), paid, rules)


def buy(
    character: Character, rules: Ruleset, typed: str, to: int | None, paid: Amount | None
) -> list[SkillPurchased]:
    skill = rules.skill_named(typed, character.known_traits)
    levels = range(character.level(skill) + 1, target_level(character, skill, to) + 1)
    if paid is None or len(levels) == 1:
        return [purchase(character, rules, skill, level, paid) for level in levels]
    if level_price(rules, skill, levels[0], character.psa, character.favoured):
        raise InputError("usage", "A price of your own is for one level at a time.")
    # The rules price none of the levels, so the first carries the whole sum.
    return [purchase(character, rules, skill, n, paid if n == levels[0] else 0) for n in levels]


def purchases_for(
    spending: Entry, spent: Amount, typed: str, to: int | None, at: Situation
) -> list[SkillPurchased]:
    """What plain spending really bought. It costs what it did, unless it is to be repriced."""
    skill = at.rules.skill_named(typed, at.character.known_traits)
    own_price = None if at.rules.price_rule(skill) else spent
    *lower, last = buy(at.character, at.rules, skill, to, own_price)
    if own_price is None and not at.reprice:
        rest = max(spent - sum(each.xp for each in lower), 0)
        last = last.naming("xp", rest, unless=last.xp)
    return [replace(each, source=spending.source) for each in (*lower, last)]


def must_be_trained(rules: Ruleset, skill: str, level: int) -> bool:
    return rules.training.required or level <= rule_for(rules, skill).taught_to


def _untrained(
    entry: SkillPurchased, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    for course in character.courses.values():
        if course.skill == entry.skill:
            return under_way(character, course, world.days_at(entry.place))
    if not must_be_trained(rules, entry.skill, entry.level):
        return None
    ways = suggest("To see the ways to train", "quote", name=character.name, skill=entry.skill)
    problem = f"{entry.skill} {entry.level} cannot just be bought: it needs training."
    return fault("training", problem, "required", suggest=[ways])


def _decide(entry: SkillPurchased, at: Situation, paid: Amount | None = None) -> SkillPurchased:
    """One more level was asked for, whichever that now is."""
    if not at.reprice or not at.rules.trait(entry.skill):
        return entry
    level = at.character.level(entry.skill) + 1
    entry = replace(entry, level=level, start=max(level - (entry.level - entry.start), 0))
    return priced(entry, entry.price_due(at.character, at.rules), paid, at.rules)


def _amend(entry: SkillPurchased, changes: Changes, at: Situation) -> Sequence[Entry]:
    if typed := one_skill(changes):
        entry = replace(entry, skill=at.rules.skill_named(typed, at.character.known_traits))
    entry = _decide(entry, at._replace(reprice=True), changes.get("paid"))
    if "to" not in changes:
        return [entry]
    _, *higher = buy(
        at.character,
        at.rules,
        entry.skill,
        changes["to"],
        None if at.rules.price_rule(entry.skill) else 0,
    )
    return [entry, *(replace(each, start=entry.start) for each in higher)]


def _amend_grant(entry: SkillGranted, changes: Changes, at: Situation) -> SkillGranted:
    skill = (
        at.rules.skill_named(typed, at.character.known_traits)
        if (typed := one_skill(changes))
        else entry.skill
    )
    level = limits.whole(changes.get("to", entry.level), "A level", limits.LEVEL)
    return replace(entry, skill=skill, level=level)


def _within_top(
    entry: SkillGranted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    return above_top(rules.called(entry.skill), entry.level, rules.top_level(entry.skill))


def _bought(entry: SkillPurchased, campaign: Campaign) -> str:
    paid = campaign.rules.currency(entry.currency).written(entry.xp)
    return f"Bought {campaign.rules.called(entry.skill)} {entry.level} for {paid}"


Kind(
    event=SkillPurchased,
    name="skill-purchased",
    upcasters=(),
    stream=Character,
    summary=_bought,
    checks=(*GAINING, equipped, _untrained, right_price),
    when_retired=False,
    reach=Reach.HELPED,
    amendable=("skill", "to", "paid", *MOVABLE),
    amend=_amend,
    decide=_decide,
)


Kind(
    event=SkillGranted,
    name="skill-granted",
    upcasters=(),
    stream=Character,
    summary=lambda entry, campaign: f"Granted {campaign.rules.called(entry.skill)} {entry.level}",
    checks=(_within_top,),
    when_retired=True,
    reach=Reach.HELPED,
    amendable=("skill", "to", *MOVABLE),
    amend=_amend_grant,
    decide=None,
)
