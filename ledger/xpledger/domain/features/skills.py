"""Buying and granting the levels of a trait."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import (
    GAINING,
    above_top,
    course_in,
    equipped,
    gain_price,
    levels_in_words,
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
    def group_key(self) -> object:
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
    levels = range(character.level(skill) + 1, target_level(character, skill, to, rules) + 1)
    if paid is None or len(levels) == 1:
        return [purchase(character, rules, skill, level, paid) for level in levels]
    rule = rules.price_rule(skill, (character.psa, *character.favoured))
    if rule and (rule.table or rule.rate) and not rule_for(rules, skill).buy_off:
        raise InputError("usage", "A price of your own is for one level at a time.")
    # At a flat price or none, the level is only how big the thing is, and it is bought whole.
    return purchases_at(character, rules, skill, levels, paid)


def purchases_at(
    character: Character, rules: Ruleset, skill: str, levels: range, total: Amount, in_: str = XP
) -> list[SkillPurchased]:
    """One sum for several levels: each takes its price, and the last takes what is left.

    `in_` is the currency where the rules give no price.
    """
    bought = []
    for level in levels:
        asked = SkillPurchased(skill=skill, start=levels[0] - 1, level=level, currency=in_)
        price = asked.price_due(character, rules)
        total = rules.currency(price.currency if price else in_).amount(total, "The price", least=0)
        share = total if level == levels[-1] else min(price.xp if price else 0, total)
        bought.append(priced(asked, price, share, rules))
        total -= share
    return bought


def purchases_for(
    spending: Entry, spent: Amount, typed: str, to: int | None, at: Situation
) -> list[SkillPurchased]:
    """What plain spending really bought. It costs what it did, unless it is to be repriced."""
    character, rules, ((in_, _),) = at.character, at.rules, spending.charges
    skill = rules.skill_named(typed, character.known_traits)
    levels = range(character.level(skill) + 1, target_level(character, skill, to, rules) + 1)
    price = SkillPurchased(skill=skill, start=0, level=levels[0]).price_due(character, rules)
    if price and price.currency != in_:
        due, paid = rules.currency(price.currency).unit, rules.currency(in_).unit
        raise InputError("usage", f"{rules.called(skill)} is priced in {due}, not in {paid}.")
    if price and at.reprice:
        bought = [purchase(character, rules, skill, level) for level in levels]
    else:
        bought = purchases_at(character, rules, skill, levels, spent, in_)
    return [replace(each, source=spending.source) for each in bought]


def must_be_trained(rules: Ruleset, skill: str, level: int) -> bool:
    return rules.training.required or level <= rule_for(rules, skill).taught_to


def _untrained(
    entry: SkillPurchased, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if character.courses and (course := course_in(character, entry.skill)):
        return under_way(character, course, rules, world.days_at(entry.place))
    if not must_be_trained(rules, entry.skill, entry.level):
        return None
    called = rules.called(entry.skill)
    ways = suggest("To see the ways to train", "quote", name=character.name, skill=called)
    problem = f"{called} {entry.level} cannot just be bought: it needs training."
    return fault("training", problem, "required", suggest=[ways])


def _decide(entry: SkillPurchased, at: Situation, paid: Amount | None = None) -> SkillPurchased:
    """One more level was asked for, whichever that now is."""
    if not at.reprice or not at.rules.trait(entry.skill):
        return entry
    level = at.character.level(entry.skill) + 1
    entry = replace(entry, level=level, start=max(level - (entry.level - entry.start), 0))
    return priced(entry, entry.price_due(at.character, at.rules), paid, at.rules)


def _amend(entry: SkillPurchased, changes: Changes, at: Situation) -> SkillPurchased:
    if typed := changes.get("skill"):
        entry = replace(entry, skill=at.rules.skill_named(typed, at.character.known_traits))
    return _decide(entry, at._replace(reprice=True), changes.get("paid"))


def _amend_grant(entry: SkillGranted, changes: Changes, at: Situation) -> SkillGranted:
    skill = (
        at.rules.skill_named(typed, at.character.known_traits)
        if (typed := changes.get("skill"))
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


def _requested(entries: Sequence[SkillPurchased], rules: Ruleset) -> str:
    price = rules.currency(entries[0].currency).written(sum(each.xp for each in entries))
    return f"buy {levels_in_words(entries[-1], rules)} for {price}"


Kind(
    event=SkillPurchased,
    name="skill-purchased",
    operation="buy",
    upcasters=(),
    stream=Character,
    summary=_bought,
    request_summary=_requested,
    checks=(*GAINING, equipped, _untrained, right_price),
    when_retired=False,
    reach=Reach.HELPED,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=SkillGranted,
    name="skill-granted",
    operation="grant",
    upcasters=(),
    stream=Character,
    summary=lambda entry, campaign: f"Granted {campaign.rules.called(entry.skill)} {entry.level}",
    checks=(_within_top,),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_grant,
    decide=None,
)
